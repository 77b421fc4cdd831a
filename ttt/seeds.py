"""Each game's own stream of random numbers, so that results do not depend on who plays it."""

import hashlib
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ttt.arguments import whole


def resolve_seed(seed: int | None = None) -> int:
    """Give the seed that was asked for, or else draw one, so that `random.seed` fixes it."""
    return random.getrandbits(62) if seed is None else whole("seed", seed, 0)


def derive(*parts: int | str) -> int:
    """A 62-bit seed that depends on every part, and is the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 2


def reseed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed & 0xFFFFFFFF)


@contextmanager
def preserve_rng() -> Iterator[None]:
    """Put Python's and NumPy's generators back as they were, after reseeding them for games."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
