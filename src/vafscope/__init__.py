"""Find selected subclones in tumours from somatic variant calls."""

__version__ = "0.1.0"
