"""Train the two networks that read whole posts: one for words in context, and one for a post's language."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from dravlid.kernels.compiled import Array
from dravlid.models.context import POST_BLOCKS, SETTLED, WORD_BLOCKS, ContextInputs, context_inputs
from dravlid.models.post_language import IS_ENGLISH, IS_INDIAN, IS_OTHER, post_inputs
from dravlid.models.word_scores import GROUPS, script_of_group
from dravlid.text.unicode import LATIN
from dravlid.training.examples import UNKNOWN
from dravlid.training.network import Network, fit_network
from dravlid.training.recipe import LinearRecipe

_RAREST = 0.02  # no rival is taken to have a smaller share of a group's words
_LONGEST_SCRAP = 3  # words of the short posts that are cut from longer ones
_MUCH_ENGLISH = 6  # words; beside this many, one Indian word may or may not decide the post
_PAIRED = 16  # posts for each joined pair
_BLOCK = 100_000


class ScoredPosts(NamedTuple):
    """Words in their posts, each scored alone by a model that never saw its sentence."""

    chances: Array  # a row for each distinct word of each fold,
    groups: Array  # and that word's group
    rows: Array  # for each word: its row of those two,
    best: Array  # and these three as in `Examples`
    accepted: Array
    weights: Array
    bounds: Array

    @property
    def sizes(self) -> Array:
        return np.diff(self.bounds)

    @property
    def doubtful(self) -> Array:
        """Whether each word needs the context network."""
        is_unsure: Array = self.chances.max(axis=1) < SETTLED
        return is_unsure[self.rows] & np.repeat(self.sizes > 1, self.sizes)

    def take(self, words: Array, bounds: Array) -> ScoredPosts:
        of_words = self.rows, self.best, self.accepted, self.weights
        rows, best, accepted, weights = (values[words] for values in of_words)
        return ScoredPosts(self.chances, self.groups, rows, best, accepted, weights, bounds)

    def sum(self, values: Array) -> Array:
        """For each post, the sum of its words' rows."""
        count = len(self.rows)
        adder = sparse.csr_matrix(
            (np.ones(count, np.float32), np.arange(count), self.bounds), (len(self.sizes), count)
        )
        return np.asarray(adder @ values)

    def inputs(self, chosen: Array, rivals: Array, recipe: LinearRecipe) -> ContextInputs:
        costs = np.array(recipe.switch_costs, np.float32)
        return context_inputs(self.chances, self.rows, self.groups, self.bounds, chosen, rivals, costs)


def rival_weights(posts: ScoredPosts, competing: Sequence[int]) -> Array:
    """For each group of words, 1 / each rival's share of it. A group with few words takes after the whole."""
    by_row = np.bincount(posts.rows, posts.weights, len(posts.chances))
    masses = np.zeros((GROUPS, len(competing)))
    np.add.at(masses, posts.groups, posts.chances[:, competing] * by_row[:, None])
    masses += masses.sum(axis=0) / (masses.sum() + 1e-9) + 1e-9
    weights = np.zeros((GROUPS, posts.chances.shape[1]), np.float32)
    weights[:, competing] = 1 / np.maximum(masses / masses.sum(axis=1, keepdims=True), _RAREST)
    return weights


def fit_context(posts: ScoredPosts, learnable: Array, rivals: Array, recipe: LinearRecipe) -> Network:
    if (rivals > 0).any(axis=0).sum() > 1:
        posts, words = _with_pairs(posts)
        learnable = learnable[words]
    chosen, width = posts.doubtful & learnable, posts.chances.shape[1]
    if not chosen.any():
        return Network.none((WORD_BLOCKS + POST_BLOCKS) * width, width)
    of_words, of_stretches, stretch = posts.inputs(chosen, rivals, recipe)
    stretch, rows, start = stretch[chosen], posts.rows[chosen], np.log(posts.chances)
    return fit_network(
        lambda some: (np.hstack([of_words[some], of_stretches[stretch[some]]]), start[rows[some]]),
        posts.accepted[chosen],
        posts.weights[chosen],
        recipe,
    )


def _with_pairs(posts: ScoredPosts) -> tuple[ScoredPosts, Array]:
    """These posts, then some of them joined in twos, to show changes of language; and each word's source."""
    count = len(posts.sizes)
    order = np.append(np.arange(count), np.random.default_rng(0).integers(count, size=count // _PAIRED * 2))
    words, bounds = _words_of(posts.bounds[order], posts.sizes[order])
    return posts.take(words, np.append(bounds[:count], bounds[count::2])), words


def _words_of(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """The words of these runs, one run after another, and the bounds of each."""
    bounds = np.append(0, np.cumsum(sizes))
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1]), bounds


def fit_post_language(
    posts: ScoredPosts, ranks: Array, rivals: Array, context: Network, recipe: LinearRecipe
) -> Network | None:
    inputs, start, accepted, weights = post_examples(posts, ranks, rivals, context, recipe)
    if accepted.any(axis=0).sum() < 2:
        return None
    return fit_network(lambda some: (inputs[some], start[some]), accepted, weights, recipe)


def post_examples(
    posts: ScoredPosts, ranks: Array, rivals: Array, context: Network, recipe: LinearRecipe
) -> tuple[Array, Array, Array, Array]:
    """Inputs, first scores, right labels and weights. Scraps of the posts stand for short ones."""
    whole, (scraps, parents) = _languages(posts, ranks), _scraps(posts)
    accepted = np.vstack([whole, _languages(scraps, ranks, whole[parents])])
    summed = (_summed(some, rivals, context, recipe) for some in (posts, scraps))
    totals, scripts, weights = map(np.concatenate, zip(*summed, strict=True))
    # The root, since a small corpus weighs much though its language is no commoner.
    return *post_inputs(totals, scripts, ranks), accepted, np.sqrt(weights) * accepted.any(axis=1)


def _scraps(posts: ScoredPosts) -> tuple[ScoredPosts, Array]:
    """A few words in a row from each of the longer posts, and which post each came from."""
    random, parents = np.random.default_rng(0), np.flatnonzero(posts.sizes > _LONGEST_SCRAP)
    sizes = random.integers(1, _LONGEST_SCRAP + 1, len(parents))
    # Half are openings, which are more like real short posts than words from the middle are.
    skipped = random.integers(posts.sizes[parents] - sizes + 1) * random.integers(2, size=len(parents))
    scraps = posts.take(*_words_of(posts.bounds[parents] + skipped, sizes))
    return scraps._replace(weights=scraps.weights / 2), parents


def _languages(posts: ScoredPosts, ranks: Array, inherited: Array | None = None) -> Array:
    """For each post, the labels that are right as its language, going by those of its words."""
    best = np.where(posts.accepted.sum(axis=1) == 1, posts.accepted.argmax(axis=1), posts.best)
    votes, is_indian = posts.sum(best[:, None] == np.arange(len(ranks))), ranks == IS_INDIAN
    indian, english, other = (
        votes[:, ranks == rank].sum(axis=1) for rank in (IS_INDIAN, IS_ENGLISH, IS_OTHER)
    )
    main = is_indian & (votes >= (votes * is_indian).max(axis=1, keepdims=True))
    main |= (ranks == IS_ENGLISH) & ((indian == 1) & (english >= _MUCH_ENGLISH))[:, None]
    # With no Indian word, a post may still be Indian by its script, or by a word whose label is in doubt.
    is_native = posts.sum(script_of_group(posts.groups[posts.rows]) > LATIN) > 0
    inherited = np.zeros_like(main) if inherited is None else inherited & (ranks != IS_ENGLISH)
    in_doubt = (best == UNKNOWN) & ~posts.accepted.all(axis=1)
    plain = (ranks == IS_ENGLISH) | is_indian & (posts.sum(posts.accepted & in_doubt[:, None]) > 0)
    cases = [other > np.maximum(indian, english), indian > 0, is_native, english > 0]
    answers = [ranks == IS_OTHER, main, inherited, plain]
    return np.asarray(np.select([case[:, None] for case in cases], answers, False))


def _summed(
    posts: ScoredPosts, rivals: Array, context: Network, recipe: LinearRecipe
) -> tuple[Array, Array, Array]:
    """For each post: the sum of its words' final probabilities, its scripts, and its weight."""
    final, words, sizes = posts.chances[posts.rows], np.flatnonzero(posts.doubtful), posts.sizes
    of_words, of_stretches, stretch = posts.inputs(posts.doubtful, rivals, recipe)
    for at in range(0, len(words), _BLOCK):
        some = words[at : at + _BLOCK]
        both = np.hstack([of_words[at : at + _BLOCK], of_stretches[stretch[some]]])
        final[some] = softmax(context.logits(both, np.log(final[some])), axis=1)
    scripts, bits = np.zeros(len(sizes), np.int32), 1 << script_of_group(posts.groups[posts.rows])
    np.bitwise_or.at(scripts, np.repeat(np.arange(len(sizes)), sizes), bits)
    return posts.sum(final).astype(np.float32), scripts, posts.sum(posts.weights) / np.maximum(sizes, 1)
