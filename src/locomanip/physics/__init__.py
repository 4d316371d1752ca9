"""A batch of MuJoCo worlds behind one interface: one world, CPU threads, or MuJoCo Warp."""

from locomanip.physics.base import Array, Op, Physics

__all__ = ["Array", "Op", "Physics"]
