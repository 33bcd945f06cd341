name: plant_variants
description: Plant variants in a reference, and write a library's fragments with artefacts.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The library's id, proportion, coverage, number of bases and seed.
  - fasta:
      type: file
      description: Any reference genome.
output:
  - library:
      type: file
      description: The stretch of reference used, and the fragments.
  - truth:
      type: file
      description: The planted small and structural variants.
  - versions:
      type: file
      description: Software versions.
