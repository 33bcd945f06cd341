name: label
description: Label calls as true or false.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: An id for the task.
  - vcf:
      type: file
      description: Calls.
  - truth:
      type: file
      description: The planted variants.
output:
  - labels:
      type: file
      description: Each call's label.
  - versions:
      type: file
      description: Software versions.
