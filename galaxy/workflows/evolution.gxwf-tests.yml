- doc: A good tumour finishes beside a file without read counts
  job:
    calls:
      class: Collection
      collection_type: list
      elements:
        - {identifier: tumour.vcf.gz, class: File, path: ../test-data/tumour.vcf.gz, filetype: vcf_bgzip}
        - {identifier: truth.vcf, class: File, path: ../test-data/truth.vcf, filetype: vcf}
    purities: {class: File, path: ../test-data/purities.tsv, filetype: tabular}
  outputs:
    summary:
      asserts:
        - {that: has_text, text: One subclone is under selection}
        - {that: has_text, text: no read counts}
