"""What the single and the vector env have in common, beyond Gymnasium's interface."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from locomanip.core.gym.specs import plain
from locomanip.core.gym.viewing import View, open_cameras, open_view
from locomanip.core.loop import Loop, snapshots
from locomanip.core.slots import Slots
from locomanip.core.task import Image, is_failure
from locomanip.physics import Array


class BaseEnv:
    """The extras that `env.unwrapped` offers."""

    metadata: dict[str, Any]
    render_mode: str | None
    _spec: EnvSpec | None = None
    _view: View | None = None

    def __init__(
        self,
        make_loop: Callable[[], Loop],
        command: Any,
        render_mode: str | None,
        render_size: tuple[int, int],
    ) -> None:
        if render_mode not in (None, *(modes := self.metadata["render_modes"])):
            raise ValueError(f"render_mode must be None or one of {modes}, not {render_mode!r}.")
        self.render_mode, self._render_size = render_mode, render_size
        self._make_loop = make_loop
        self._loop: Loop | None = make_loop()
        self._started = False
        self.set_command(command)
        self.metadata = self.metadata | {"render_fps": round(1 / self.loop.state.period)}

        task, observers, state = self.loop.task, self.loop.observers, self.loop.state
        self._cameras = open_cameras(task.images)
        self._failure_columns = {
            name: column
            for column, (name, term) in enumerate(task.terminations.items())
            if is_failure(name, term)
        }
        self._action_space = gym.spaces.Box(-1.0, 1.0, (state.action.shape[1],), np.float32)
        space = self._readings(_space_of)
        images = {name: _image_space(image) for name, image in task.images.items()}
        self._observation_space = (
            gym.spaces.Dict(space | images) if isinstance(space, dict) else space
        )
        action = task.action
        self.layout = {group: observer.layout for group, observer in observers.items()}
        """`layout[group][term]` is a slice, for the groups `actor`, `critic` and `action`."""
        self.layout["action"] = {action.name: slice(0, state.action.shape[1])}
        self.slots: dict[str, dict[str, Slots]] = {
            **{group: observer.slots for group, observer in observers.items()},
            "action": {action.name: action.slots(state)},
        }
        """`slots[group][term].names` names each value in that slice."""

    @property
    def loop(self) -> Loop:
        """The step loop, with the `state` that terms see and the `task` they come from."""
        if self._loop is None:
            raise gym.error.ClosedEnvironmentError("This env is closed.")
        return self._loop

    @property
    def view(self) -> View:
        """The window, or the off-screen renderer, with its `camera`. It opens on first use."""
        self._view = self._view or open_view(self.loop, self.render_mode, self._render_size)
        return self._view

    @property
    def spec(self) -> EnvSpec | None:
        """What makes this env again. Its arguments are plain data where they can be."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and replace(spec, kwargs=plain(spec.kwargs))

    @property
    def state_space(self) -> gym.spaces.Box:
        """The space of one world's `state()`."""
        return _space_of(self.loop.observers["critic"].values)

    @property
    def failures(self) -> tuple[str, ...]:
        """The reason that each code of `info["failure"]` stands for. 0 is no failure."""
        return ("", *self._failure_columns, "diverged", "timeout")

    @property
    def curriculum(self) -> float:
        """The level that `set_curriculum` set."""
        return float(self.loop.state.curriculum[0])

    @property
    def diverged_count(self) -> int:
        """How many episodes have ended because their physics blew up."""
        return int(self.loop.diverged_count.sum())

    def set_curriculum(self, level: float) -> None:
        """Set the difficulty, from 0, the easiest, to 1, the task itself and the default."""
        if not 0 <= level <= 1:
            raise ValueError(f"The curriculum level must lie in [0, 1], not {level!r}.")
        self.loop.state.curriculum[:] = level

    def set_command(self, command: Any) -> None:
        """Hold the command from the next observation on. None goes back to random commands."""
        self.loop.commands.hold(command)

    def mirror(self, group: str) -> tuple[np.ndarray, np.ndarray]:
        """The order and signs for which `x[..., order] * signs` swaps left and right."""
        order: list[int] = []
        signs: list[float] = []
        symmetry = self.loop.state.symmetry
        for name, slots in self.slots[group].items():
            own_order, own_signs = slots.mirror(f"The {group} term {name!r}", symmetry)
            order += [len(signs) + index for index in own_order]
            signs += own_signs
        return np.array(order), np.array(signs, np.float32)

    def snapshot(self) -> dict[str, Any]:
        """Everything needed to continue exactly, as NumPy arrays."""
        arrays = {name: self.loop.physics.numpy(array) for name, array in self._arrays().items()}
        return {
            "version": snapshots.VERSION,
            "started": self._started,
            "model": dict(self.loop.fingerprint),
            "arrays": arrays,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Go back to a `snapshot()` of this env, or of one made with the same arguments."""
        live, physics = self._arrays(), self.loop.physics
        saved = snapshots.fitting_arrays(snapshot, live, self.loop.fingerprint)
        for name, array in live.items():
            array[...] = physics.asarray(saved[name], array.dtype)
        physics.restored()
        self._forget_images()
        self._started = snapshot["started"]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loop": self.snapshot(), "_view": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _loop=state["_make_loop"]())
        self.restore(state["_loop"])

    def _arrays(self) -> dict[str, Array]:
        return self.loop.arrays()

    def _observation(self, take: Callable[[Array], Array]) -> Any:
        """The current observation, with `take` applied to each of its live arrays."""
        observation = self._readings(take)
        if self._cameras:
            for name, images in self._cameras.look(self.loop.state).items():
                observation[name] = take(images)
        return observation

    def _readings(self, take: Callable[[Array], Array]) -> Any:
        """All of that but the images."""
        actor, critic = self.loop.observers.values()
        own = {"critic": take(critic.values)} if self.loop.privileged else {}
        if not self.loop.task.keyed:
            return {"actor": take(actor.values)} | own if own else take(actor.values)
        return {
            key: take(actor.values[:, span].reshape(-1, *actor.shapes[actor.sources[key]]))
            for key, span in actor.layout.items()
        } | own

    def _step_limit(self, given: int | None) -> int | None:
        """The shorter of this and the task's own time limit, in steps."""
        seconds = self.loop.task.time_limit
        own = None if seconds is None else round(seconds / self.loop.state.period)
        return min(filter(None, (own, given)), default=None)

    def _out_of_time(self, limit: int | None) -> Array:
        return self.loop.state.steps >= (limit * self.loop.task.control_steps if limit else 2**62)

    def _outcome(self, truncated: Array) -> dict[str, Array]:
        """`is_success` and `failure`, if the task can succeed."""
        loop, xp = self.loop, self.loop.physics.xp
        if not loop.task.can_succeed:
            return {}
        ends = [loop.terminations[:, column] for column in self._failure_columns.values()]
        failed = 1 * xp.stack((*ends, loop.diverged, truncated & ~loop.state.terminated), -1)
        return {
            "is_success": loop.physics.copy(loop.state.succeeded),
            "failure": (failed.argmax(-1) + 1) * xp.amax(failed, -1),
        }

    def _check_options(self, options: Mapping[str, Any] | None, *valid: str) -> None:
        if unknown := set(options or ()) - set(valid):
            raise ValueError(
                f"reset() has no option {unknown.pop()!r}. It has: {', '.join(valid) or 'none'}."
            )

    def _require_reset(self) -> None:
        if not self._started:
            raise gym.error.ResetNeeded("Call reset() before the first step.")

    def _forget_images(self, mask: Array = True) -> None:
        if self._cameras:
            self._cameras.forget(mask)

    def _release(self) -> None:
        view, self._view = self._view, None
        loop, self._loop = self._loop, None
        for part in (view, self._cameras, loop):
            if part:
                part.close()


def _space_of(rows: Array) -> gym.spaces.Box:
    return gym.spaces.Box(-np.inf, np.inf, tuple(rows.shape[1:]), np.float32)


def _image_space(image: Image) -> gym.spaces.Box:
    return gym.spaces.Box(0, 255, (image.height, image.width, 3), np.uint8)
