"""The outer loop of both trainers: iterate, log, and save now and then."""

from collections.abc import Callable

from examples.ppo.checkpoint import Progress
from examples.ppo.config import Run
from examples.ppo.log import Log


def run_to_the_end(
    config: Run,
    progress: Progress,
    iterate: Callable[[], dict[str, float]],
    save: Callable[[], None],
    printed: tuple[str, ...],
) -> None:
    """`iterate` moves `progress` on, and returns the scalars to log."""
    with Log(config, progress, *printed) as log:
        saved_at = progress.seconds
        while progress.steps < config.steps:
            log.write(iterate())
            if progress.seconds - saved_at >= config.save_seconds:
                saved_at = progress.seconds
                save()
    save()
    print(f"Trained for {progress.steps:,} steps: {config.policy_path}")
