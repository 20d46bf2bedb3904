"""Sixteen uint64 lanes as one value in compiled code, to hash every n-gram of a word at once.

`+ * ^ & >> %` work on them, with a number on the right standing for every lane. Indices are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from dravlid.kernels.simd import LANES, pointer_to, spread

Integers = Any

_LONGS, _INTS = ir.VectorType(ir.IntType(64), LANES), ir.VectorType(ir.IntType(32), LANES)
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)


class _IntegersType(types.Type):  # type: ignore[misc]
    pass


_INTEGERS = _IntegersType("uint64x16")
register_model(_IntegersType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LONGS))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    return value if kind == _INTEGERS else spread(builder, context.cast(builder, value, kind, types.uint64))


def _define(symbol: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, values[0], _as_lanes(context, builder, values[1], signature.args[1]))

    type_callable(symbol)(lambda _: lambda left, right: left if left == _INTEGERS else None)
    lower_builtin(symbol, _IntegersType, types.Any)(lower)


def _remainder(builder: Any, left: Any, right: Any) -> Any:
    """This takes only the low 32 bits, and divides doubles, as processors cannot divide vectors of integers.

    The added half keeps the quotient right if the compiler multiplies by a reciprocal instead.
    """
    left, right = builder.trunc(left, _INTS), builder.trunc(right, _INTS)
    above = builder.fadd(builder.uitofp(left, _DOUBLES), _DOUBLES(0.5))
    quotient = builder.fptoui(builder.fdiv(above, builder.uitofp(right, _DOUBLES)), _INTS)
    return builder.zext(builder.sub(left, builder.mul(quotient, right)), _LONGS)


_define(operator.add, ir.IRBuilder.add)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.mod, _remainder)


def _fill(_: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_lanes(context, builder, values[0], signature.args[0])

    return _INTEGERS(types.uint64), lower


def _load(_: Any, array: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(
            builder.load(pointer_to(_INTS, context, builder, signature, values), align=1), _LONGS
        )

    return _INTEGERS(array, types.intp), lower


def _store(_: Any, array: Any, at: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = values[2] if array.dtype.bitwidth == 64 else builder.trunc(values[2], _INTS)
        builder.store(value, pointer_to(value.type, context, builder, signature, values), align=1)

    return types.void(array, types.intp, _INTEGERS), lower


fill_integers: Any = intrinsic(_fill)
load_integers: Any = intrinsic(_load)  # load_integers(array, at): from an array of 32 bits
store_integers: Any = intrinsic(_store)  # store_integers(array, at, lanes): to one of 32 or 64 bits
