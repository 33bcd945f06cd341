name: purity_adjust
description: Read variants, correct their VAFs, and check the purity against the clonal peak. Bad input gives a failed record.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: A batch of samples, with its id and its list of samples.
  - inputs:
      type: file
      description: The batch's variant, purity and segment files, which meta.samples refers to by index.
  - filtered:
      type: directory
      description: The folders from TLSUB_FILTER, or [].
  - reference:
      type: file
      description: A FASTA file followed by its indexes, or [].
  - settings:
      type: map
      description: Options of purity-adjust by name.
output:
  - adjusted:
      type: file
      description: Each sample's mutations, as arrays.
  - short_of_memory:
      type: file
      description: The places in the batch of the samples that lacked memory, if any did.
  - versions:
      type: file
      description: Software versions.
