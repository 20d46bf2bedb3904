"""dravlid on Spark. This is the only package that imports pyspark."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dravlid.spark.tagging import tag_posts, tag_words, text_fault

__all__ = ["tag_posts", "tag_words", "text_fault"]


def __getattr__(name: str) -> Any:
    # On first use, so that jobs and workers which score nothing do not load Numba.
    if name in __all__:
        return getattr(importlib.import_module("dravlid.spark.tagging"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
