name: predict
description: Estimate the number, size, fitness and age of selected subclones.
keywords: [cancer, evolution, subclone]
tools:
  - vafscope:
      description: Finds selected subclones in tumours from somatic variant calls.
      licence: [MIT]
input:
  - meta:
      type: map
      description: A batch of samples, with its id and its list of samples.
  - features:
      type: file
      description: The features from FEATURIZE.
  - model:
      type: file
      description: A model file, or [] for a shipped model.
  - settings:
      type: map
      description: Options of predict by name.
output:
  - predictions:
      type: file
      description: A prediction for each sample.
  - short_of_memory:
      type: file
      description: The places in the batch of the samples that lacked memory, if any did.
  - versions:
      type: file
      description: Software versions.
