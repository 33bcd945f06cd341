- doc: Two groups are compared
  job:
    mutations: {class: File, path: ../test-data/groups.tsv, filetype: tabular}
    purities: {class: File, path: ../test-data/group_purities.tsv, filetype: tabular}
  outputs:
    summary:
      asserts:
        - {that: has_n_lines, n: 9}
    comparisons:
      asserts:
        - {that: has_text, text: arm0}
        - {that: has_text, text: arm1}
