# For -profile conda, where reads are simulated, aligned and called.
name: vafscope-sources-0.2.0
channels:
  - conda-forge
  - bioconda
dependencies:
  - art
  - bcftools
  - bwa
  - delly
  - freebayes
  - samblaster
  - samtools
