name: train
description: Train an evolution model, or one trial of a search, on stored sets.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The model's id, and the options of train by name.
  - sets:
      type: file
      description: Shards from SIMULATE.
output:
  - model:
      type: file
      description: The model and its calibration.
  - versions:
      type: file
      description: Software versions.
