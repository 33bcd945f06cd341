"""Measurements of every figure in the docs."""
