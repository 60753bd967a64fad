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


@cache
def _padding(dtype: np.dtype[Any]) -> list[int]:
    return [offset for offset, it in enumerate(_field_bytes(dtype)) if not it]


def _without_padding(records: NDArray[Any]) -> bytes:
    raw = np.ascontiguousarray(records).reshape(-1).view(np.uint8).reshape(-1, records.itemsize).copy()
    for column in _padding(records.dtype):
        raw[:, column] = 0
    return raw.tobytes()


def key_of(*parts: object) -> str:
    """Arrays count by their values, whatever lies between their fields; anything else by its `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.names:
            digest.update(repr(part.shape).encode() + _without_padding(part))
        elif isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode() + part.tobytes())
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def seed_of(*parts: object) -> int:
    """32 bits."""
    return int(key_of(*parts)[:8], 16)
