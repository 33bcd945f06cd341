"""From features to posteriors and a verdict, without PyTorch."""
