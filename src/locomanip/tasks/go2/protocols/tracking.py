"""The Go2's protocol: velocity and gripper tracking, the lean, and survival under pushes."""

from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import GRIPPER, VELOCITY, walking
from locomanip.commands.gripper import goal_errors
from locomanip.core import Array, State, Term
from locomanip.evaluation.conditions import is_push
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.tracking import squared_error, velocity_rmse
from locomanip.maths import length
from locomanip.robots import go2_d1
from locomanip.tasks.go2.arm_track import FEET, TROT

SECONDS = 10.0
UNFOLDING, REACHING = 2.0, 6.0
"""Seconds left unscored while the arm unfolds, and while it travels to a goal that is held."""
LOW_CORNERS = (0.55, -0.05, 0.17), (0.6, 0.05, 0.17)
"""Low goals are for a level gripper between these points, which no upright stance reaches."""


def gripper_errors(state: State) -> Array:
    """The gripper's distance from its goal, in m, and its angle to it, in degrees."""
    errors = goal_errors(state, go2_d1.GRIPPER)[:, 0].reshape(-1, 2, 3)
    return length(errors) * state.array((1.0, 180 / np.pi))


def in_step(state: State) -> Array:
    """The share of feet that touch the ground when the trot says so, and only then."""
    return (1.0 * (FEET.touching(state) == (TROT.stance(state) > 0.5))).mean(-1)[:, None]


def trunk_speed(state: State) -> Array:
    """In m/s."""
    return length(sensors.linear_velocity(state, go2_d1.ROBOT.base))[:, None]


def lasting(trial: Trial, seconds: float) -> dict[str, Any]:
    """The argument that gives episodes this length, at the trial's policy rate."""
    return {"max_episode_steps": round(seconds * trial.env_kwargs.get("policy_rate", 50))}


def whole_body(trial: Trial, episodes: int = 500) -> dict[str, Any]:
    """Four runs of `episodes` each, all on the task's own terrain, models and noise."""
    rest, whole = np.zeros((episodes, 3)), lasting(trial, SECONDS)
    calm: dict[str, Any] = {**whole, "events": trial.without(is_push)}
    low = np.random.default_rng(trial.seed).uniform(*LOW_CORNERS, (episodes, 3))
    on_the_move = {"gripper": gripper_errors, "trot": in_step}
    measures = {name: counted(term, _under_way) for name, term in on_the_move.items()}
    moving = trial.run(episodes, {"error": squared_error, **measures}, **calm)
    estimates = velocity_rmse(moving["error"])
    pushed = trial.run(episodes, {"error": squared_error}, **whole)
    estimates["survival"] = Estimate.of_share(pushed["survived"])
    estimates |= _gripper("", conditional(moving["gripper"]))
    estimates["trot"] = Estimate.of_mean(conditional(moving["trot"])[:, 0])

    at_rest: dict[str, Term] = {"gripper": gripper_errors, "speed": trunk_speed}
    for name, held, settle in ("_standing", {}, UNFOLDING), ("_low", {GRIPPER: low}, REACHING):
        commands = {VELOCITY: rest, **held}
        means = trial.run(episodes, at_rest, commands=commands, settle=settle, **calm)
        estimates |= _gripper(name, means["gripper"])
        estimates[f"trunk_speed{name}"] = Estimate.of_mean(means["speed"][:, 0])
    return {"episodes": episodes, "estimates": estimates}


def _gripper(suffix: str, errors: np.ndarray) -> dict[str, Estimate]:
    names = f"gripper_error{suffix}", f"gripper_angle{suffix}_deg"
    return {name: Estimate.of_mean(values) for name, values in zip(names, errors.T, strict=True)}


def _under_way(state: State) -> Array:
    return walking(state) & (state.steps > round(UNFOLDING / state.dt))


def counted(term: Term, condition: Term) -> Term:
    """Whether a step counts, and then the term's values if it does."""

    def measure(state: State) -> Array:
        counts = 1.0 * condition(state)[:, None]
        return state.xp.hstack((counts, counts * term(state)))

    return measure


def conditional(means: np.ndarray) -> np.ndarray:
    """Each episode's mean over the steps that count. With none in any episode, one row of NaN."""
    scored = means[means[:, 0] > 1e-6]
    return scored[:, 1:] / scored[:, :1] if len(scored) else np.full_like(means[:1, 1:], np.nan)
