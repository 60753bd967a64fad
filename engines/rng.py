"""Random numbers as plain data: a 32-bit counter, scrambled. Compiled and interpreted draws are equal."""

from engines.compiling import inner
from engines.records import Record

_LOW_32_BITS = 0xFFFFFFFF
_GOLDEN_STEP = 0x9E3779B9
_SPREAD_OF_EIGHT_BYTES = 209.02  # the standard deviation of their sum
_MEAN_OF_EIGHT_BYTES = 1020.0


class Rng(Record):
    counter: int


@inner
def scramble(value: int) -> int:
    """MurmurHash3's finaliser: 32 well-mixed bits."""
    bits = int(value) & _LOW_32_BITS
    bits = ((bits ^ (bits >> 16)) * 0x85EBCA6B) & _LOW_32_BITS
    bits = ((bits ^ (bits >> 13)) * 0xC2B2AE35) & _LOW_32_BITS
    return bits ^ (bits >> 16)


@inner
def draw(rng: Rng) -> int:
    rng.counter = (rng.counter + _GOLDEN_STEP) & _LOW_32_BITS
    return scramble(rng.counter)


@inner
def below(rng: Rng, limit: int) -> int:
    return (draw(rng) * int(limit)) >> 32


@inner
def chance(rng: Rng, probability: float) -> bool:
    return draw(rng) < probability * (_LOW_32_BITS + 1)


@inner
def normal(rng: Rng) -> float:
    """Close to a standard normal, without the maths library: the sum of eight random bytes."""
    total = 0
    for _ in range(2):
        bits = draw(rng)
        total += (bits & 255) + ((bits >> 8) & 255) + ((bits >> 16) & 255) + (bits >> 24)
    return (total - _MEAN_OF_EIGHT_BYTES) / _SPREAD_OF_EIGHT_BYTES
