name: featurize
description: Turn corrected VAFs into the histogram that a model reads.
keywords: [cancer, evolution, subclone]
tools:
  - vafscope:
      description: Finds selected subclones in tumours from somatic variant calls.
      licence: [MIT]
input:
  - meta:
      type: map
      description: A batch of samples, with its id and its list of samples.
  - adjusted:
      type: file
      description: The mutations from PURITY_ADJUST.
  - settings:
      type: map
      description: Options of featurize by name.
output:
  - features:
      type: file
      description: Features for each sample.
  - short_of_memory:
      type: file
      description: The places in the batch of the samples that lacked memory, if any did.
  - versions:
      type: file
      description: Software versions.
