"""Word-level language identification for code-mixed Indian social-media text."""

from typing import TYPE_CHECKING, Any

from dravlid.errors import DravlidError

if TYPE_CHECKING:
    from dravlid.tagger import Post, Tagger, Token, load

__all__ = ["DravlidError", "Post", "Tagger", "Token", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import Numba and Arrow on first use, so that `dravlid --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module 'dravlid' has no attribute '{name}'")
    from dravlid import tagger

    return getattr(tagger, name)
