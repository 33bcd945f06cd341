"""From raw read counts to frequencies on the scale of a pure diploid tumour."""
