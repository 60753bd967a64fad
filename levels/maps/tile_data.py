"""A Tiled layer's numbers, from any of its encodings. No more is unpacked than the layer has room for."""

import base64
import zlib
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

NUMBER = np.dtype("<u4")
ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def _unpacked(packed: bytes, compression: str, size: int) -> bytes:
    """One byte more than `size`, if there is more."""
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed).read(size + 1)
    if compression in ("zlib", "gzip"):
        reader = zlib.decompressobj(ZLIB_OR_GZIP)
        data = reader.decompress(packed, size + 1)
        if len(data) == size and not reader.eof:
            raise ValueError("it is cut short")
        return data
    if compression:
        raise ValueError(f"'{compression}' is no compression that Tiled writes")
    return packed


def numbers_in(data: Any, encoding: str, compression: str, count: int) -> NDArray[np.uint32]:
    """Raises a `ValueError` that says what is wrong."""
    try:
        if isinstance(data, str) and encoding == "base64":
            raw = _unpacked(base64.b64decode(data), compression, count * NUMBER.itemsize)
            is_over = len(raw) > count * NUMBER.itemsize
            numbers = np.frombuffer(raw, NUMBER, len(raw) // NUMBER.itemsize)
        else:
            listed = data.replace(",", " ").split(None, count) if isinstance(data, str) else data or []
            is_over, numbers = len(listed) > count, np.array(listed[:count], NUMBER)
    except (zlib.error, zstandard.ZstdError, OverflowError, TypeError, KeyError) as error:
        raise ValueError(str(error)) from error
    if is_over or numbers.size != count:
        amount = "more" if is_over else f"only {numbers.size:,}"
        raise ValueError(f"it should hold {count:,} tiles, and holds {amount}")
    return numbers.ravel()
