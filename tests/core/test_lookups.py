"""The tables behind the features, against plain Python."""

import numpy as np
import pytest

from dravlid.features.evidence import LexiconTables, add_evidence
from dravlid.features.hashing import find, key_table
from dravlid.features.lexicon import ENDING, EXACT, KEYS_ROOM, LEVELS, Lexicon, view_keys, write_keys
from dravlid.features.ngrams import CHARS_ROOM
from dravlid.kernels.compiled import kernel
from dravlid.text.normal import normalize


@kernel
def _find_all(slots, keys, rows):
    for at in range(len(keys)):
        rows[at] = find(slots, keys[at])


@kernel
def _evidence(tables, data, chars, keys, out):
    size = normalize(data, 0, len(data), chars[1:])
    write_keys(data, 0, len(data), chars, size, keys)
    add_evidence(tables, chars, size, keys, out)


def evidence(lexicon, word):
    out, data = np.zeros(len(lexicon.columns), np.float32), np.frombuffer(bytearray(word.encode()), np.uint8)
    _evidence(
        LexiconTables.of(lexicon), data, np.zeros(CHARS_ROOM, np.int32), np.zeros(KEYS_ROOM, np.uint64), out
    )
    return dict(zip(lexicon.columns, out.tolist(), strict=True))


def column(name, word, value, view=EXACT):
    return Lexicon.of(name, view_keys([word])[:, view], np.array([value]))


@pytest.mark.parametrize("count", [0, 1, 8, 9, 1000])
@pytest.mark.parametrize("shared_bits", [0, 2**32 - 1], ids=["spread", "all in the last bucket"])
def test_a_table_finds_each_of_its_keys_and_no_other(count, shared_bits):
    keys = np.random.default_rng(0).integers(2**64, size=count + 50, dtype=np.uint64) | np.uint64(shared_bits)
    rows = np.empty(len(keys), int)
    _find_all(key_table(keys[:count]), keys, rows)
    assert rows.tolist() == [*range(count), *[-1] * 50]


@pytest.mark.parametrize("columns", [1, 15, 16, 17, 63])
def test_a_word_gets_every_one_of_its_facts(columns):
    values = {str(number): (number + 1) / LEVELS for number in range(columns)}
    lexicon = Lexicon.join([column(name, "padam", value) for name, value in values.items()])
    assert evidence(lexicon, "Padam") == pytest.approx(values)
    assert not any(evidence(lexicon, "padama").values())


def test_an_english_stem_counts_with_its_ending():
    lexicon = Lexicon.join([column("english", "trailer", 1), column("ending", "ukku", 1 / 3, ENDING)])
    lexicon = lexicon.select([*lexicon.columns, "stem:english", "english+ending"])
    expected = {"english": 0, "ending": 0, "stem:english": 0.5 + 0.5 * 7 / 11, "english+ending": 1 / 3}
    assert evidence(lexicon, "trailerukku") == pytest.approx(expected)
    assert evidence(lexicon, "traileroda")["english+ending"] == 0
