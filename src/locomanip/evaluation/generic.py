"""The protocols that know no robot, and which ones an id has."""

from locomanip.commands import VELOCITY
from locomanip.core import SUCCESS, Task
from locomanip.core.registry import TaskEntry, entry_of
from locomanip.evaluation.grid import command_grid
from locomanip.evaluation.protocol import Protocol
from locomanip.evaluation.rest import at_rest
from locomanip.evaluation.returns import returns
from locomanip.evaluation.robustness import sweeping
from locomanip.evaluation.success import success
from locomanip.evaluation.tracking import disturbed_commands, random_commands


def tracks_velocity(task: Task) -> bool:
    """Whether it has the velocity command."""
    return VELOCITY in task.commands


RETURNS = Protocol(returns, refuses=("rewards",))
SUCCEEDING = Protocol(success, lambda task: SUCCESS in task.terminations and bool(task.time_limit))
RANDOM = Protocol(random_commands, tracks_velocity, score="survival")
GRID = Protocol(command_grid, tracks_velocity, plotted=True)
REST = Protocol(at_rest, tracks_velocity)
DISTURBED = Protocol(disturbed_commands, tracks_velocity)
_OF_VELOCITY = {"random": RANDOM, "grid": GRID, "rest": REST, "disturbed": DISTURBED}


def protocols_of(env_id: str) -> dict[str, Protocol]:
    """By name, with the default first. Every id has `returns` and `robustness`."""
    protocols = _particular(entry_of(env_id))
    protocols.setdefault("returns", RETURNS)
    protocols.setdefault("robustness", sweeping(next(iter(protocols.values()))))
    return protocols


def _particular(entry: TaskEntry) -> dict[str, Protocol]:
    if entry.protocols:
        return dict(entry.protocols)

    def fitting(protocols: dict[str, Protocol]) -> dict[str, Protocol]:
        return {n: own._replace(paper={}) for n, own in protocols.items() if own.fits(entry.task)}

    inherited = fitting(_particular(entry.parent)) if entry.parent else {}
    succeeding = fitting({"success": SUCCEEDING})
    return succeeding | inherited or fitting(_OF_VELOCITY)
