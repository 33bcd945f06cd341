class: GalaxyWorkflow
label: vafscope patient
doc: Finds the clones of one patient's biopsies, their tree, and what became of each.
license: MIT
inputs:
  calls:
    type: collection
    collection_type: list
    doc: Each biopsy's somatic calls, named by sample.
  purities:
    type: data
    doc: A table with the columns sample and purity, and optionally patient and time.
outputs:
  clones:
    outputSource: patient/clones
  changes:
    outputSource: patient/changes
  tree:
    outputSource: patient/tree
  html:
    outputSource: patient/report
steps:
  purity_adjust:
    tool_id: vafscope_purity_adjust
    state:
      purity:
        source: table
        table:
          $link: purities
      keep_going: true
    in:
      variants: calls
  featurize:
    tool_id: vafscope_featurize
    state:
      keep_going: true
    in:
      adjusted: purity_adjust/adjusted
  predict:
    tool_id: vafscope_predict
    state:
      keep_going: true
    in:
      features: featurize/features
  cluster:
    tool_id: vafscope_cluster
    state:
      keep_going: true
    in:
      adjusted: purity_adjust/adjusted
      prediction: predict/prediction
  patient:
    tool_id: vafscope_patient
    in:
      results: cluster/result
      mutations: cluster/mutations
