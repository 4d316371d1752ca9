"""A task is data: a scene, and named terms that act, command, observe, reward and end."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mujoco

from locomanip.core.frozen import freeze_fields, frozen
from locomanip.core.hooks import HasIsFailure
from locomanip.core.state import State
from locomanip.core.terms import Action, Command, Event, Term
from locomanip.physics import Array

SUCCESS = "success"
"""The name of the termination that is no failure. With it, steps report `is_success`."""


def is_failure(name: str, termination: Term) -> bool:
    """Whether the termination that a task holds under this name counts as a failure."""
    return name != SUCCESS and (not isinstance(termination, HasIsFailure) or termination.is_failure)


class Reward(NamedTuple):
    """Adds `weight * term(state) * state.period` to the reward."""

    term: Term
    weight: float


class Observation(NamedTuple):
    """Observes `(term(state) + uniform(-noise, noise)) * scale`."""

    term: Term
    scale: float = 1.0
    noise: float = 0.0


class History(NamedTuple):
    """The actor observes these neighbouring terms together as `frames` frames, oldest first.

    A frame keeps the noise that it was observed with. An episode's first frame fills them all.
    """

    terms: tuple[str, ...]
    frames: int


class Panel(NamedTuple):
    """Shows `term(state)`, of shape (worlds, rows, columns), as a heat map with row 0 lowest."""

    term: Term
    full_scale: float
    unit: str = ""
    """Of the sum that the title gives."""


class Marker(NamedTuple):
    """Shows the point `term(state)`, in world coordinates, as a ball."""

    term: Term
    radius: float = 0.02


class Image(NamedTuple):
    """Observes what a camera of the scene sees, as (height, width, 3) bytes."""

    camera: str
    width: int
    height: int


class Viewpoint(NamedTuple):
    """Where a viewer's camera starts. It follows the base over the ground, and does not turn."""

    azimuth: float
    """The way that it looks, in degrees from the world's x axis towards its y axis."""
    elevation: float
    """In degrees. Below zero it looks down."""
    distance: float
    """From its target, in m."""
    target: tuple[float, float, float]
    """From the floor under the base, in m and world axes."""


class Controller(NamedTuple):
    """A policy inside the env. It acts in every control step, on the commands that actions set."""

    observations: Mapping[str, Observation]
    history: tuple[History, ...]
    act: Callable[[State, Array], None]
    """From its observations, of shape (worlds, size), to MuJoCo's controls."""
    steps: int
    """Control steps in one step of the env."""


@dataclass(frozen=True, kw_only=True)
class Task:
    """Everything that defines an environment, for any backend and any number of worlds.

    It keeps read-only copies of the mappings that it is given.
    """

    scene: Callable[[], mujoco.MjSpec]
    """Builds the model. Its `qpos0` is where episodes start, but for the joints in `pose`
    and those that equalities tie to them."""
    substeps: int
    """Physics steps in one control step."""
    root: str
    """The robot's base body."""
    pose: Mapping[str, float]
    """The robot's joints, in the order of its SDK, with their default angles."""
    action: Action
    observations: Mapping[str, Observation]
    """What a policy gets. Only a critic may see the next."""
    critic_observations: Mapping[str, Observation]
    rewards: Mapping[str, Reward]
    commands: Mapping[str, Command] = field(default_factory=dict)
    terminations: Mapping[str, Term] = field(default_factory=dict)
    events: Mapping[str, Event] = field(default_factory=dict)
    randomization: Mapping[str, Event] = field(default_factory=dict)
    """The events that `randomize=False` leaves out. They run after those in `events`."""
    history: tuple[History, ...] = ()
    keyed: bool = False
    """Whether the actor's observation is a dict with a key per term, rather than one row."""
    images: Mapping[str, Image] = field(default_factory=dict)
    """More keys of that dict."""
    controller: Controller | None = None
    time_limit: float | None = None
    """In s, where running out of time is part of the task. It holds at any rate of actions."""
    displays: Mapping[str, Panel | Marker] = field(default_factory=dict)
    """What rendering adds. An env that does not render never computes them."""
    viewpoint: Viewpoint | None = None
    """By default, that of the model's own free camera."""
    noise: float = 1.0
    """The env's `noise=`, for sensors that make their own."""
    refinement: float = 1.0
    """The physics steps that `edit_spec=` has put in place of each of the task's own."""
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Fixed commands that `command=` knows by name."""
    options: Mapping[str, Callable[[Task, Any], Task]] = field(default_factory=dict)
    """The task's own arguments of `gym.make`. Each makes a variant from the user's value."""
    policies_of: str | None = None
    """The id whose policies run here unchanged."""
    origin: str | None = field(default=None, compare=False)
    """The id that `task_of` gave it for. A variant inherits that id's protocols and expert."""
    max_contacts: int = 48
    """Room on MuJoCo Warp for contacts, averaged over the worlds."""
    max_constraints: int = 256
    """Room on MuJoCo Warp for constraint rows in any one world."""

    def __post_init__(self) -> None:
        freeze_fields(self)
        if own := self.controller:
            own = own._replace(observations=frozen(own.observations))
            object.__setattr__(self, "controller", own)

    @property
    def can_succeed(self) -> bool:
        """Whether it has the termination `success`."""
        return SUCCESS in self.terminations

    @property
    def control_steps(self) -> int:
        """Control steps in one step of the env."""
        return self.controller.steps if self.controller else 1
