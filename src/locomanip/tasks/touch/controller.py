"""The whole-body controller inside the tasks: ours, which is frozen, or the user's own."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from locomanip.core import Array, Controller, State
from locomanip.robots import go2_d1
from locomanip.tasks.go2 import arm_track as stage_1
from locomanip.tasks.touch.levels import whole_body

WEIGHTS = Path(__file__).with_name("controller.npz")
"""Part of the six tasks' dynamics: a change to it raises their versions."""
STEPS = 5
STAGE_1_SIZE = 781
_ACTION = whole_body.LegsAndNudges()


@dataclass(frozen=True)
class Frozen:
    """The network of `Go2TactileTrack-v0`, as array code for either backend."""

    touch: bool = True
    """Without, it never nudges the gripper."""

    def __call__(self, state: State, observation: Array) -> None:
        _ACTION.apply(state, self.actions(state, observation))

    def actions(self, state: State, observation: Array) -> Array:
        """(worlds, 19)."""
        xp, weights = state.xp, state.constant(WEIGHTS, lambda: _load(state))
        frames = observation[:, :STAGE_1_SIZE].reshape(state.num_worlds, stage_1.FRAMES, -1)
        pools = (weights["pooling"] @ ((frames - weights["mean"]) * weights["scale"])).reshape(
            len(frames), -1
        )
        estimates = _mlp(xp, weights, "estimator", pools)
        legs = _mlp(xp, weights, "legs", xp.hstack((pools, estimates)))
        feeling = observation[:, STAGE_1_SIZE:] * weights["feeling_scale"]
        gains = _mlp(xp, weights, "gains", feeling).reshape(len(frames), -1, 4)
        nudges = (gains * xp.tanh(feeling[:, None, -4:])).sum(-1) * self.touch
        return xp.hstack((legs, nudges)).clip(-1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Own:
    """A policy from NumPy observations of stage 2 to its 19 actions, or to the legs' 12.

    If it has `reset(mask)`, that is called just before each episode's first observation.
    """

    policy: Callable[[np.ndarray], Any]
    eager = True

    def __call__(self, state: State, observation: Array) -> None:
        rows, legs = state.physics.numpy(observation), len(go2_d1.LEGS)
        env_id = getattr(self.policy, "metadata", {}).get("env_id", "Go2TactileTrack-v0")
        if env_id == "Go2ArmTrack-v0":
            rows = rows[:, :STAGE_1_SIZE]
        elif env_id != "Go2TactileTrack-v0":
            raise ValueError(
                f"The controller is a policy for {env_id}, not for a stage of the Go2."
            )
        reset = getattr(self.policy, "reset", None)
        if reset and (starts := state.physics.numpy(state.steps) == 0).any():
            reset(starts)
        action = np.asarray(self.policy(rows), np.float64)
        if action.shape not in ((len(rows), legs), (len(rows), whole_body.SIZE)):
            raise ValueError(
                f"The controller must return {whole_body.SIZE} actions for each world, or the "
                f"legs' {legs}, not an array of shape {action.shape}."
            )
        if np.isnan(action).any():
            raise ValueError("The controller's action holds NaN.")
        action = np.pad(action.clip(-1, 1), ((0, 0), (0, whole_body.SIZE - action.shape[1])))
        _ACTION.apply(state, state.physics.asarray(action))


def controller(choice: object = "tactile") -> Controller:
    """`"tactile"`, `"position"`, a callable, or the id or ONNX file of a stage's policy."""
    act: Callable[[State, Array], None]
    if choice in ("tactile", "position"):
        act = Frozen(touch=choice == "tactile")
    elif isinstance(choice, PathLike) or str(choice).endswith((".onnx", "-v0")):
        from locomanip.policies import load_policy  # noqa: PLC0415  It imports onnxruntime.

        act = Own(load_policy(choice))  # type: ignore[arg-type]
    elif callable(choice):
        act = Own(choice)
    else:
        raise ValueError(
            f"controller must be 'tactile', 'position', a callable or an ONNX file, not {choice!r}."
        )
    pad = whole_body.SAMPLED_PADS[0] if isinstance(act, Frozen) else stage_1.LEFT_PAD
    return Controller(whole_body.senses(pad), stage_1.TASK.history, act, STEPS)


def _load(state: State) -> dict[str, Array]:
    with np.load(WEIGHTS) as file:
        return {name: state.physics.asarray(file[name], state.xp.float32) for name in file}


def _mlp(xp: Any, weights: dict[str, Array], name: str, rows: Array) -> Array:
    """Three layers with swish.

    NumPy takes the worlds in fours. Then a world's rounding does not depend on the batch, and the
    products are too small for BLAS to start threads beside those of the physics.
    """
    padding = [rows[:1]] * (-len(rows) % 4)
    values = xp.concatenate((rows, *padding)).reshape(-1, 4, rows.shape[1])
    for layer in range(3):
        if layer:
            half = values / 2
            values = half + half * xp.tanh(half)
        values = values @ weights[f"{name}_weight_{layer}"] + weights[f"{name}_bias_{layer}"]
    return values.reshape(-1, values.shape[2])[: len(rows)]
