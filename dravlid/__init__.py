"""Word-level language identification for code-mixed Indian social-media text."""

__version__ = "0.1.0"
