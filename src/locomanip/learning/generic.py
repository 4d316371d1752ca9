"""The recipes that know no robot, and which ones an id has."""

from contextlib import closing
from typing import Any

import gymnasium as gym

from locomanip.core.registry import entry_of, spec_of
from locomanip.learning.diffusion.settings import Diffusion
from locomanip.learning.ppo.settings import PPO
from locomanip.learning.recipe import Recipe, Stage
from locomanip.learning.sac.settings import SAC

SMALL_PPO = PPO().but(
    actor=(256, 128),
    critic=(256, 128),
    activation="swish",
    symmetry="tied",
    std=0.5,
    worlds=256,
    gamma=0.98,
    lam=0.85,
    epochs=4,
    optimizer="soap",
    kl=0.03,
    clip_value=False,
    entropy=0.004,
)
"""Small networks, and settings that make each step count."""

SHAPED: dict[str, Any] = {
    "action_scale": 1.0,
    "smoothness": 0.03,
    "centring": 0.005,
    "curriculum_share": 0.0,
}
"""Changes to those for a task whose action ranges and rewards were chosen for learning."""

SHAPED_SAC = (Stage(SAC().but(action_scale=1.0), 3_000_000),)
"""SAC cannot act beyond its `action_scale`, and a shaped task needs its whole range."""

SMALL_PLANNER = Diffusion().but(
    encoder="small",
    images=1,
    augment=False,
    hidden=(256, 256, 128),
    sketch=True,
    channels=(24, 48),
    blocks=1,
    kernel=3,
    embedding=16,
    prediction="sample",
    robust=True,
    ddim_steps=4,
    perturbation=0.0,
    batch=256,
    optimizer="soap",
    learning_rate=3e-3,
    warmup=50,
)
"""It learns in minutes on one core."""


def recipes_of(env_id: str) -> dict[str, Recipe]:
    """By name. Every id has `quick` and `sac`."""
    entry, mirrors = entry_of(env_id), _can_mirror(env_id)
    ppo = SMALL_PPO.but(symmetry="tied" if mirrors else "none", anneal=0.3)
    recipes: dict[str, Recipe] = {"quick": (Stage(ppo, 3_000_000),)}
    if entry.expert and "controller" in entry.task.options:
        recipes = {
            "quick": (Stage(SMALL_PLANNER, 2000),),
            "paper": (Stage(Diffusion(), 100_000),),
            "ppo": recipes["quick"],
        }
    return recipes | {"sac": (Stage(SAC(mirror=mirrors), 3_000_000),)} | dict(entry.recipes)


def _can_mirror(env_id: str) -> bool:
    env: Any = gym.make(spec_of(env_id), privileged=True).unwrapped
    with closing(env):
        try:
            return all(env.mirror(group) for group in env.layout)
        except ValueError:
            return False
