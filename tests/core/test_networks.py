"""The vector code that scores, against the NumPy code that trains."""

import numpy as np
import pytest
from scipy import special

from dravlid.kernels.compiled import kernel
from dravlid.kernels.simd import LANES, exp, load, log, store
from dravlid.models.layers import AT_ONCE, Layers, add_outputs, best_of, softmax, write_hidden
from dravlid.training.network import Network


@kernel
def _network(layers, inputs, logits, chances):
    rows, width = len(inputs), len(logits) // AT_ONCE
    for row in range(rows):
        write_hidden(layers, inputs[row], inputs.shape[1], row)
    add_outputs(layers, rows, width, logits)
    for row in range(rows):
        softmax(logits[row * width :], width, chances[row], 0)
    return best_of(chances[0], 0, width)


@kernel
def _exp_and_log(values, powers, logarithms):
    for at in range(0, len(values), LANES):
        store(powers, at, exp(load(values, at)))
        store(logarithms, at, log(load(powers, at)))


@pytest.mark.parametrize("inputs, units, width", [(16, 0, 16), (144, 64, 16), (48, 96, 32), (256, 32, 48)])
def test_a_network_gives_what_its_numpy_twin_gives(inputs, units, width):
    rng = np.random.default_rng(0)
    for rows in (1, 7, 8, 9, AT_ONCE):
        given, start, *weights = (
            rng.normal(0, 0.4, shape).astype(np.float32)
            for shape in ((rows, inputs), (AT_ONCE, width), (inputs + 1, units), (units + 1, width))
        )
        expected = special.softmax(Network(*weights).logits(given, start[:rows]), axis=1)
        layers = Layers.of({"a_hidden": weights[0], "a_output": weights[1]}, "a")
        chances = np.empty((rows, width), np.float32)
        best = _network(layers, given, start.ravel(), chances)
        np.testing.assert_allclose(chances, expected, rtol=1e-3, atol=1e-7)
        assert best == (expected[0].argmax(), chances[0].max())


def test_exp_and_log_keep_their_stated_precision():
    values = np.linspace(-60, 60, 1000 * LANES, dtype=np.float32)
    powers, logarithms = np.empty((2, len(values)), np.float32)
    _exp_and_log(values, powers, logarithms)
    np.testing.assert_allclose(powers, np.exp(values.astype(float)), rtol=1e-5)
    np.testing.assert_allclose(logarithms, np.log(powers.astype(float)), atol=2e-4)
