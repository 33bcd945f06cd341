# For -profile conda, where a model of evolution is trained.
name: vafscope-train-0.2.0
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements-train.txt
