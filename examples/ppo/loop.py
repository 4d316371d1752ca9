"""The outer loop of both trainers: iterate, log, and save now and then."""

from collections.abc import Callable

from examples.ppo.checkpoint import Progress
from locomanip.learning.log import Log
from locomanip.learning.ppo.settings import Run
from locomanip.policies import load_policy


def run_to_the_end(
    config: Run,
    progress: Progress,
    iterate: Callable[[], dict[str, float]],
    save: Callable[[], None],
    printed: tuple[str, ...],
) -> None:
    """`iterate` moves `progress` on, and returns the scalars to log."""
    if progress.steps < config.steps:
        log, saved_at = Log(config, progress, *printed), progress.seconds
        while progress.steps < config.steps:
            log.write(iterate())
            if progress.seconds - saved_at >= config.save_seconds:
                saved_at = progress.seconds
                save()
    if _exported_steps(config) != progress.steps:
        save()
    print(f"Trained for {progress.steps:,} steps: {config.policy_path}")


def _exported_steps(config: Run) -> int | None:
    """A kill or a full disk can leave the policy behind its checkpoint."""
    try:
        return load_policy(config.policy_path).metadata.get("training", {}).get("steps")
    except (OSError, ValueError):
        return None
