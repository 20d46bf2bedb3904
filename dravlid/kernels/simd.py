"""Sixteen float32 lanes as one value in compiled code, which LLVM maps to any processor's vectors.

Numba alone keeps a short row's running sum in memory; this keeps it in registers. Indices are not checked.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from dravlid.kernels.compiled import Array, inlined

LANES = 16
_LINE = 64  # bytes
Vector = Any

_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("float32x16")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(size: int, step: int = LANES) -> int:
    return -(-size // step) * step


def aligned_zeros(*shape: int, dtype: Any = np.float32) -> Array:
    """An array that starts on a cache line, so that no vector is split between two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + _LINE, np.uint8)
    array: Array = room[-room.ctypes.data % _LINE :][:size].view(dtype)
    return array.reshape(shape)


def aligned(array: Array, dtype: Any = np.float32) -> Array:
    """A flat copy in `aligned_zeros`."""
    copy = aligned_zeros(array.size, dtype=dtype)
    copy[:] = array.ravel()
    return copy


def spread(builder: Any, value: Any) -> Any:
    """LLVM's instructions for a vector with this value in every lane."""
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _I0)
    return builder.shuffle_vector(first, first, _INTS(None))


def _operation(result: Any, emit: Callable[..., Any], *, arity: int) -> Any:
    """A function of vectors. A number given in place of one fills every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vector(value: Any, kind: Any) -> Any:
            if kind == _VECTOR:
                return value
            return spread(builder, context.cast(builder, value, kind, types.float32))

        return emit(builder, *map(vector, values, signature.args, strict=True))

    typers = [
        lambda _, a: (result(a), lower),
        lambda _, a, b: (result(a, b), lower),
        lambda _, a, b, c: (result(a, b, c), lower),
    ]
    return intrinsic(typers[arity - 1])


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _across(combine: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, value: Any) -> Any:
        for step in (8, 4, 2, 1):
            other = builder.shuffle_vector(value, value, _INTS([lane ^ step for lane in range(LANES)]))
            value = combine(builder, value, other)
        return builder.extract_element(value, _I0)

    return emit


def _first_equal(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("==", a, b), ir.IntType(LANES))
    first = builder.cttz(bits, ir.IntType(1)(0))
    return builder.zext(first, ir.IntType(64))


def _lanes_beyond(builder: Any, a: Any, limit: Any) -> Any:
    beyond = builder.fcmp_ordered(">", _call(builder, "llvm.fabs.v16f32", _FLOATS, a), limit)
    return builder.zext(builder.bitcast(beyond, ir.IntType(LANES)), ir.IntType(64))


def _choose(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return yes(types.boolean, yes, yes), lower


def _count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


def _lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(0))


def pointer_to(kind: Any, context: Any, builder: Any, signature: Any, values: Any, argument: int = 0) -> Any:
    """Into the array that is this argument of an intrinsic, at the index that is the next."""
    data = context.make_array(signature.args[argument])(context, builder, values[argument]).data
    return builder.bitcast(builder.gep(data, [values[argument + 1]]), kind.as_pointer())


def _load(_: Any, array: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(context.get_data_type(array.dtype), LANES)
        value = builder.load(pointer_to(kind, context, builder, signature, values), align=1)
        return value if array.dtype == types.float32 else builder.sitofp(value, _FLOATS)

    return _VECTOR(array, types.intp), lower


def _lanes_equal(_: Any, array: Any, at: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        found = builder.load(pointer_to(_INTS, context, builder, signature, values), align=1)
        equal = builder.icmp_unsigned("==", found, spread(builder, values[2]))
        return builder.zext(builder.bitcast(equal, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(array, types.intp, types.uint32), lower


def _store(_: Any, array: Any, at: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], pointer_to(_FLOATS, context, builder, signature, values), align=1)

    return types.void(array, types.intp, _VECTOR), lower


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = pointer_to(ir.IntType(8), context, builder, signature, values)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _I0, _I0.type(3), _I0.type(1))

    return types.void(array, types.intp), lower


_I0 = ir.IntType(32)(0)
load: Any = intrinsic(_load)  # load(array, at): from a flat array of float32 or signed integers
lanes_equal: Any = intrinsic(_lanes_equal)  # lanes_equal(array, at, value): a bit for each uint32 that is it
store: Any = intrinsic(_store)  # store(array, at, vector)
prefetch: Any = intrinsic(_prefetch)  # prefetch(array, at): start a read that is needed soon
fill = _operation(_VECTOR, lambda _, a: a, arity=1)
add = _operation(_VECTOR, lambda builder, a, b: builder.fadd(a, b), arity=2)
times = _operation(_VECTOR, lambda builder, a, b: builder.fmul(a, b), arity=2)
times_plus = _operation(_VECTOR, lambda b, *args: _call(b, "llvm.fmuladd.v16f32", _FLOATS, *args), arity=3)
larger = _operation(_VECTOR, _larger, arity=2)
smaller = _operation(_VECTOR, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y), arity=2)
same = _operation(_VECTOR, lambda b, x, y: b.uitofp(b.fcmp_ordered("==", x, y), _FLOATS), arity=2)  # 1 or 0
total = _operation(types.float32, _across(lambda builder, a, b: builder.fadd(a, b)), arity=1)
largest = _operation(types.float32, _across(_larger), arity=1)
first_equal = _operation(types.int64, _first_equal, arity=2)  # its lane, or LANES if there is none
lanes_beyond = _operation(types.int64, _lanes_beyond, arity=2)  # a bit for each lane this far from 0
lowest_bit: Any = intrinsic(_lowest_bit)
choose: Any = intrinsic(_choose)  # choose(condition, yes, no): with no branch
count_bits: Any = intrinsic(_count_bits)
_floor = _operation(_VECTOR, lambda builder, a: _call(builder, "llvm.floor.v16f32", _FLOATS, a), arity=1)
_as_bits = _operation(_VECTOR, lambda b, a: b.bitcast(b.fptosi(a, _INTS), _FLOATS), arity=1)
_exponent = _operation(
    _VECTOR, lambda b, a: b.sitofp(b.lshr(b.bitcast(a, _INTS), _INTS(23)), _FLOATS), arity=1
)
_mantissa = _operation(
    _VECTOR,
    lambda b, a: b.bitcast(b.or_(b.and_(b.bitcast(a, _INTS), _INTS(0x7FFFFF)), _INTS(127 << 23)), _FLOATS),
    arity=1,
)


@inlined
def exp(x: Vector) -> Vector:
    """Within 1e-5 of e**x, relatively. It stops at e**-60, since tinier floats are slow."""
    power = times(larger(x, -60.0), 1.44269504)
    whole = _floor(power)
    f = add(power, times(whole, -1.0))
    series = times_plus(times_plus(times_plus(f, 0.01353418, 0.05201146), f, 0.24144275), f, 0.69300383)
    return times(times_plus(series, f, 1.0000026), _as_bits(times(add(whole, 127.0), 8388608.0)))


@inlined
def log(x: Vector) -> Vector:
    """Within 2e-4 of the logarithm of a positive number."""
    f = add(_mantissa(x), -1.0)
    series = times_plus(times_plus(times_plus(f, -0.05545931, 0.21866548), f, -0.46644038), f, 0.99630773)
    return times_plus(series, f, times(add(_exponent(x), -127.0), 0.69314718))
