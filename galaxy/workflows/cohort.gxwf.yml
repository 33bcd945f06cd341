class: GalaxyWorkflow
label: vafscope cohort
doc: From a cohort's mutations, gives each group's share under selection, their differences, and the clonal and subclonal genes.
license: MIT
inputs:
  mutations:
    type: data
    doc: A MAF or table of read counts with all samples.
  purities:
    type: data
    doc: A table with the columns sample and purity, and optionally group, ploidy, patient and time.
  segments:
    type: data
    optional: true
    doc: Copy-number segments by sample.
outputs:
  summary:
    outputSource: run/summary
  groups:
    outputSource: run/cohort
  comparisons:
    outputSource: run/comparisons
  genes:
    outputSource: run/by_gene
  html:
    outputSource: run/report
steps:
  run:
    tool_id: vafscope_run
    state:
      whole_cohort: true
    in:
      variants: mutations
      purity_table: purities
      segments: segments
