"""`locomanip record`."""

from locomanip.cli.score import named_policy
from locomanip.core.extras import require


def record(
    env_id: str,
    /,
    *,
    policy: str | None = None,
    episodes: int = 100,
    camera: bool = False,
    dataset: str | None = None,
    seed: int = 0,
    num_threads: int | None = None,
) -> None:
    """Record a policy's episodes as a Minari dataset. After a kill, run it again to go on.

    Args:
        env_id: The task.
        policy: An ONNX file or module:name. By default the task's expert, or else its reference.
        episodes: How many. Of a task that can succeed, only successes are kept.
        camera: Observe the wrist image in place of the fixtures' poses.
        dataset: Its Minari id; by default locomanip/ENV_ID/scripted-v0, or policy-v0.
        seed: Chooses the worlds.
        num_threads: CPU threads; all cores by default.
    """
    options = {"camera": True} if camera else {}
    made = require("locomanip.demonstrations", extra="diffusion").record(
        env_id,
        dataset,
        episodes=episodes,
        seed=seed,
        num_threads=num_threads,
        policy=policy and named_policy(policy),
        **options,
    )
    print(f"Recorded {made.total_episodes} episodes, {made.total_steps:,} steps, as {made.id}")
