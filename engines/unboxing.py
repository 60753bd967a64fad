"""Hands records to kernels quickly.

numba asks each record for a buffer, and numpy then spells out all of its fields. For a world and its players, that
takes longer than a short episode does.
"""

import ctypes
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, pythonapi  # noqa: F401  boxing registers numba's own, which must come first

# numpy's public `PyVoidScalarObject` is the header of an object of variable size, and then a pointer to its bytes.
_BYTES_OFFSET = object.__basicsize__ + ctypes.sizeof(ctypes.c_ssize_t)


def _unbox(record: Any, scalar: Any, unboxer: Any) -> Any:
    builder, pointer_type = unboxer.builder, unboxer.context.get_value_type(record)
    field = cgutils.pointer_add(builder, scalar, _BYTES_OFFSET, ir.PointerType(pointer_type))
    return pythonapi.NativeValue(builder.load(field))


def unbox_records_directly() -> None:
    pythonapi._unboxers.functions[types.Record] = _unbox
