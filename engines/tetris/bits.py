"""Counting the bits of a number that is not negative. Compiled, each is one instruction."""

from collections.abc import Callable
from typing import Any

from numba import int64
from numba.core.cgutils import false_bit
from numba.extending import intrinsic, overload


def count(bits: int) -> int:
    return int(bits).bit_count()


def length(bits: int) -> int:
    """One more than the position of the highest."""
    return int(bits).bit_length()


@intrinsic  # type: ignore[untyped-decorator]
def _ones(_: Any, bits: Any) -> Any:
    return int64(int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@intrinsic  # type: ignore[untyped-decorator]
def _leading_zeros(_: Any, bits: Any) -> Any:
    return int64(int64), lambda _context, builder, _signature, values: builder.ctlz(values[0], false_bit)


@overload(count, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _compiled_count(bits: Any) -> Callable[[int], int]:
    return lambda bits: _ones(bits)


@overload(length, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _compiled_length(bits: Any) -> Callable[[int], int]:
    return lambda bits: 64 - _leading_zeros(bits)
