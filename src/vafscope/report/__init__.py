"""Summary tables and HTML pages."""
