- doc: Two biopsies give a tree and a change over time
  job:
    calls:
      class: Collection
      collection_type: list
      elements:
        - {identifier: before, class: File, path: ../test-data/counts1.tsv, filetype: tabular}
        - {identifier: after, class: File, path: ../test-data/counts2.tsv, filetype: tabular}
    purities: {class: File, path: ../test-data/biopsies.tsv, filetype: tabular}
  outputs:
    tree:
      asserts:
        - {that: has_text, text: "(clone2:"}
    html:
      asserts:
        - {that: has_text, text: Patient P1}
