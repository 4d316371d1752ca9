"""`Go2Reorient`: turn a marker in the hand, against a ledge, until it is square."""

from dataclasses import replace
from math import radians

from locomanip.core import Array, Reward, State, Viewpoint
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.judging import Distance
from locomanip.tasks.touch.props import marker
from locomanip.tasks.touch.station import Station

TOLERANCE = 5.0
"""In degrees."""


def square(state: State) -> Array:
    """The marker is held at 90 ± 5°, and has been clear of the ledge for 1 s."""
    return marker.turned(state, TOLERANCE)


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
    viewpoint=Viewpoint(100.0, -15.0, 0.9, (0.4, 0.0, 0.4)),
)
TASK = make_task(STATION)

TASK_V1 = make_task(
    replace(
        STATION,
        # Over v0's 15 mm, the gripper's distance from the ledge all but tells the angle.
        variables={**STATION.variables, "offset": (-0.01, 0.02)},
        events={**STATION.events, **marker.WET},
        failures={**STATION.failures, "askew": marker.Askew(TOLERANCE)},
    )
)
