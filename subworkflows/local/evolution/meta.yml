name: evolution
description: From somatic calls and purities to calls of selection and reports.
keywords: [cancer, evolution, subclone]
components: [tlsub_filter, purity_adjust, featurize, predict, cluster, patient, report]
input:
  - ch_samples:
      description: |
        [ meta, variants, purity, segments, structural calls ]. meta has id, and optionally patient, tumour,
        normal, group, time, ploidy, doublings, sex, order, and bam and targets as files.
        purity is a text such as '0.8', a decimal number or a file. Use [] for whatever is absent.
  - ch_filters:
      description: A list, or a value channel of one, of filter models as files or shipped names.
  - options:
      description: A map with any of filter_overrule, accept_filter, columns, autosomes, fixed_purity, model, tumour_size, death_ratio, seed, clustering, fasta, genes, signatures, group_by, figures, batch_size.
output:
  - results:
      description: "[ sample name, result.json, mutations.tsv.gz, folder of filtered calls or null ]"
  - summary:
      description: summary.tsv
  - manifest:
      description: The list of the report's files.
  - folder:
      description: The whole output folder.
  - report:
      description: Every file that belongs in the output folder.
  - versions:
      description: versions.yml
