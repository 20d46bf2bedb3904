"""dravlid on Spark. This is the only package that imports pyspark."""

import importlib
import sys
import sysconfig
from typing import TYPE_CHECKING, Any

from dravlid.errors import DravlidError

if TYPE_CHECKING:
    from dravlid.spark.tagging import tag_posts, tag_words, text_fault

__all__ = ["tag_posts", "tag_words", "text_fault"]

# spark-submit offers the installed pyspark again as a zip, which takes half a second more to import.
_ZIPPED = f"{sysconfig.get_path('purelib')}/pyspark/python/lib/pyspark.zip"
if "pyspark" not in sys.modules:
    sys.path[:] = [entry for entry in sys.path if entry != _ZIPPED]

_version = importlib.import_module("pyspark.version").__version__
if int(_version.split(".")[0]) < 4:
    raise DravlidError(f"dravlid needs Spark 4 or later, and this is {_version}")


def __getattr__(name: str) -> Any:
    # On first use, so that jobs and workers which score nothing do not load Numba.
    if name in __all__:
        return getattr(importlib.import_module("dravlid.spark.tagging"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
