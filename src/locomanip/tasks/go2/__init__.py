"""The Go2 tracks a velocity with its legs and a pose with its gripper (arXiv 2604.27224)."""

from locomanip.tasks.family import Family

_add = Family(__name__).add
_add(
    "Go2ArmTrack-v0",
    "arm_track:TASK",
    steps=500,
    protocols="ARM_TRACK",
    shaping="ARM_TRACK",
    recipes="ARM_TRACK",
)
_add(
    "Go2ArmTrackShaped-v0",
    "shaped:TASK",
    steps=500,
    protocols="ARM_TRACK",
    shaping="ARM_TRACK",
    recipes="ARM_TRACK_SHAPED",
)
