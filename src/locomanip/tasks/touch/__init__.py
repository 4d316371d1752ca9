"""The Go2's tasks of manipulation by touch (arXiv 2604.27224), and the controller inside them."""

from locomanip.tasks.family import Family

_add = Family(__name__).add
_add(
    "Go2TactileTrack-v0",
    "tactile_track:TASK",
    steps=1600,
    protocols="TRACK",
    shaping="TRACK",
    recipes="TRACK",
)

for _id, _task, _name, _recipes in (
    ("Go2Reorient-v0", "reorient:TASK", "REORIENT", "SHORT"),
    ("Go2Insert-v0", "insert:TASK", "INSERT", "SHORT"),
    ("Go2ReorientInsert-v0", "reorient_insert:TASK", "REORIENT_INSERT", "LONGEST"),
    ("Go2Valve-v0", "valve:TASK", "VALVE", "LONG"),
    ("Go2Chip-v0", "chip:TASK", "CHIP", "SHORT"),
    ("Go2Fruit-v0", "fruit:TASK", "FRUIT", "SHORT"),
    ("Go2Reorient-v1", "reorient:TASK_V1", "REORIENT", "SHORT"),
    ("Go2Insert-v1", "insert:TASK_V1", "INSERT", "SHORT"),
    ("Go2ReorientInsert-v1", "reorient_insert:TASK_V1", "REORIENT_INSERT", "LONGEST"),
):
    _add(_id, _task, protocols=_name, expert=_name, recipes=_recipes)
