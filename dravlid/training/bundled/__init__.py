"""Rebuild the bundled model and the background from the public corpora."""
