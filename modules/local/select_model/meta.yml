name: select_model
description: Join the best network for each task from the trials of a search.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: An id for the task.
  - trials:
      type: file
      description: Models from TRAIN.
output:
  - model:
      type: file
      description: The model and its calibration.
  - versions:
      type: file
      description: Software versions.
