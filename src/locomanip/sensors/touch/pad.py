"""The tactile pad: from MuJoCo's contacts to what a real sensor would report."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, NamedTuple

import mujoco
import numpy as np

from locomanip.core import Array, State
from locomanip.sensors.touch import mounting
from locomanip.sensors.touch.contacts import LEAST_FORCE, PadContacts
from locomanip.sensors.touch.descriptor import describe
from locomanip.sensors.touch.foundation import spread
from locomanip.sensors.touch.shapes import Grid, Shape

PATTERNS = 1024
"""Noise and gains are rows of tables this long, which is far cheaper than drawing them."""
MAX_TAXELS, MAX_DELAY = 16_384, 1.0


class _Layout(NamedTuple):
    contacts: PadContacts
    ids: list[int]
    shapes: list[Shape]
    basis: Array
    noise: Array
    gains: Array


@dataclass(frozen=True)
class TactilePad:
    """A grid of taxels on one face of a box. Reading it in a term is what adds it to the scene.

    u runs along the face's longer side and v along its shorter, each the way the box's own axis
    does. A pad reads the last physics substep, and zero at an episode's start. The env's `noise=`
    scales `noise`, `gain_spread` and `delay`.
    """

    geom: str
    face: str
    """The box's axis that points out of the sensing face, such as `"+z"`."""
    _: KW_ONLY
    objects: str | None = None
    """A pattern for the names of the geoms to feel. By default, all that can touch the pad."""
    shape: tuple[int, int] = (12, 32)
    """Taxels along v and along u."""
    stiffness: float = 300.0
    """Of one taxel, in N/m."""
    threshold: float = 0.02
    """A taxel is active above this, in N."""
    noise: float = 0.004
    """The standard deviation on each taxel, in N."""
    gain_spread: float = 0.15
    """Each taxel's gain is within this of 1, drawn per episode."""
    delay: tuple[float, float] = (0.0, 0.04)
    """In s, drawn per episode and rounded to control steps."""
    period: float = 0.0
    """Seconds for which a reading is held, which saves the time of those in between."""

    def __post_init__(self) -> None:
        rules = {
            "face": (self.face in mounting.FACES, f"one of {', '.join(mounting.FACES)}"),
            "shape": (
                min(self.shape) > 0 and np.prod(self.shape) <= MAX_TAXELS,
                f"two counts, with at most {MAX_TAXELS} taxels in all",
            ),
            "stiffness": (self.stiffness > 0, "above zero"),
            "threshold": (self.threshold >= 0, "zero or more"),
            "noise": (self.noise >= 0, "zero or more"),
            "period": (self.period >= 0, "zero or more"),
            "gain_spread": (0 <= self.gain_spread <= 1, "from 0 to 1"),
            "delay": (
                np.shape(self.delay) == (2,) and 0 <= self.delay[0] <= self.delay[1] <= MAX_DELAY,
                f"a range of seconds within (0, {MAX_DELAY:g})",
            ),
        }
        for name, (holds, wanted) in rules.items():
            if not holds:
                raise ValueError(f"A pad's {name} must be {wanted}, not {getattr(self, name)!r}.")
        for name in ("shape", "delay"):  # A pad is a key, so it may hold no list.
            object.__setattr__(self, name, tuple(getattr(self, name)))

    def add_to(self, spec: mujoco.MjSpec) -> None:
        """Prepare the box. A scene may call this itself, to be the same with or without touch."""
        mounting.mount(spec, self.geom, self.face)

    def taxels(self, state: State) -> Array:
        """(worlds, v, u): the normal force on each taxel, in N."""
        return self._reading(state, "taxels", self.shape, self._sense)

    def descriptor(self, state: State) -> Array:
        """(worlds, 4): the patch's area, angle and centre; zero if under two taxels are active.

        An area of 1 is a quarter of the taxels. The angle is the long axis's, from u towards v,
        over π, in [0, 1), or 0 for a round patch. The centre is (u, v), with the edges at ±1.
        """
        return self._reading(state, "descriptor", (4,), self._describe)

    def _reading(self, state: State, name: str, shape: tuple[int, ...], read: Any) -> Array:
        """A pad that nothing can touch costs nothing."""
        layout, single = state.constant(self, lambda: self._look_up(state)), state.xp.float32
        if layout is None:
            return state.constant((self, name), lambda: state.physics.zeros(*shape, dtype=single))
        return state.memory((self, name), *shape, update=partial(read, layout), dtype=single)

    def _describe(self, layout: _Layout, state: State, old: Array) -> Array:
        forces, half_size = self.taxels(state), layout.contacts.half_size
        if self.period and not state.any(state.on_beat(self.period)):
            return old
        return describe(state.xp, forces, layout.basis, self.threshold, half_size)

    def _sense(self, layout: _Layout, state: State, old: Array) -> Array:
        xp = state.xp
        state.enter(f"pad {self.geom}")
        lasting, fresh = state.memory((self, "draws"), 3), state.uniform(0.0, 1.0, 3)
        state.put(lasting, state.steps == 1, fresh)
        if self.period and not state.any(self._wanted_soon(state)):
            return old
        contacts = self._delayed(state, layout.contacts(state), lasting[:, 1])
        if self.period and not state.any(due := state.on_beat(self.period)):
            return old
        gains, noise = (
            xp.asarray(draw * PATTERNS, dtype=xp.int64) for draw in (lasting[:, 0], fresh[:, 2])
        )
        maps = self._maps(layout, state, contacts, gains, noise)
        return xp.where(due[:, None, None], maps, old) if self.period else maps

    def _maps(
        self, layout: _Layout, state: State, contacts: Array, gains: Array, noise: Array
    ) -> Array:
        """`gains` and `noise` are rows of the layout's tables."""
        xp, sizes = state.xp, state.field("geom_size")
        touching = contacts[..., 0] > LEAST_FORCE
        if not state.any(touched := touching.any(-1)):
            return state.physics.zeros(*self.shape, dtype=xp.float32)
        press = partial(self._press, xp, layout.basis)
        maps = [
            state.where(touching[:, i], partial(press, shape), contacts[:, i], sizes[:, geom])
            for i, (geom, shape) in enumerate(zip(layout.ids, layout.shapes, strict=True))
            if state.any(touching[:, i])
        ]
        forces = sum(maps[1:], maps[0])
        forces *= layout.gains[gains]
        forces += layout.noise[noise]
        state.put(forces, ~touched, 0.0)
        return forces.reshape(-1, *self.shape)

    def _wanted_soon(self, state: State) -> Array:
        """Whether the next reading may look back as far as this step."""
        return state.on_beat(self.period, ahead=self._delay_steps(state)[1])

    def _delay_steps(self, state: State) -> list[int]:
        return [round(end * state.task.noise / state.dt) for end in self.delay]

    def _delayed(self, state: State, contacts: Array, draw: Array) -> Array:
        xp, (least, most) = state.xp, self._delay_steps(state)
        if not most:
            return contacts
        past = state.memory((self, "past"), most + 1, *contacts.shape[1:])
        past[:] = xp.concatenate((contacts[:, None], past[:, :-1]), 1)
        steps = xp.asarray(least + draw * (most + 1 - least), dtype=xp.int64).clip(None, most)
        return past[xp.arange(state.num_worlds, device=steps.device), steps]

    def _press(self, xp: Any, basis: Array, shape: Shape, contact: Array, size: Array) -> Array:
        contact, size = (xp.asarray(rows, dtype=xp.float32) for rows in (contact, size))
        distances = shape(Grid(xp, contact[:, 3:].reshape(-1, 3, 3).mT, basis), size[..., None])
        return spread(xp, distances, contact[:, 0], contact[:, 1:3], self.stiffness, basis)

    def _look_up(self, state: State) -> _Layout | None:
        """None if there is nothing to feel, or if the scene has yet to be prepared."""
        model, physics = state.model, state.physics
        if not mounting.is_mounted(model, self.geom):
            state.edit_scene(self.add_to)
            state.edit_scene(mounting.name_geoms)
            return None
        mounting.check_face(model, self.geom, self.face)
        ids = mounting.touchable(model, self.geom, self.objects)
        objects = tuple(model.geom(geom).name for geom in ids)
        if not all(objects):
            state.edit_scene(mounting.name_geoms)
        if not (objects and all(objects)):
            return None
        site, single = model.site(mounting.face_site(self.geom)), state.xp.float32
        v, u = (np.indices(self.shape).T * 2 + 1 - self.shape).T.reshape(2, -1)
        u, v = u * site.size[0] / self.shape[1], v * site.size[1] / self.shape[0]
        random, scale = np.random.default_rng(0), state.task.noise
        noise = random.normal(0.0, self.noise * scale, (PATTERNS, u.size))
        gains = 1 + random.uniform(-1.0, 1.0, noise.shape) * min(self.gain_spread * scale, 1.0)
        tables = [np.ones_like(u), u, v, u * u, u * v, v * v], noise, gains
        return _Layout(
            PadContacts(model, self.geom, objects),
            ids,
            [mounting.shape_of(physics, geom) for geom in ids],
            *(physics.asarray(np.array(table), single) for table in tables),
        )
