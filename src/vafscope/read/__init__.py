"""Readers of variants, segments, purities and sample sheets. They know nothing of models."""
