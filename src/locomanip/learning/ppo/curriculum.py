"""When the task gets harder."""

from locomanip.learning.ppo.settings import Curriculum

CHECK_EVERY, GOOD_SHARE, RISE = 1000, 0.8, 0.05
"""FAME's rule: after so many steps, if the term earns this share of its weight, rise by this."""


def start_level(settings: Curriculum, level: float, done: int, budget: int) -> float:
    """The level for the next iteration."""
    jump = not settings.curriculum_term and done >= settings.curriculum_share * budget
    return 1.0 if jump else level


def earned_level(level: float, steps: range, earned: float, weight: float) -> float:
    """The level after each world has taken these steps, and the term has paid so much a second."""
    due = steps.stop // CHECK_EVERY > steps.start // CHECK_EVERY
    return min(level + RISE, 1.0) if due and earned > GOOD_SHARE * weight else level
