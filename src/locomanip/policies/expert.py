"""An id's scripted expert, as a policy."""

from typing import Any

import numpy as np

from locomanip.core.registry import entry_of, env_ids


class Expert:
    """The scripted policy that `env`'s id was registered with. It may read the true state."""

    def __init__(self, env: Any) -> None:
        env = env.unwrapped
        if not (make := entry_of(env.spec.id).expert):
            others = ", ".join(own for own in env_ids() if entry_of(own).expert)
            raise ValueError(f"{env.spec.id} has no expert. These do: {others}.")
        self.script = make(env)

    def __call__(self, observation: Any = None) -> np.ndarray:
        return self.script(observation)

    def reset(self, mask: np.ndarray | None = None) -> None:
        """Passed on to a script that keeps anything from step to step."""
        if hasattr(self.script, "reset"):
            self.script.reset(mask)
