"""FAME's networks (arXiv 2603.08961): a context encoder and a state estimator feed the policy."""

from typing import Any

import torch
from rsl_rl.models import MLPModel
from rsl_rl.modules import MLP
from tensordict import TensorDict

from locomanip.core import VECTOR
from locomanip.learning.networks.estimating import EstimatingActor
from locomanip.learning.networks.tying import Mirror, Tie, joined, part_of, reversal
from locomanip.learning.ppo.settings import Networks

LATENT, CODE = 8, 32
FORCE_SCALE = 0.1
"""Brings newtons near the size of the other inputs."""
CONTEXT = ("upper_pos", "hand_force")


class Layout:
    """Where the frames and the contexts lie in an env's observations."""

    def __init__(self, env: Any) -> None:
        actor, critic = env.layout["actor"], env.layout["critic"]
        if not (set(CONTEXT) <= set(actor) and {*CONTEXT, "linear_velocity"} <= set(critic)):
            raise ValueError(f"{env.spec.id} has no hand forces to encode. Take the variant mlp.")
        self.history = env.loop.task.history[0].frames
        self.context = slice(critic["upper_pos"].start, critic["hand_force"].stop)
        """In the critic's observation, which starts with one frame."""
        self.velocity: slice = critic["linear_velocity"]
        self.frame: int = self.context.start
        """The size of a frame."""
        self.angles: int = critic["upper_pos"].stop - self.frame
        """How many values of a context are angles. The rest are forces."""
        self.frames = slice(0, self.history * self.frame)
        """In the actor's observation, where the contexts follow them."""


class Encoder(torch.nn.Module):
    """From a context to what the policy gets of it. The variants differ in this alone."""

    scale: torch.Tensor

    def __init__(self, networks: Networks, layout: Layout) -> None:
        super().__init__()
        size = layout.context.stop - layout.context.start
        self.columns = {
            "fame": slice(0, size),
            "fame-pose": slice(0, layout.angles),
            "raw-force": slice(layout.angles, size),
        }[networks.variant]
        scale = torch.where(torch.arange(size) < layout.angles, 1.0, FORCE_SCALE)[self.columns]
        self.register_buffer("scale", scale)
        self.size, self.mlp = len(scale), torch.nn.Sequential()
        if networks.variant != "raw-force":
            self.size, self.mlp = (
                LATENT,
                MLP(len(scale), LATENT, networks.encoder, networks.activation),
            )

    def forward(self, context: torch.Tensor) -> torch.Tensor:
        return self.mlp(context[..., self.columns] * self.scale)

    def mirrors(self, context: Mirror) -> tuple[Mirror, Mirror]:
        """How its network's input and its output mirror."""
        inputs = part_of(context, self.columns)
        return inputs, reversal(LATENT, inputs[1].device) if len(self.mlp) else inputs


class Estimator(torch.nn.Module):
    """From the frames to the base's velocity and a code of unit length."""

    def __init__(self, networks: Networks, layout: Layout) -> None:
        super().__init__()
        self.mlp = MLP(layout.frames.stop, 3 + CODE, networks.estimator, networks.activation)

    def forward(self, frames: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        velocity, code = self.mlp(frames).split((3, CODE), -1)
        return velocity, torch.nn.functional.normalize(code, dim=-1)


class ContextActor(EstimatingActor):
    """Acts on the newest frame, a latent of each context, and the estimator's results."""

    def __init__(self, networks: Networks, layout: Layout, *args: Any, **kwargs: Any) -> None:
        encoder = Encoder(networks, layout)
        self.layout = layout
        self._inputs = layout.frame + layout.history * encoder.size + 3 + CODE
        super().__init__(*args, **kwargs)
        self.encoder, self.estimator = encoder, Estimator(networks, layout)

    def get_latent(self, obs: TensorDict, *_: Any) -> torch.Tensor:
        layout, frames = self.layout, self.frames(obs["actor"])
        contexts = obs["actor"][:, layout.frames.stop :].unflatten(1, (layout.history, -1))
        with torch.no_grad():  # No policy gradient reaches the estimator.
            estimates = self.estimator(frames)
        latents = self.encoder(contexts).flatten(1)
        return torch.cat((frames[:, -layout.frame :], latents, *estimates), -1)

    def frames(self, observation: torch.Tensor) -> torch.Tensor:
        """The frames, normalised."""
        return self.obs_normalizer(observation)[:, self.layout.frames]

    def ties(self, inputs: Mirror, outputs: Mirror) -> list[Tie]:
        """Each network, with how its input and its output mirror."""
        layout, device = self.layout, inputs[1].device
        frames, frame = part_of(inputs, layout.frames), part_of(inputs, slice(0, layout.frame))
        size = layout.context.stop - layout.context.start
        context, latent = self.encoder.mirrors(part_of(inputs, slice(-size, None)))
        velocity = torch.arange(3, device=device), torch.tensor(VECTOR.signs, device=device)
        estimates = joined(velocity, reversal(CODE, device))
        return [
            (self.mlp, joined(frame, *[latent] * layout.history, estimates), outputs),
            (self.encoder.mlp, context, latent),
            (self.estimator.mlp, frames, estimates),
        ]

    def _get_latent_dim(self) -> int:
        return self._inputs


class ContextCritic(MLPModel):
    """Sees the actor's latent in place of the context. Its loss does not move the encoder."""

    def __init__(self, actor: ContextActor, *args: Any, **kwargs: Any) -> None:
        self._actor = [actor]  # In a list, so that its weights do not count as the critic's.
        super().__init__(*args, **kwargs)

    def get_latent(self, obs: TensorDict, *_: Any) -> torch.Tensor:
        actor, values = self._actor[0], super().get_latent(obs).clip(-5.0, 5.0)
        context = actor.layout.context
        with torch.no_grad():
            latent = actor.encoder(obs["critic"][:, context])
        return torch.cat((values[:, : context.start], values[:, context.stop :], latent), -1)

    def ties(self, inputs: Mirror, outputs: Mirror) -> list[Tie]:
        """Its network, with how its input and its output mirror."""
        actor = self._actor[0]
        context = actor.layout.context
        others = (part_of(inputs, s) for s in (slice(0, context.start), slice(context.stop, None)))
        _, latent = actor.encoder.mirrors(part_of(inputs, context))
        return [(self.mlp, joined(*others, latent), outputs)]

    def _get_latent_dim(self) -> int:
        actor = self._actor[0]
        context = actor.layout.context
        return self.obs_dim - (context.stop - context.start) + actor.encoder.size
