"""Fitting and exporting models. Only this package needs PyTorch."""
