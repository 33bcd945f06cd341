"""Which clones a tumour has, from one biopsy or many."""
