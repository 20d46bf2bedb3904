import math
import statistics
from collections import Counter, defaultdict
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dravlid.errors import DravlidError
from dravlid.mixing import measure, measure_corpus, post_cmi, roles_of
from dravlid.mixing.counts import tally
from dravlid.mixing.measures import from_tally

LABELS = ["symbol", "ta", "mixed", "en", "name", "hi"]
LANGUAGES = ["en", "hi", "ta"]
corpora = st.lists(st.lists(st.sampled_from(LABELS), max_size=12), max_size=8)


def as_arrays(posts):
    labels = np.array([LABELS.index(label) for post in posts for label in post], np.int32)
    return labels, np.cumsum([0, *map(len, posts)], dtype=np.int32), roles_of(LABELS, LANGUAGES, ["mixed"])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (
            "en en hi hi symbol symbol hi hi en en en hi hi",
            (45.454545, 36.363636, 0.3, 0.983607, 0.994030, 1.5, -0.483509, -0.5),
        ),
        ("en en hi hi", (50, 37.5, 0.333333, 1, 1, 0, -1, None)),
        ("en hi en hi", (50, 62.5, 1, 1, 1, 0, -1, None)),
        ("ta ta en ta hi hi hi ta", (50, 50, 0.571429, 0.730769, 1.405639, 1.370951, -0.282860, -0.522233)),
        ("ta ta ta", (0, 0, 0, None, 0, 0, None, None)),
        ("ta", (0, 0, None, None, 0, 0, None, None)),
        ("symbol name uncertain", (0, 0, None, None, None, None, None, None)),
        ("", (0, 0, None, None, None, None, None, None)),
    ],
)
def test_one_post_gives_the_reference_values(labels, expected):
    m = measure(labels.split())
    found = (m.cmi, m.cu, m.spf, m.m_index, m.language_entropy, m.span_entropy, m.burstiness, m.memory)
    assert found == pytest.approx(expected, abs=1e-6)
    assert m.i_index == m.spf


def test_a_mixed_word_counts_but_never_dominates():
    assert measure(["mixed", "mixed", "mixed", "ta"]).cmi == 75


def test_a_corpus_averages_spf_pools_the_i_index_and_never_switches_between_posts():
    m = measure_corpus([["en", "hi"], ["ta"] * 5, ["symbol"]])
    assert (m.posts, m.mixed_posts, m.tokens, m.language_tokens, m.switches) == (3, 1, 8, 7, 1)
    assert (m.cmi, m.cmi_mixed, m.spf, m.i_index) == pytest.approx((50 / 3, 50, 0.5, 0.2))


def test_an_empty_corpus_has_no_measures():
    assert measure_corpus([]) == (0,) * 6 + (None,) * 10


def test_k_can_be_fixed():
    assert measure(["ta", "ta"], k=2).m_index == 0
    assert measure(["ta", "en"], k=3).m_index == 0.5
    assert measure(["hi", "ta", "en", "ta", "en", "mixed"], k=2).m_index == 1


def test_a_users_model_says_which_labels_are_languages():
    labels = ["Tulu", "sym", "English", "Mixed", "Tulu"]
    assert measure(labels, languages=["Tulu", "English", "Kannada"], mixed=["Mixed"]).cmi == 50
    with pytest.raises(DravlidError, match="no label 'English', 'Mixed', 'Tulu', 'sym'"):
        measure(labels)


def test_a_string_is_not_taken_for_a_list_of_labels():
    with pytest.raises(DravlidError, match="list of labels"):
        measure("en hi", languages=["en", "hi"])


def test_a_label_outside_the_roles_is_independent():
    labels = np.array([0, 1, 2, -1], np.int16)
    assert post_cmi(labels, np.array([0, 4], np.int32), roles_of(["en", "hi"], ["en", "hi"])).tolist() == [50]


@given(corpora)
def test_a_batch_gives_each_posts_own_cmi(posts):
    assert post_cmi(*as_arrays(posts)).tolist() == pytest.approx([measure(post).cmi for post in posts])


@given(corpora)
def test_span_measures_agree_with_the_statistics_module(posts):
    kept = [[label for label in post if label not in ("symbol", "name")] for post in posts]
    runs = [[len(list(run)) for _, run in groupby(post)] for post in kept]
    spans = [length for post in runs for length in post]
    pairs = [pair for post in runs for pair in pairwise(post)]
    burstiness = memory = entropy = None
    if spans:
        entropy = -sum(n / len(spans) * math.log2(n / len(spans)) for n in Counter(spans).values())
    if len(spans) > 1:
        s, m = statistics.stdev(spans), statistics.mean(spans)
        burstiness = (s - m) / (s + m)
    if len({x for x, _ in pairs}) > 1 and len({y for _, y in pairs}) > 1:
        memory = statistics.correlation(*zip(*pairs, strict=True))
    found = measure_corpus(posts)
    assert (found.span_entropy, found.burstiness, found.memory) == pytest.approx(
        (entropy, burstiness, memory)
    )


@given(corpora, st.integers(0, 8))
def test_pieces_of_a_corpus_add_up_to_the_whole_in_each_group(posts, cut):
    sums = defaultdict(Counter)
    for piece in (posts[:cut], posts[cut:]):
        groups = np.array([len(post) % 2 for post in piece], np.int32)
        for group, slot, value in zip(*tally(*as_arrays(piece), groups, LANGUAGES), strict=True):
            sums[group][int(slot)] += value
    for group in (0, 1):
        whole = measure_corpus(post for post in posts if len(post) % 2 == group)
        assert from_tally(sums[group], LANGUAGES) == pytest.approx(whole)
