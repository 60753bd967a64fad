"""Seeds and keys that follow from content."""

import hashlib

import numpy as np


def key_of(*parts: object) -> str:
    """Arrays count by their values, whatever lies between their fields; anything else by its `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.names:
            digest.update(key_of(*(part[name] for name in part.dtype.names)).encode())
        elif isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode() + part.tobytes())
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def seed_of(*parts: object) -> int:
    """32 bits."""
    return int(key_of(*parts)[:8], 16)
