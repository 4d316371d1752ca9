"""`H12ForceStand-v0`: the legs keep the H1-2 on the spot while its hands are moved and pushed."""

from locomanip import events, observations
from locomanip.commands import FORCE, POSE, ForceCommand, PoseCommand
from locomanip.robots import h1_2
from locomanip.tasks.h1_2 import standing as shared

AT_EASE = (0.0,) * len(h1_2.UPPER_BODY)
HARDWARE_LOADS = {
    "RE1": {POSE: AT_EASE, FORCE: (0.0, 0.0, -30.0, 0.0, 0.0, 0.0)},
    "RE2": {POSE: AT_EASE, FORCE: (0.0, 0.0, -15.0, 0.0, 0.0, -15.0)},
}
"""The paper's two experiments on the robot: a weight on one hand, and shared by both."""

TASK = shared.task(
    scene=shared.scene,
    commands={POSE: PoseCommand(h1_2.UPPER_BODY), FORCE: ForceCommand(h1_2.HANDS)},
    presets=HARDWARE_LOADS,
    hand_force=observations.CurrentCommand(FORCE),
    loaded=h1_2.LOAD_SITES,
    events={
        "held_pose": events.StartInHeldPose(h1_2.UPPER_BODY),
        "upper_body": events.FollowPose(h1_2.UPPER_BODY),
        "hand_forces": events.ApplyForces(h1_2.HANDS),
    },
    terminations=shared.TERMINATIONS,
    randomization=shared.RANDOMIZATION,
)
