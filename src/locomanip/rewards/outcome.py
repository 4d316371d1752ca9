"""How an episode ends."""

from locomanip.core import SUCCESS, Array, State


def alive(state: State) -> Array:
    """1, except on the step that fails."""
    return ~state.terminated


def failure(state: State) -> Array:
    """1 / dt on the step that fails, so that its weight is paid once, in full."""
    return state.failed / state.period


def success(state: State) -> Array:
    """1 / dt on the step that succeeds, so that its weight is paid once, in full."""
    if SUCCESS not in state.task.terminations:
        raise ValueError(
            f"{state.term} pays for the termination {SUCCESS!r}, which this task lacks. "
            "Keep that termination, or drop the reward too."
        )
    return state.succeeded / state.period
