name: patient
description: Find one patient's clones and their tree, from all biopsies at once. Bad input gives a folder that records the fault.
keywords: [cancer, somatic, phylogeny]
input:
  - meta:
      type: map
      description: The patient's id, in bams each sample's index into reads, and in targets its index into beds.
  - results:
      type: file
      description: Each biopsy's result, in the order wanted.
  - mutations:
      type: file
      description: Each biopsy's table of mutations, in the same order.
  - reads:
      type: file
      description: BAM or CRAM files, or [].
  - indexes:
      type: file
      description: Their indexes, in the same order.
  - beds:
      type: file
      description: BED files of the territories that the biopsies cover, or [].
  - reference:
      type: file
      description: A FASTA file followed by its indexes, or [].
  - genes:
      type: file
      description: Genes to mark, or [].
  - signatures:
      type: file
      description: A catalogue of signatures, or [].
  - settings:
      type: map
      description: Options of patient by name.
output:
  - folder:
      type: directory
      description: The patient's folder.
  - versions:
      type: file
      description: Software versions.
