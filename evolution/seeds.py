"""Seeds and keys that follow from content."""

import hashlib
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


@cache
def _field_bytes(dtype: np.dtype[Any]) -> NDArray[np.uint8]:
    """255 for each byte of a record that belongs to a field, and 0 for padding."""
    if dtype.subdtype:
        return np.tile(_field_bytes(dtype.base), dtype.itemsize // dtype.base.itemsize)
    mask = np.full(dtype.itemsize, 0 if dtype.fields else 255, np.uint8)
    for field, offset, *_ in (dtype.fields or {}).values():
        mask[offset : offset + field.itemsize] = _field_bytes(field)
    return mask


def key_of(*parts: object) -> str:
    """Arrays count by their values, whatever lies between their fields; anything else by its `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.names:
            rows = np.ascontiguousarray(part).reshape(-1).view(np.uint8).reshape(-1, part.itemsize)
            digest.update(repr(part.shape).encode() + (rows & _field_bytes(part.dtype)).tobytes())
        elif isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode() + part.tobytes())
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def seed_of(*parts: object) -> int:
    """32 bits."""
    return int(key_of(*parts)[:8], 16)
