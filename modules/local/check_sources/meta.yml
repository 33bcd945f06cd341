name: check_sources
description: List the filter's labelled sources.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The sheet's id, and the folder at which its relative paths start.
  - sheet:
      type: file
      description: Sheet with the columns vcf and truth.
output:
  - sources:
      type: file
      description: The sources as JSON.
  - versions:
      type: file
      description: Software versions.
