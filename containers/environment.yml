# For -profile conda. The pipeline runs vafscope itself from the checkout.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
