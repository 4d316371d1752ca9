"""`Go2Insert`: lean down, and stand a marker that is held askew in a tight socket."""

from dataclasses import replace
from math import radians

from locomanip.core import Reward, Viewpoint
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.judging import Distance
from locomanip.tasks.touch.props import marker
from locomanip.tasks.touch.station import Station

STATION = Station(
    props=("marker", "socket"),
    seconds=20.0,
    variables={
        **marker.VARIABLES,
        "socket_x": (0.55, 0.6),
        "socket_y": (-0.05, 0.05),
        "socket_z": (0.17, 0.21),
        "angle": (radians(70), radians(110)),
        "offset": (-0.008, 0.008),
        "below": (0.018, 0.022),
    },
    arm=marker.LEVEL_ARM,
    events={"socket": marker.place_socket, "marker": marker.StartHeld(squeeze=0.006)},
    fixtures=(marker.SOCKET,),
    truth=marker.TRUTH,
    success=marker.inserted,
    failures={"dropped": marker.dropped, "forced": marker.forced},
    costs={
        "to_socket": Reward(Distance(marker.TIP, marker.SOCKET, 0.2), -0.4),
        "tilt": Reward(marker.tilt_cost, -0.3),
        "depth": Reward(marker.depth_cost, -0.3),
        "force": Reward(marker.socket_force, -0.01),
    },
    viewpoint=Viewpoint(65.0, -15.0, 1.05, (0.38, 0.0, 0.35)),
)
TASK = make_task(STATION)
TASK_V1 = make_task(replace(STATION, events={**STATION.events, **marker.WET}))
