"""Pages that show what a run found, and the words that a person should review."""

from dravlid.report.pages import evaluation_page, run_page

__all__ = ["evaluation_page", "run_page"]
