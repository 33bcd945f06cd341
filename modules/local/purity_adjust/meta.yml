name: purity_adjust
description: Read variants, correct their VAFs, and check the purity against the clonal peak. Bad input gives a failed record.
keywords: [cancer, evolution, subclone]
tools:
  - vafscope:
      description: Finds selected subclones in tumours from somatic variant calls.
      licence: [MIT]
input:
  - meta:
      type: map
      description: A batch of samples, with its id and its list of samples.
  - inputs:
      type: file
      description: The batch's variant, purity and segment files, which meta.samples refers to by index.
output:
  - adjusted:
      type: file
      description: A table of mutations for each sample.
  - versions:
      type: file
      description: Software versions.
