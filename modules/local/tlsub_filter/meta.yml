name: tlsub_filter
description: Give each call its probability of being true, and flag the false ones. Bad input gives a failed record.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: A batch of samples, with its id and its list of samples.
  - inputs:
      type: file
      description: The batch's files, which meta.samples refers to by index.
  - models:
      type: file
      description: Filter models.
  - shipped:
      type: list
      description: Names of shipped filter models.
  - settings:
      type: map
      description: Options of tlsub-filter by name.
output:
  - filtered:
      type: directory
      description: For each sample, its filtered small and structural calls.
  - short_of_memory:
      type: file
      description: The places in the batch of the samples that lacked memory, if any did.
  - versions:
      type: file
      description: Software versions.
