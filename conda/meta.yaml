# In Bioconda's form. To submit it, replace the source's path with the url and sha256 of the released sdist.
{% set name = "vafscope" %}
{% set version = "0.2.0" %}

package:
  name: {{ name }}
  version: {{ version }}

source:
  path: ..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - vafscope = vafscope.cli:main
  run_exports:
    - {{ pin_subpackage(name, max_pin="x.x") }}

requirements:
  host:
    - python >=3.11
    - pip
    - hatchling >=1.27
  run:
    - python >=3.11
    - charset-normalizer >=3.4
    - fpdf2 >=2.8.5
    - python-isal >=1.7
    - jinja2 >=3.1
    - numba >=0.60
    - numpy >=2.0
    - onnxruntime >=1.18
    - pandas >=2.2
    - pydantic >=2.7
    - pymupdf-fonts >=1.0.5
    - pypdfium2 >=4.30
    - pysam >=0.22
    - rich >=13
    - scikit-learn >=1.5,<1.10
    - threadpoolctl >=3.5
    - typer >=0.19
    - python-zlib-ng >=0.5

test:
  imports:
    - vafscope
  commands:
    - vafscope --version
    - vafscope simulate --output cohort --subclones 1
    - vafscope run --input cohort/samplesheet.tsv --outdir results --figures pdf,png

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Find selected subclones in tumours from somatic variant calls

extra:
  identifiers:
    - doi:10.1371/journal.pcbi.1010007
    - doi:10.3389/fgene.2022.981269
