"""Synthetic tumours: their growth, their sequencing and their calls."""
