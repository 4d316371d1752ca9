"""What specs that were stored before 0.7 call the tasks. Every Minari dataset holds one."""

from locomanip.core.registry import FORMER_NAMES

_IDS = {
    "g1_seated:TASK": "G1Seated-v0",
    "g1_walk:TASK": "G1Walk-v0",
    "h1_2_force_stand:TASK": "H12ForceStand-v0",
    "h1_2_chores:PICK": "H12Pick-v0",
    "h1_2_chores:DOOR": "H12Door-v0",
    "go2_arm_track:TASK": "Go2ArmTrack-v0",
    "go2_tactile_track:TASK": "Go2TactileTrack-v0",
    "by_touch.reorient:TASK": "Go2Reorient-v0",
    "by_touch.insert:TASK": "Go2Insert-v0",
    "by_touch.whole:TASK": "Go2ReorientInsert-v0",
    "by_touch.valve:TASK": "Go2Valve-v0",
    "by_touch.chip:TASK": "Go2Chip-v0",
    "by_touch.fruit:TASK": "Go2Fruit-v0",
    "by_touch.reorient:TASK_V1": "Go2Reorient-v1",
    "by_touch.insert:TASK_V1": "Go2Insert-v1",
    "by_touch.whole:TASK_V1": "Go2ReorientInsert-v1",
}
FORMER_NAMES.update({f"locomanip.envs.{name}": env_id for name, env_id in _IDS.items()})
