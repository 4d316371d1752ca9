"""`Go2Reorient-v0`: turn a marker in the hand, against a ledge, until it is square."""

from math import radians

from locomanip.core import Array, Reward, State
from locomanip.envs.by_touch import marker
from locomanip.envs.by_touch.hierarchy import make_task
from locomanip.envs.by_touch.judging import Distance
from locomanip.envs.by_touch.station import Station


def square(state: State) -> Array:
    """The marker is held at 90 ± 5°, and has been clear of the ledge for 1 s."""
    return marker.turned(state, 5.0)


STATION = Station(
    props=("marker", "ledge"),
    seconds=15.0,
    variables={
        **marker.VARIABLES,
        **marker.LEDGE_VARIABLES,
        "angle": (radians(40), radians(70)),
        "offset": (0.0, 0.015),
        "below": (0.01, 0.025),
    },
    arm=marker.LEVEL_ARM,
    events={"ledge": marker.place_ledge, "marker": marker.StartHeld(squeeze=0.0048)},
    fixtures=(marker.LEDGE,),
    truth=marker.TRUTH,
    success=square,
    failures={"dropped": marker.left_on_table},
    costs={
        "angle": Reward(marker.angle_cost, -0.8),
        "to_ledge": Reward(Distance(marker.TIP, marker.LEDGE), -0.2),
    },
)
TASK = make_task(STATION)
