"""The G1 tracks a velocity, on a caster chair or on foot ("Stay Seated", arXiv 2608.28090)."""

from locomanip.tasks.family import Family

_add = Family(__name__).add
_add(
    "G1Seated-v0", "seated:TASK", steps=1000, protocols="SEATED", shaping="SEATED", recipes="SEATED"
)
_add("G1Walk-v0", "walk:TASK", steps=1000, protocols="WALK", shaping="WALK", recipes="WALK")
_add(
    "G1SeatedShaped-v0",
    "seated_shaped:TASK",
    steps=1000,
    protocols="SEATED",
    shaping="SEATED",
    recipes="SEATED_SHAPED",
)
_add(
    "G1WalkShaped-v0",
    "walk_shaped:TASK",
    steps=1000,
    protocols="WALK",
    shaping="WALK",
    recipes="WALK_SHAPED",
)
