"""PPO by a recipe of your own: `python -m examples.train_ppo`.

The G1 learns to step, and then to keep its hands low as well. Run it again to resume. This does
the same: `locomanip train G1Walk-v0 --recipe examples.train_ppo:RECIPE`.
"""

from pathlib import Path

import tyro

import locomanip
from locomanip import sensors
from locomanip.core import Array, State
from locomanip.learning import PPO, Stage

LEARNER = PPO().but(
    actor=(256, 128),
    critic=(256, 128),
    activation="swish",
    symmetry="tied",
    std=0.6,
    std_by_joint={"waist|shoulder|elbow|wrist": 0.25},
    worlds=256,
    gamma=0.98,
    lam=0.8,
    epochs=4,
    optimizer="soap",
    kl=0.04,
    entropy=0.005,
)


def hands_high(state: State) -> Array:
    """How far the hands are above the pelvis, in m."""
    hands = sensors.position(state, ("left_wrist_yaw_link", "right_wrist_yaw_link"), "pelvis")
    return hands[..., 2].clip(0.0, None).sum(-1)


# `striding` is one of the id's shaping terms, and every id can charge for a `failure`.
STEPPING = Stage(
    LEARNER,
    steps=3_000_000,
    changes={
        "rewards": {"linear_tracking": 5.0, "striding": 5.0, "action_rate": -0.01, "failure": -4.0},
        "commands": {"velocity": {"seconds": (2.0, 5.0)}},
    },
)
CALMING = STEPPING.then(
    2_000_000, {"rewards": {"striding": 2.0, "hands": (hands_high, -2.0)}}, anneal=0.3
)
RECIPE = (STEPPING, CALMING)


def main(steps: int | None = None, episodes: int = 100, out: Path = Path("runs/own_ppo")) -> None:
    """Train, and then score the policy under pushes too."""
    run = locomanip.train("G1Walk-v0", RECIPE, steps=steps, out=out, episodes=episodes)
    print(locomanip.evaluate("G1Walk-v0", run, protocol="disturbed", episodes=episodes))


if __name__ == "__main__":
    tyro.cli(main)
