"""Labelled-file readers, recipes and evaluation."""
