"""Train a network of one hidden layer, which corrects the logits that it is given."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from dravlid.kernels.compiled import Array
from dravlid.training.recipe import LinearRecipe

_BATCH, _FEWEST_STEPS, _MOST_STEPS = 256, 400, 50_000
_RATE = 0.004
Batch = Callable[[Array], tuple[Array, Array]]  # rows to their inputs and their starting logits


class Network(NamedTuple):
    """The last row of each matrix is its bias."""

    hidden: Array
    output: Array

    @classmethod
    def none(cls, inputs: int, width: int) -> Network:
        return cls(np.zeros((inputs + 1, 0), np.float32), np.zeros((1, width), np.float32))

    def logits(self, inputs: Array, start: Array) -> Array:
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(start + units @ self.output[:-1] + self.output[-1])


def fit_network(batch: Batch, accepted: Array, weights: Array, recipe: LinearRecipe) -> Network:
    """AdamW on the log of the probability that a row's accepted labels have together."""
    units, epochs, dropout = recipe.units, recipe.epochs, recipe.dropout
    random = np.random.default_rng(0)
    rows = np.flatnonzero(weights)
    inputs, start = batch(random.choice(rows, 50_000) if len(rows) > 50_000 else rows)
    # An input that training never shows must not act later through its random weights.
    shown = np.append(inputs.any(axis=0), False)[:, None]
    network = Network(
        (random.normal(0, (2 / shown.sum()) ** 0.5, (len(shown), units)) * shown).astype(np.float32),
        np.zeros((units + 1, start.shape[1]), np.float32),
    )
    gradients, means, squares = ([np.zeros_like(matrix) for matrix in network] for _ in range(3))
    steps = min(max(epochs * -(-len(rows) // _BATCH), _FEWEST_STEPS), _MOST_STEPS)
    # Each row comes as often as its weight deserves.
    marks = (np.arange(steps * _BATCH) + 0.5) * (weights.sum(dtype=float) / (steps * _BATCH))
    order = random.permutation(np.searchsorted(np.cumsum(weights, dtype=float), marks))
    masks = (random.random((16 * _BATCH, units)) > dropout) / np.float32(1 - dropout)
    for step, chosen in enumerate(order.reshape(steps, _BATCH), 1):
        inputs, start = batch(chosen)
        active = inputs @ network.hidden[:-1] + network.hidden[-1]
        gate = (active > 0) * masks[random.integers(15 * _BATCH) :][:_BATCH]
        active *= gate
        error = softmax(start + active @ network.output[:-1] + network.output[-1], axis=1)
        right = (error[:, : accepted.shape[1]] + 1e-12) * accepted[chosen]
        error[:, : accepted.shape[1]] -= right / right.sum(axis=1, keepdims=True)
        error /= _BATCH
        back = error @ network.output[:-1].T * gate
        for gradient, source, signal in zip(gradients, (inputs, active), (back, error), strict=True):
            gradient[:-1], gradient[-1] = source.T @ signal, signal.sum(axis=0)
        rate = _RATE * (1 - (step - 1) / steps)
        unbiased = rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for matrix, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
            gradient += 1e-12  # keeps an idle unit's averages above the tiny floats, which are slow
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            matrix -= unbiased * mean / (np.sqrt(square) + 1e-7) + rate * recipe.decay * matrix
    return network
