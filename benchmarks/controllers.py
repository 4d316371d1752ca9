"""Stage 2's tracking with its reflex, without it, and under the policy of stage 1.

Usage: `python benchmarks/controllers.py`.
"""

import numpy as np

import locomanip
from locomanip.core.tables import markdown_table
from locomanip.tasks.touch.controller import STAGE_1_SIZE

ENV_ID, LEGS = "Go2TactileTrack-v0", 12
METRICS = ("touch_error", "touch_area", "gripper_error")


def main(episodes: int = 100) -> None:
    """All three meet the same worlds."""
    first, second = map(locomanip.load_policy, ("Go2ArmTrack-v0", ENV_ID))

    def no_nudges(legs: np.ndarray) -> np.ndarray:
        return np.pad(legs[:, :LEGS], ((0, 0), (0, 7)))

    policies = {
        "stage 1": lambda rows: no_nudges(first(rows[:, :STAGE_1_SIZE])),
        "stage 2, position only": lambda rows: no_nudges(second(rows)),
        "stage 2": second,
    }
    rows = []
    for name, policy in policies.items():
        estimates = locomanip.evaluate(ENV_ID, policy, episodes=episodes).estimates
        cells = {key: "{:.4f} ({:.4f} to {:.4f})".format(*estimates[key]) for key in METRICS}
        rows.append({"controller": name, **cells})
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
