name: report
description: Write the summary table, the HTML reports and the exports.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The cohort's id.
  - results:
      type: file
      description: Each sample's result, in the order wanted.
  - mutations:
      type: file
      description: Each sample's table of mutations, in the same order.
  - filtered:
      type: directory
      description: Each sample's folder from TLSUB_FILTER, or [].
  - packed:
      type: file
      description: Each sample's arrays from CLUSTER, or [].
  - patients:
      type: directory
      description: The folders from PATIENT, or [].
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
      description: Options of report by name.
output:
  - summary:
      type: file
      description: summary.tsv.
  - manifest:
      type: file
      description: The list of the files that belong to the report.
  - folder:
      type: directory
      description: The whole output folder.
  - report:
      type: file
      description: Every file that belongs in the output folder.
  - versions:
      type: file
      description: Software versions.
