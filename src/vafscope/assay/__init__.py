"""The one model of the reads: how a mutation in some cells becomes counts in a file."""
