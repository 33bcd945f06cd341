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
  - versions:
      type: file
      description: Software versions.
