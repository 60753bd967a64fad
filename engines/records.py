"""Plain-data records for kernels, declared as annotated classes so that mypy checks their fields.

A `Record` class is never instantiated. Its values are numpy records of `dtype_of(cls)`.
"""

from collections.abc import Hashable, Sequence
from functools import cache
from math import prod
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.int16]
Int = Annotated[int, np.int32]
Single = Annotated[float, np.float32]  # only to be copied: arithmetic on it differs once interpreted

Table = NDArray[Any]  # an array of records

_ALIGNMENT = 8
_SCALARS: dict[type, type] = {float: np.float64, int: np.int64, bool: np.bool_}


class Record:
    """Fields are scalars, other records, or `Annotated[list[Element], length]`."""


R = TypeVar("R", bound=Record)


def _field_type(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)
        return (_field_type(get_args(base)[0]), (detail,)) if get_origin(base) is list else detail
    return _SCALARS.get(hint) or dtype_of(hint)


def dtype_of(record: type[Record], tag: str = "") -> np.dtype[Any]:
    """`tag` adds a field that sets this type apart from others of the same layout."""
    return _layout(cast(Hashable, record), tag)


@cache
def _layout(record: Any, tag: str) -> np.dtype[Any]:
    fields = [(name, _field_type(hint)) for name, hint in get_type_hints(record, include_extras=True).items()]
    if taken := [name for name, _ in fields if hasattr(np.record, name)]:
        raise TypeError(f"{record.__name__}.{taken[0]} would be hidden by numpy's attribute of that name")
    if tag:
        fields.append((tag, np.uint8))
    names, formats = [name for name, _ in fields], [np.dtype(kind) for _, kind in fields]
    # Laid out here, since numpy's `align=True` forgets a record's alignment once it is nested.
    offsets, size = [], 0
    for kind in formats:
        size += -size % min(kind.base.itemsize, _ALIGNMENT)
        offsets.append(size)
        size += kind.itemsize
    size += -size % _ALIGNMENT
    return np.dtype((np.record, np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})))


def zeros(shape: int | tuple[int, ...], dtype: np.dtype[Any]) -> Table:
    """numpy's own looks through every nested field first, which takes twenty times as long."""
    count = prod(shape) if isinstance(shape, tuple) else shape
    return np.ndarray(shape, dtype, np.zeros(count * dtype.itemsize, np.uint8))


def table(record: type[Record], shape: int | tuple[int, ...]) -> Table:
    return zeros(shape, dtype_of(record))


def new(record: type[R], **values: Any) -> R:
    made = table(record, 1)
    for name, value in values.items():
        made[name] = value
    return cast(R, made[0])


def assign(target: R, source: R) -> None:
    """For kernels. numba's own assignment of a record moves each byte by itself, which takes minutes to compile."""
    for name in cast(Any, target).dtype.names:
        cast(Any, target)[name] = cast(Any, source)[name]


@intrinsic  # type: ignore[untyped-decorator]
def _move_bytes(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, records: Any) -> None:
        cgutils.raw_memmove(builder, *records, context.get_constant(types.intp, target.size), 1)

    return (types.void(target, source), generate) if target == source else None


@overload(assign, strict=False, jit_options={"_nrt": False, "forceinline": True})  # type: ignore[untyped-decorator]
def _compiled_assign(target: Any, source: Any) -> Any:
    return lambda target, source: _move_bytes(target, source)


def _as_bytes(rows: Table) -> NDArray[np.void]:
    """numpy copies records a field at a time, which is fifty times slower. Only `take` and `compress` do not."""
    return rows.view(f"V{rows.itemsize}")


def copied(rows: Table) -> Table:
    return _as_bytes(rows).copy().view(rows.dtype)


def concatenated(tables: Sequence[Table]) -> Table:
    dtype = tables[0].dtype
    return np.concatenate([_as_bytes(it.astype(dtype, copy=False)) for it in tables]).view(dtype)
