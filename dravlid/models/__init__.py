"""Scorers and the saved format."""
