"""The arithmetic of the small networks. Widths are multiples of LANES."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inlined, inner
from dravlid.kernels.simd import (
    LANES,
    Vector,
    add,
    aligned,
    aligned_zeros,
    exp,
    fill,
    first_equal,
    lanes_beyond,
    larger,
    largest,
    load,
    lowest_bit,
    padded,
    store,
    times,
    times_plus,
    total,
)

_STEP = 4 * LANES  # inputs that one mask covers, and hidden units that stay in registers
AT_ONCE = 32  # rows that a network takes at a time, so that the processor overlaps their steps
_NEGLIGIBLE = 2e-4  # a smaller input is passed over
_Four = tuple[Vector, Vector, Vector, Vector]


class Layers(NamedTuple):
    """A network of one hidden layer, ready for compiled code. Each matrix is flat, and ends with its bias."""

    units: int  # 0 for a model that has no such network
    hidden_weights: Array
    output_weights: Array
    hidden: Array  # scratch space: AT_ONCE rows

    @classmethod
    def of(cls, arrays: Mapping[str, Array], name: str) -> Layers:
        hidden, output = arrays[f"{name}_hidden"], arrays[f"{name}_output"]
        units = padded(hidden.shape[1], _STEP)
        idle = units - hidden.shape[1]
        hidden, output = np.pad(hidden, ((0, 0), (0, idle))), np.insert(output, [-1] * idle, 0, axis=0)
        return cls(units, aligned(hidden), aligned(output), aligned_zeros(AT_ONCE * units))


@inlined
def add_layer(
    inputs: Array, count: int, weights: Array, row: int, start: Array, width: int, floor: float, out: Array
) -> None:
    """out = max(start + inputs[:count] @ weights[row : row + count], floor), for a hidden layer.

    Most inputs are the chances of labels that are out of the question. Skipping them makes more labels cheap.
    """
    for lane in range(0, width, _STEP):
        a, b, c, d = _four_rows(start, lane, LANES, fill(0))
        for first in range(0, count, _STEP):
            mask = 0
            for part in range(0, min(_STEP, count - first), LANES):
                mask |= lanes_beyond(load(inputs, first + part), _NEGLIGIBLE) << part
            while mask:
                index = first + lowest_bit(mask)
                mask &= mask - 1
                at, value = (row + index) * width + lane, inputs[np.uint64(index)]
                a = times_plus(load(weights, at), value, a)
                b = times_plus(load(weights, at + LANES), value, b)
                c = times_plus(load(weights, at + 2 * LANES), value, c)
                d = times_plus(load(weights, at + 3 * LANES), value, d)
        _store_four(
            out, lane, LANES, (larger(a, floor), larger(b, floor), larger(c, floor), larger(d, floor))
        )


@inlined
def write_hidden(layers: Layers, inputs: Array, count: int, row: int) -> None:
    """One row of the hidden layer, from inputs[:count]."""
    weights, units = layers.hidden_weights, layers.units
    add_layer(inputs, count, weights, 0, weights[count * units :], units, 0.0, layers.hidden[row * units :])


@inlined
def _four_rows(values: Array, at: int, step: int, more: Vector) -> _Four:
    a, b = add(load(values, at), more), add(load(values, at + step), more)
    return a, b, add(load(values, at + 2 * step), more), add(load(values, at + 3 * step), more)


@inlined
def _plus_unit(sums: _Four, weights: Vector, hidden: Array, at: int, step: int) -> _Four:
    return (
        times_plus(weights, hidden[np.uint64(at)], sums[0]),
        times_plus(weights, hidden[np.uint64(at + step)], sums[1]),
        times_plus(weights, hidden[np.uint64(at + 2 * step)], sums[2]),
        times_plus(weights, hidden[np.uint64(at + 3 * step)], sums[3]),
    )


@inlined
def _store_four(values: Array, at: int, step: int, sums: _Four) -> None:
    store(values, at, sums[0])
    store(values, at + step, sums[1])
    store(values, at + 2 * step, sums[2])
    store(values, at + 3 * step, sums[3])


@inner
def add_outputs(layers: Layers, rows: int, width: int, logits: Array) -> None:
    """Add the output layer to the first rows of `logits`.

    Eight rows share each read of the weights, so `logits` needs room up to a multiple of eight.
    """
    units, _, weights, hidden = layers
    for row in range(0, rows, 8):
        for lane in range(0, width, LANES):
            bias, first, fifth = (
                load(weights, units * width + lane),
                row * width + lane,
                (row + 4) * width + lane,
            )
            low, high = _four_rows(logits, first, width, bias), _four_rows(logits, fifth, width, bias)
            for unit in range(units):
                of_unit = load(weights, unit * width + lane)
                low = _plus_unit(low, of_unit, hidden, row * units + unit, units)
                high = _plus_unit(high, of_unit, hidden, (row + 4) * units + unit, units)
            _store_four(logits, first, width, low)
            _store_four(logits, fifth, width, high)


@inlined
def top(values: Array, at: int, width: int) -> float:
    best = load(values, at)
    for lane in range(LANES, width, LANES):
        best = larger(best, load(values, at + lane))
    return largest(best)  # type: ignore[no-any-return]


@inlined
def best_of(values: Array, at: int, width: int) -> tuple[int, float]:
    """The place of the largest value, and the value."""
    best, place = top(values, at, width), 0
    for lane in range(width - LANES, -1, -LANES):
        found = first_equal(load(values, at + lane), best)
        place = lane + found if found < LANES else place
    return place, best


@inlined
def softmax(logits: Array, width: int, out: Array, at: int) -> None:
    shift, sums = -top(logits, 0, width), fill(0)
    for lane in range(0, width, LANES):
        value = exp(add(load(logits, lane), shift))
        store(out, at + lane, value)
        sums = add(sums, value)
    factor = np.float32(1) / total(sums)
    for lane in range(at, at + width, LANES):
        store(out, lane, times(load(out, lane), factor))
