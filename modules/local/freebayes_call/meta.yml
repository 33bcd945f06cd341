name: freebayes_call
description: Call small variants with freebayes, and keep those with reads in the tumour but not the normal.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: An id for the task.
  - reference:
      type: file
      description: FASTA.
  - tumour:
      type: file
      description: BAM, followed by its index.
  - normal:
      type: file
      description: BAM, followed by its index.
output:
  - vcf:
      type: file
      description: Raw calls.
  - versions:
      type: file
      description: Software versions.
