"""Sixteen float32 lanes as one value in compiled code, which LLVM maps to any processor's vectors.

Numba alone keeps a short row's running sum in memory; this keeps it in registers. Indices are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from dravlid.compiled import inner

LANES = 16
Vector = Any

_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("float32x16")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(size: int, step: int = LANES) -> int:
    return -(-size // step) * step


def _operation(result: Any, emit: Callable[..., Any], *, arity: int) -> Any:
    """A function of vectors. A number given in place of one fills every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vector(value: Any, kind: Any) -> Any:
            if kind == _VECTOR:
                return value
            first = builder.insert_element(
                _FLOATS(None), context.cast(builder, value, kind, types.float32), _I0
            )
            return builder.shuffle_vector(first, first, _INTS(None))

        return emit(builder, *map(vector, values, signature.args))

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


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [values[1]])


def _load(_: Any, array: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(context.get_data_type(array.dtype), LANES)
        pointer = builder.bitcast(_pointer(context, builder, signature, values), kind.as_pointer())
        value = builder.load(pointer, align=1)
        return value if array.dtype == types.float32 else builder.sitofp(value, _FLOATS)

    return _VECTOR(array, types.intp), lower


def _store(_: Any, array: Any, at: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = builder.bitcast(_pointer(context, builder, signature, values), _FLOATS.as_pointer())
        builder.store(values[2], pointer, align=1)

    return types.void(array, types.intp, _VECTOR), lower


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = builder.bitcast(_pointer(context, builder, signature, values), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _I0, _I0.type(3), _I0.type(1))

    return types.void(array, types.intp), lower


_I0 = ir.IntType(32)(0)
load: Any = intrinsic(_load)  # load(array, at): from a flat float32 or int8 array
store: Any = intrinsic(_store)  # store(array, at, vector)
prefetch: Any = intrinsic(_prefetch)  # prefetch(array, at): start a read that is needed soon
fill = _operation(_VECTOR, lambda _, a: a, arity=1)
add = _operation(_VECTOR, lambda builder, a, b: builder.fadd(a, b), arity=2)
times = _operation(_VECTOR, lambda builder, a, b: builder.fmul(a, b), arity=2)
times_plus = _operation(_VECTOR, lambda b, *args: _call(b, "llvm.fmuladd.v16f32", _FLOATS, *args), arity=3)
larger = _operation(_VECTOR, _larger, arity=2)
smaller = _operation(_VECTOR, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y), arity=2)
total = _operation(types.float32, _across(lambda builder, a, b: builder.fadd(a, b)), arity=1)
largest = _operation(types.float32, _across(_larger), arity=1)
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


@inner
def exp(x: Vector) -> Vector:
    """Within 1e-5 of e**x, relatively. It stops at e**-60, since tinier floats are slow."""
    power = times(larger(x, -60.0), 1.44269504)
    whole = _floor(power)
    f = add(power, times(whole, -1.0))
    series = times_plus(times_plus(times_plus(f, 0.01353418, 0.05201146), f, 0.24144275), f, 0.69300383)
    return times(times_plus(series, f, 1.0000026), _as_bits(times(add(whole, 127.0), 8388608.0)))


@inner
def log(x: Vector) -> Vector:
    """Within 2e-4 of the logarithm of a positive number."""
    f = add(_mantissa(x), -1.0)
    series = times_plus(times_plus(times_plus(f, -0.05545931, 0.21866548), f, -0.46644038), f, 0.99630773)
    return times_plus(series, f, times(add(_exponent(x), -127.0), 0.69314718))
