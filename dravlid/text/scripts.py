"""Which writing systems a text uses."""

import numpy as np

from dravlid.kernels.compiled import Array
from dravlid.languages import LANGUAGES
from dravlid.text.tokens import tokenize
from dravlid.text.unicode import LATIN, SCRIPTS
from dravlid.text.words import to_utf8

SCRIPT_OF_LANGUAGE = {code: row.script for code, row in LANGUAGES.items()}
POST_SCRIPTS = (None, "roman", "native", "both")  # by the index that `post_scripts` gives


def post_scripts(bits: Array) -> Array:
    """For each post's bits, an index into POST_SCRIPTS."""
    return _POST_SCRIPT[bits]


def scripts_in(text: str) -> set[str]:
    """The scripts of a text's words."""
    data = np.frombuffer(bytearray(to_utf8(text)), np.uint8)
    bits = tokenize(data, np.array([0, len(data)], np.int32)).scripts[0]
    return {name for index, name in enumerate(SCRIPTS) if bits >> index & 1}


_ALL_BITS = np.arange(1 << len(SCRIPTS))
_POST_SCRIPT = ((_ALL_BITS >> LATIN & 1) + 2 * (_ALL_BITS >> LATIN + 1 > 0)).astype(np.int8)
