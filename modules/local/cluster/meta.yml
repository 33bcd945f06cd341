name: cluster
description: Give each mutation its clone, multiplicity and cell fraction.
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
  - predictions:
      type: file
      description: The predictions from PREDICT.
  - settings:
      type: map
      description: Options of cluster by name.
output:
  - results:
      type: file
      description: Each sample's result and table of mutations.
  - packed:
      type: file
      description: The same mutations as arrays, for REPORT.
  - short_of_memory:
      type: file
      description: The places in the batch of the samples that lacked memory, if any did.
  - versions:
      type: file
      description: Software versions.
