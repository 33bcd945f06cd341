name: align_fragments
description: Read both ends of each fragment with ART, align with BWA-MEM, and mark duplicates with samblaster.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The library's id, proportion and seed.
  - reference:
      type: file
      description: FASTA.
  - fragments:
      type: file
      description: FASTA from PLANT_VARIANTS.
output:
  - bam:
      type: file
      description: The reference, the alignments and their index.
  - versions:
      type: file
      description: Software versions.
