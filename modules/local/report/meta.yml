name: report
description: Write the summary table and the HTML reports.
keywords: [cancer, evolution, subclone]
tools:
  - vafscope:
      description: Finds selected subclones in tumours from somatic variant calls.
      licence: [MIT]
input:
  - meta:
      type: map
      description: The cohort's id.
  - results:
      type: file
      description: Each sample's result, in the order wanted.
  - mutations:
      type: file
      description: Each sample's table of mutations, in the same order.
output:
  - summary:
      type: file
      description: summary.tsv.
  - report:
      type: file
      description: Everything that belongs in the output folder.
  - versions:
      type: file
      description: Software versions.
