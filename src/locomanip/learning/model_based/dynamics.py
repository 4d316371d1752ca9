"""A network that predicts a step: the state's change, the reward, and its own error."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.model_based.replay import Steps
from locomanip.learning.model_based.settings import Model

EMPHASIS = {"gyro": 3.0, "linear_velocity": 6.0, "place_on_seat": 5.0}
"""On the terms that the costs read. The arms are easy, and count for `ARM_EMPHASIS`."""
ARM_EMPHASIS = 0.3
USUAL_REWARD, USUAL_LOG_ERROR = 3.4, -3.0
MIN_DEVIATION, MAX_DEVIATIONS = 0.005, 12.0
MAX_GAP = 0.005
"""In rad. Half precision rounds a joint's angle by less."""


class Prediction(NamedTuple):
    """For each row."""

    change: torch.Tensor
    """Of the state, in units of its usual change."""
    reward: torch.Tensor
    log_error: torch.Tensor


class Gated(nn.Module):
    """A residual block that multiplies its features, as contact does with forces."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.value, self.gate, self.out = (nn.Linear(width, width) for _ in range(3))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        gated = functional.silu(self.value(features)) * (self.gate(features) + 0.5).tanh()
        return features + self.out(gated)


class Dynamics(nn.Module):
    """It is not shown the last action or the command, which do not move the robot."""

    def __init__(self, settings: Model, env: RslRlVecEnv) -> None:
        super().__init__()
        self._layout, self._action_scale = env.env.layout["critic"], env.action_scale
        self._emphasis = _emphasis(env)
        self._physical = self._emphasis > 0
        size, width = len(self._emphasis), settings.width
        self.mean, self.deviation = nn.Buffer(torch.zeros(size)), nn.Buffer(torch.ones(size))
        self.usual_change = nn.Buffer(torch.ones(size))
        blocks = (Gated(width) for _ in range(settings.blocks))
        self.deep = nn.Sequential(nn.Linear(size, width), *blocks, nn.Linear(width, size + 2))
        self.direct = nn.Linear(size, size + 2)

    def calibrate(self, steps: Steps) -> None:
        """Take the scales of the state and of its change from these steps."""
        self.mean.copy_(steps.state.mean((0, 1)))
        self.deviation.copy_(steps.state.std((0, 1)).clip(MIN_DEVIATION))
        self.usual_change.copy_(steps.change.std((0, 1)) * self._physical)

    def forward(self, state: torch.Tensor, action: torch.Tensor) -> Prediction:
        inputs = (self._acting(state, action) - self.mean) / self.deviation
        command = self._layout["command"]  # Some rewards depend on whether it asks to move.
        inputs[:, command] = state[:, command].abs().sum(1, keepdim=True) > 0.05
        inputs = inputs.to(self.direct.weight.dtype)
        outputs = (self.deep(inputs) + self.direct(inputs)).float()
        change, reward, error = outputs.split((len(self.mean), 1, 1), 1)
        return Prediction(change, USUAL_REWARD + reward / 2, USUAL_LOG_ERROR + error)

    def advance(
        self, state: torch.Tensor, action: torch.Tensor, change: torch.Tensor
    ) -> torch.Tensor:
        """The next state, kept within reach of what the model has seen."""
        reach = MAX_DEVIATIONS * self.deviation
        moved = torch.addcmul(self._acting(state, action), change, self.usual_change)
        return moved.clamp(self.mean - reach, self.mean + reach)

    def loss(self, steps: Steps) -> tuple[torch.Tensor, torch.Tensor]:
        """Of rolling out these windows' actions, and what each prediction fell short by.

        A bias that one step hides adds up over several, and the actor would feed on it.
        """
        state, rows = steps.state[0], []
        for action in steps.action:
            predicted = self(state, action)
            state = self.advance(state, action, predicted.change)
            rows.append(predicted)
        change, reward, log_error = map(torch.stack, zip(*rows, strict=True))
        actual = steps.change / self.usual_change.clip(1e-9)
        shortfall = (actual - change).cumsum(0) * (self.usual_change > 0)
        errors = functional.huber_loss(shortfall, torch.zeros_like(shortfall), "none", delta=0.5)
        error = (errors * self._emphasis).sum(-1, keepdim=True) * 4 / 3
        losses = error + 0.3 * functional.huber_loss(reward, steps.reward, "none")
        surprise = functional.mse_loss(log_error[0], (error[0].detach() + 0.01).log())
        return (losses * self._unbroken(steps)).mean() + 0.05 * surprise, shortfall.detach()

    def _unbroken(self, steps: Steps) -> torch.Tensor:
        """1 until a step does not start where the last one ended, as after a reset."""
        joints = self._layout["joint_pos"]
        angles, turns = steps.state[..., joints], steps.change[..., joints]
        gaps = (angles.diff(dim=0) - turns[:-1]).abs().amax(-1, keepdim=True)
        return functional.pad(gaps < MAX_GAP, (0, 0, 0, 0, 1, 0), value=True).cumprod(0)

    def _acting(self, state: torch.Tensor, action: torch.Tensor) -> torch.Tensor:
        """The state with this action as its last one."""
        last = self._layout["last_action"]
        parts = state[:, : last.start], action * self._action_scale, state[:, last.stop :]
        return torch.cat(parts, 1)


def _emphasis(env: RslRlVecEnv) -> torch.Tensor:
    """The weight of each of the state's values in the loss. They add up to 1."""
    terms, weights = EMPHASIS | {"last_action": 0.0, "command": 0.0}, []
    for term, slots in env.env.slots["critic"].items():
        for name in slots.names:
            arm = any(part in name for part in ("shoulder", "elbow", "wrist"))
            weights.append(terms.get(term, ARM_EMPHASIS if arm else 1.0))
    return torch.tensor(weights) / sum(weights)
