# For -profile conda. The pipeline runs vafscope itself from the checkout.
name: vafscope-0.2.0
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
