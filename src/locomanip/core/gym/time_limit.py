"""Keeping the `TimeLimit` that `gym.make` adds in step with the env inside it.

That wrapper keeps a count of its own, which a restore would leave behind, and Gymnasium tells an
env neither of the wrapper nor of its limit. But it is on the call stack of every step.
"""

import sys

from gymnasium import Wrapper
from gymnasium.utils.passive_env_checker import env_step_passive_checker
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

_STEPS = PassiveEnvChecker.step, env_step_passive_checker, OrderEnforcing.step, Wrapper.step
_BETWEEN = {step.__code__ for step in (*_STEPS, TimeLimit.step)}
"""Any other wrapper might repeat steps, and so make a limit around it count something else."""


def enclosing_limit(steps_before: int) -> int | None:
    """Called by an env's `step`: sets the count of the wrapper that called it, gives its limit."""
    frame, limits = sys._getframe(1).f_back, []
    while frame and frame.f_code in _BETWEEN:
        if frame.f_code is TimeLimit.step.__code__:
            wrapper = frame.f_locals["self"]
            wrapper._elapsed_steps = steps_before
            limits.append(wrapper._max_episode_steps)
        frame = frame.f_back
    return min(limits, default=None)
