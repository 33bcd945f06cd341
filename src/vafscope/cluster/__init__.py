"""Assignment of mutations to the tail, the subclones and the clonal peak."""
