"""Per-world random numbers with no generator state, so that they replay inside a CUDA graph.

A number is a hash of the world's seed, its episode, the step, and who asks. So no world depends
on another, no term on another term, and both backends draw the same values.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from locomanip.physics import Array, Physics

# The constants of SplitMix64, as signed integers because torch has no unsigned arithmetic.
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_MULTIPLIERS = 0xBF58476D1CE4E5B9 - 2**64, 0x94D049BB133111EB - 2**64

_PURPOSES = ("train", "evaluate", "record")


def first_seed(purpose: str, seed: int | Sequence[int]) -> int:
    """Hash `seed` into a range of world seeds that no other purpose uses.

    A batch seeded s holds the worlds s, s + 1, ..., so neighbouring seeds would share worlds.
    """
    block = int(np.random.SeedSequence(seed).generate_state(1)[0])
    return (_PURPOSES.index(purpose) + 1) << 58 | block << 24


def _mix(bits: Array) -> Array:
    """Works in place."""
    for multiplier in _MULTIPLIERS:
        bits ^= bits >> 32
        bits *= multiplier
    return bits


class Random:
    """The random streams of a batch."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._xp = physics.xp
        self.episode_key = physics.zeros(1, dtype=physics.xp.int64)
        self.step_key = physics.zeros(1, dtype=physics.xp.int64)
        self._salts: dict[tuple[str, int, int], Array] = {}

    def seed(self, seeds: Sequence[int | None]) -> None:
        """Restart the streams of the worlds whose seed is not None."""
        worlds = [world for world, seed in enumerate(seeds) if seed is not None]
        keys = [np.random.SeedSequence(seeds[i]).generate_state(1, np.uint64)[0] for i in worlds]
        signed = np.array(keys, np.uint64).view(np.int64)
        self.episode_key[worlds, 0] = self._physics.asarray(signed, self._xp.int64)

    def next_episode(self, mask: Array) -> None:
        """Move the masked worlds on to their next episode."""
        where, mask = self._xp.where, mask[:, None]
        self.episode_key[:] = where(mask, _mix(self.episode_key + _GOLDEN), self.episode_key)
        self.step_key[:] = where(mask, self.episode_key, self.step_key)

    def next_step(self) -> None:
        """Move all worlds on by a step."""
        self.step_key += _GOLDEN

    def draw(self, owner: str, call: int, size: int) -> Array:
        """(worlds, size) numbers in [0, 1), the same for the same arguments until the next step."""
        salt = self._salts.get((owner, call, size))
        if salt is None:
            entropy = np.random.SeedSequence([zlib.crc32(owner.encode()), call])
            salt = entropy.generate_state(size, np.uint64).view(np.int64)
            salt = self._salts[owner, call, size] = self._physics.asarray(salt, self._xp.int64)
        bits = _mix(self.step_key ^ salt)
        bits >>= 40
        numbers = self._xp.asarray(bits, dtype=self._physics.dtype)
        numbers *= 2.0**-24
        numbers += 0.5
        return numbers
