"""Registering the ids of one folder."""

from importlib.resources import files

from locomanip.core.registry import register


class Family:
    """Names each part from within the folder, so that nothing loads before it is used."""

    def __init__(self, package: str) -> None:
        self._package = package

    def add(self, env_id: str, task: str, *, steps: int | None = None, **parts: str) -> None:
        """`parts` are arguments of `register`. Each names a constant in the module so called."""
        register(
            env_id,
            f"{self._package}.{task}",
            max_episode_steps=steps,
            reference=str(files(self._package) / "reference"),
            **{part: f"{self._package}.{part}:{name}" for part, name in parts.items()},
        )
