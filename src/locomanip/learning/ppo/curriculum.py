"""When the task gets harder."""

from examples.ppo.checkpoint import Progress
from locomanip.core import Task
from locomanip.learning.ppo.settings import Config

CHECK_EVERY, GOOD_SHARE, RISE = 1000, 0.8, 0.05
"""FAME's rule: after so many steps, if the term earns this share of its weight, rise by this."""


def start_level(config: Config, progress: Progress) -> float:
    """The level for the next iteration. At 1 it stays, even if a run is resumed with more steps."""
    jump = not config.curriculum_term and progress.steps >= config.curriculum_share * config.steps
    return 1.0 if jump or not config.curriculum else progress.curriculum


def earned_level(config: Config, progress: Progress, task: Task, scalars: dict) -> float:
    """The level after an iteration that logged these reward terms."""
    name, before = config.curriculum_term, (progress.iteration - 1) * config.horizon
    due = (before + config.horizon) // CHECK_EVERY > before // CHECK_EVERY
    if name and due and scalars[f"reward/{name}"] > GOOD_SHARE * task.rewards[name].weight:
        return min(progress.curriculum + RISE, 1.0)
    return progress.curriculum
