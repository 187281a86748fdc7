"""Arbitrary numbers that depend on nothing but what they are for, so that a symbol is drawn alike for every claim."""

from __future__ import annotations

from functools import lru_cache
from zlib import crc32

from olsproof.terms import Term, Var, per_node

_PRIME = 2**61 - 1


@per_node
def spelling(symbol: Term) -> bytes:
    """The same in every process, unlike a hash. Symbols are also sorted by it."""
    return repr(symbol).encode()


@lru_cache(maxsize=2048)
def noise(symbol: Var, *details: object) -> int:
    """Some 60 bits. A checksum is linear, which would tie the entries of a matrix together, so it is raised."""
    return pow(crc32(spelling(symbol) + repr(details).encode()) + 2**40, 5, _PRIME)


def between(lowest: int, highest: int, bits: int) -> int:
    return lowest + bits % max(highest - lowest + 1, 1)
