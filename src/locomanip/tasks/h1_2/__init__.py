"""The H1-2 stands under forces on its hands ("FAME", arXiv 2603.08961)."""

from locomanip.tasks.family import Family

_add = Family(__name__).add
_add(
    "H12ForceStand-v0",
    "force_stand:TASK",
    steps=1000,
    protocols="STAND",
    shaping="STAND",
    recipes="STAND",
)
_add(
    "H12ForceStandShaped-v0",
    "shaped:TASK",
    steps=1000,
    protocols="STAND",
    shaping="STAND",
    recipes="STAND_SHAPED",
)
_add("H12Pick-v0", "kitchen:PICK", steps=500, protocols="PICK", shaping="PICK", recipes="KITCHEN")
_add("H12Door-v0", "kitchen:DOOR", steps=500, protocols="DOOR", shaping="DOOR", recipes="KITCHEN")
