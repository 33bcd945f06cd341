name: train_filter
description: Fit a filter for each caller among the labelled sources.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: An id, and the sources, whose files are indexes into inputs.
  - inputs:
      type: file
      description: Call sets, truth sets and references.
  - settings:
      type: map
      description: Options of train by name.
output:
  - model:
      type: file
      description: The filter model.
  - versions:
      type: file
      description: Software versions.
