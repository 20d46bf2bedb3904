"""Tokens with offsets, scripts, and the normal form of a word."""
