"""How far the hands are from where the arms mean them to be."""

from locomanip.core import Array, State
from locomanip.maths import turn
from locomanip.sensors.frames import axis, position


def hand_drift(
    state: State, hands: tuple[str, ...], feet: tuple[str, ...], stance: tuple[float, float, float]
) -> Array:
    """(worlds, hands, 3): from each hand's place to where it is, in m and world axes.

    Its place is where it would be with the base upright, at `stance` from the middle of the feet
    and facing as they do. That does not depend on the load, and after a step it moves along.
    """
    xp, ahead = state.xp, axis(state, "x", feet).sum(1)
    heading = xp.arctan2(ahead[:, 1:2], ahead[:, :1])
    meant = turn(xp, heading, position(state, hands, state.task.root) + state.array(stance))
    return position(state, hands) - position(state, feet).mean(1)[:, None] - meant
