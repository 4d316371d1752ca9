"""Rolling the actor out in the model, and what that costs."""

import copy
from collections.abc import Mapping
from functools import partial

import torch
from rsl_rl.models import MLPModel
from torch.nn import functional

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.model_based.dynamics import USUAL_LOG_ERROR, Dynamics
from locomanip.learning.model_based.settings import Costs, Imagining
from locomanip.maths import squared

READ = "place_on_seat", "seat_tilt", "torso_gravity", "linear_velocity", "command"
"""Terms of the critic that the costs read."""
SEATED_HEIGHT = 0.04
"""Of the sitting point over the seat's middle, up to which the robot rests on it, in m."""
ACTION_NOISE = 0.05
SAFE_RADIUS, LOST_RADIUS, LOST_TILT = 0.05, 0.13, 0.6
SAFE_TILTS = (0.2, 0.25)
"""The sines, of the pelvis and of the torso."""


class Imagination:
    """The actor reads its own part of the state, with the task's noise, as it does in the env."""

    def __init__(self, settings: Imagining, costs: Costs, env: RslRlVecEnv) -> None:
        self._settings, self._costs = settings, costs
        self._layout, self._limit = env.env.layout, 1 / env.action_scale
        self._noise = torch.zeros(env.get_observations()["actor"].shape[1])
        for name, term in env.env.loop.task.observations.items():
            self._noise[self._layout["actor"][name]] = term.noise

    def starts(self, states: torch.Tensor) -> torch.Tensor:
        """Those of these real states that are not lost yet, some with another's command."""
        terms = self.terms(states)
        upright = terms["torso_gravity"][:, :2].norm(dim=1) < LOST_TILT
        states = states[upright & (terms["place_on_seat"][:, :2].norm(dim=1) < LOST_RADIUS)]
        states = states[: self._settings.actor_batch]
        command = self.terms(states)["command"]
        new = torch.rand(len(states), 1) < self._settings.new_commands
        command.copy_(torch.where(new, command.roll(1, 0), command))
        return states

    def costs(
        self, actor: MLPModel, model: Dynamics, state: torch.Tensor, shortfalls: torch.Tensor
    ) -> dict[str, torch.Tensor]:
        """The mean of each weighted cost. `shortfalls` are the model's errors, to draw from."""
        settings, frozen = self._settings, copy.deepcopy(actor.mlp).requires_grad_(False)
        actions, rows = [self.terms(state)["last_action"] * self._limit], []
        for step in range(settings.imagined_steps):
            noise = (2 * torch.rand(len(state), len(self._noise)) - 1) * self._noise
            seen = actor.obs_normalizer(state[:, : len(self._noise)] + noise)
            action = (actor.mlp if step < settings.taught_steps else frozen)(seen).float()
            action.register_hook(partial(_without_outliers, settings.outlier))
            actions.append(action)
            action = action + ACTION_NOISE * torch.randn_like(action)
            action = action.clip(-self._limit, self._limit)
            change, *predicted = model(state, action)
            change = change + shortfalls[torch.randint(len(shortfalls), (len(state),))]
            state = model.advance(state, action, change)
            rows.append((state, *predicted))
            state = state.detach().lerp(state, settings.gamma)  # Discounts the gradient alone.
        states, rewards, log_errors = map(torch.stack, zip(*rows, strict=True))
        costs = self._state_costs(states) | self._action_costs(torch.stack(actions))
        costs["other_rewards"] = -rewards.clip(-10, 5)
        costs["surprise"] = log_errors.clip(USUAL_LOG_ERROR - 3, USUAL_LOG_ERROR + 3).exp()
        weights = vars(self._costs) | {"tracking": 1.0, "leaning": 1.0, "saturation": 1.0}
        return {name: weights[name] * cost.mean() for name, cost in costs.items()}

    def terms(self, states: torch.Tensor) -> dict[str, torch.Tensor]:
        """A view of each of the state's terms."""
        return {name: states[..., span] for name, span in self._layout["critic"].items()}

    def _state_costs(self, states: torch.Tensor) -> dict[str, torch.Tensor]:
        terms = self.terms(states)
        off_centre, height = terms["place_on_seat"][..., :2], terms["place_on_seat"][..., 2]
        tracking = tracking_errors(terms) ** 2 * torch.tensor(self._costs.tracking)
        tilts = torch.stack([terms[name][..., :2] for name in ("gravity", "torso_gravity")], -2)
        leaning = (tilts.norm(dim=-1) - torch.tensor(SAFE_TILTS)).relu() ** 2
        return {
            "tracking": tracking.sum(-1),
            "leaning": (leaning * torch.tensor(self._costs.leaning)).sum(-1),
            "bounce": terms["linear_velocity"][..., 2] ** 2,
            "torso_tilt": squared(terms["torso_gravity"][..., :2]),
            "seat_tilt": squared(terms["seat_tilt"]),
            "off_centre": squared(off_centre),
            "near_edge": (off_centre.norm(dim=-1) - SAFE_RADIUS).relu() ** 2,
            "sliding": squared(off_centre - off_centre[0].detach()),
            "lift": functional.softplus(height - SEATED_HEIGHT, beta=1500),
        }

    def _action_costs(self, actions: torch.Tensor) -> dict[str, torch.Tensor]:
        return {
            "action_rate": squared(actions.diff(dim=0)),
            "action_acceleration": squared(actions.diff(n=2, dim=0)),
            "saturation": squared((actions.abs() - 0.95 * self._limit).relu()),
        }


def tracking_errors(terms: Mapping[str, torch.Tensor]) -> torch.Tensor:
    """In vx, vy and yaw rate."""
    velocity = torch.cat((terms["linear_velocity"][..., :2], terms["gyro"][..., 2:]), -1)
    return velocity - terms["command"]


def _without_outliers(limit: float, gradient: torch.Tensor) -> torch.Tensor:
    """One rollout that tumbles must not outweigh all the others."""
    sizes = gradient.norm(dim=1, keepdim=True)
    return gradient * (limit * sizes.median() / (sizes + 1e-12)).clip(None, 1)
