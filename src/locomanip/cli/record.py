"""`locomanip record`."""

from locomanip.core.extras import require


def record(
    env_id: str,
    /,
    *,
    episodes: int = 100,
    camera: bool = False,
    dataset: str | None = None,
    seed: int = 0,
    num_threads: int | None = None,
) -> None:
    """Record a task's scripted expert as a Minari dataset. After a kill, run it again to go on.

    Args:
        env_id: A manipulation task.
        episodes: How many successes to keep.
        camera: Observe the wrist image in place of the fixtures' poses.
        dataset: Its Minari id; by default locomanip/ENV_ID/scripted-v0, or scripted-camera-v0.
        seed: Chooses the worlds.
        num_threads: CPU threads; all cores by default.
    """
    options = {"camera": True} if camera else {}
    made = require("locomanip.demonstrations", extra="diffusion").record(
        env_id, dataset, episodes=episodes, seed=seed, num_threads=num_threads, **options
    )
    print(f"Recorded {made.total_episodes} episodes, {made.total_steps:,} steps, as {made.id}")
