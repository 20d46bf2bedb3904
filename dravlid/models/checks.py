"""What a model must satisfy before compiled code, which checks no bounds, may read it."""

from typing import Any

import numpy as np

from dravlid.errors import DravlidError
from dravlid.features.hashing import MAX_ROWS
from dravlid.features.shape import SHAPES
from dravlid.kernels.compiled import Array
from dravlid.kernels.simd import LANES, padded
from dravlid.models.context import POST_BLOCKS, WORD_BLOCKS
from dravlid.models.saved import Model
from dravlid.models.word_scores import BLOCKS, CORRECTED, GROUPS
from dravlid.text.normal import KINDS

_MAX_LABELS = 32_000  # labels travel as int16


def require(holds: Any, fault: str) -> None:
    if not holds:
        raise DravlidError(f"the model is damaged: {fault}")


def names_in(model: Model, key: str) -> list[str]:
    names: Any = model.manifest.get(key)
    is_list = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    require(is_list and len(set(names)) == len(names), f"'{key}' is not a list of distinct names")
    return list(names)


def array_in(model: Model, name: str, shape: tuple[int | None, ...], *kinds: type) -> Array:
    """None in `shape` allows any size. With no `kinds`, the array must be float32."""
    require(name in model.arrays, f"it has no array '{name}'")
    array = model.arrays[name]
    require(array.dtype in (kinds or (np.float32,)), f"'{name}' holds {array.dtype}")
    sizes = zip(shape, array.shape, strict=False)
    fits = array.ndim == len(shape) and all(wanted in (None, size) for wanted, size in sizes)
    require(fits, f"'{name}' has the shape {array.shape}, and the rest of the model needs {shape}")
    require(array.dtype.kind != "f" or np.isfinite(array).all(), f"'{name}' holds NaN or infinity")
    return array


def check_manifest(model: Model) -> None:
    require(model.manifest.get("family") in ("linear", "neural"), "its family is not linear or neural")
    require(isinstance(model.manifest.get("name"), str), "it has no name")
    labels = names_in(model, "labels")
    require(0 < len(labels) <= _MAX_LABELS, f"it has {len(labels)} labels")
    for key in ("languages", "mixed"):
        require(set(names_in(model, key)) <= set(labels), f"some of its '{key}' are not among its labels")


def check_linear(model: Model) -> None:
    labels, columns = names_in(model, "labels"), names_in(model, "lexicon_columns")
    width = padded(len(labels))
    _check_tables(model, width)
    _check_lexicon(model, labels, columns)
    array_in(model, "shape_rows", (len(SHAPES) + 1, width))
    limits = array_in(model, "limits", (None, width))
    require(len(limits) in range(GROUPS, len(KINDS) + 4, -2), f"'limits' has {len(limits)} rows")
    require((array_in(model, "rivals", limits.shape) >= 0).all(), "'rivals' is below zero")
    anywhere, after_symbol = array_in(model, "switch_costs", (2,))
    require(anywhere >= after_symbol >= 0, "'switch_costs' is wrong")
    array_in(model, "shortcut", (1,))
    require((limits[:, len(labels) :] < 0).all(), "its arrays have more labels than its manifest")
    check_network(model, "word", (BLOCKS - 1) * width + len(SHAPES) + padded(len(columns)), width)
    check_network(model, "context", (WORD_BLOCKS + POST_BLOCKS) * width, width)


def _check_tables(model: Model, width: int) -> None:
    shortest, longest, ends, least, most = array_in(model, "ngram_sizes", (5,), np.int64, np.int32).tolist()
    require(1 <= shortest <= longest and ends in (0, 1) and min(least, most) >= 0, "'ngram_sizes' is wrong")
    terms = len(array_in(model, "ngram_keys", (None,), np.uint64))
    require((array_in(model, "idf", (terms,)) > 0).all(), "'idf' is not above zero")
    stride = len(array_in(model, "ngram_scale", (None,)))
    require(stride in (width, 2 * width), f"'ngram_scale' has {stride} columns for {width} labels")
    array_in(model, "ngram_rows", (terms, stride), np.float32, np.int8)
    words = len(array_in(model, "subword_keys", (None,), np.uint64))
    rows = len(array_in(model, "subword_rows", (None, width), np.float32, np.int8))
    array_in(model, "subword_scale", (width,))
    require(words <= rows, "'subword_keys' is longer than 'subword_rows'")
    require(max(terms, words) <= MAX_ROWS and rows < 1 << 31, "a table has too many rows")


def _check_lexicon(model: Model, labels: list[str], columns: list[str]) -> None:
    keys = array_in(model, "lexicon_keys", (None,), np.uint32)
    facts = array_in(model, "lexicon_facts", (len(keys),), np.uint16)
    require((keys[:-1] <= keys[1:]).all(), "'lexicon_keys' is not sorted")
    require(not len(facts) or int(facts.max()) >> 6 < len(columns), "'lexicon_facts' names a missing column")
    if CORRECTED + labels[0] in columns:
        room = len(columns) - columns.index(CORRECTED + labels[0])
        require(room >= padded(len(labels)), "some columns of corrections are missing")


def check_network(model: Model, name: str, inputs: int, width: int) -> None:
    units = array_in(model, f"{name}_hidden", (inputs + 1, None)).shape[1]
    require(units % (2 * LANES) == 0, f"'{name}_hidden' has {units} units, not a multiple of {2 * LANES}")
    array_in(model, f"{name}_output", (units + 1, width))
