name: check_sheet
description: Report every fault of a sample sheet, and list its samples.
keywords: [cancer, evolution, subclone]
tools:
  - vafscope:
      description: Finds selected subclones in tumours from somatic variant calls.
      licence: [MIT]
input:
  - meta:
      type: map
      description: The sheet's id, and the folder at which its relative paths start.
  - sheet:
      type: file
      description: The sample sheet.
  - purity_table:
      type: file
      description: Purities by sample, or [].
output:
  - samples:
      type: file
      description: The samples as JSON.
  - versions:
      type: file
      description: Software versions.
