"""`Go2TactileTrack-v0`: the Go2 tracks the poses and the touch of demonstrations, in their scenes.

Stage 2 of "Learning Tactile-Aware Quadrupedal Loco-Manipulation Policies" (arXiv 2604.27224).
"""

from dataclasses import replace

import mujoco

from locomanip import observations, rewards
from locomanip.core import Event, Observation, Reward, Viewpoint
from locomanip.events import LimitSpin
from locomanip.robots import go2_d1, skins
from locomanip.tasks.go2 import arm_track as stage_1
from locomanip.tasks.touch import station
from locomanip.tasks.touch.clips import replay
from locomanip.tasks.touch.levels import whole_body

PROPS = ("marker", "cradle", "ledge", "socket", "valve", "chip", "serving")
STORE = 30.0
"""What an episode does not use waits this far behind the robot, in m."""
MODELS = ("delay", "friction", "payload", "trunk_com", "motor_strength", "gripper_mass")
"""What it keeps of stage 1's randomisation."""
MISMATCH = station.Draw(
    {"stance_x": (-0.002, 0.002), "stance_y": (-0.002, 0.002), "width_error": (-0.001, 0.001)}
)
"""How a scene differs from its clip's, in m, so that the pose alone gives the wrong touch."""

REWARDS = {
    **stage_1.REWARDS,
    "height": Reward(rewards.Blend(stage_1.REWARDS["height"].term, at_rest=0.2), -5.0),
    "base_stable": Reward(rewards.base_motion, -0.02),
    "leg_posture": Reward(rewards.LegPosture(go2_d1.LEGS), -0.005),
    "smooth": Reward(rewards.base_jolt, -0.1),
    "touch_tracking": Reward(rewards.TouchTracking(stage_1.LEFT_PAD), 0.1),
    "position_tracking": Reward(rewards.CloseTracking(go2_d1.GRIPPER), 0.06),
}

EVENTS: dict[str, Event] = {"clip": replay.pick_clip, "start_gripper": station.start_gripper}
for number, (env_id, own) in enumerate(replay.STATIONS.items()):
    setting: dict[str, Event] = {"start_arm": station.StartArm(own.arm), **own.events}
    for name, event in setting.items():
        EVENTS[f"{env_id[3:-3]}.{name}"] = replay.InScene(number, event)


def scene() -> mujoco.MjSpec:
    """The props of every task that the paper scores."""
    spec = station.scene(*PROPS)
    for body in spec.worldbody.bodies:
        if body.name != go2_d1.ROBOT.base:
            body.pos[0] -= STORE
    return spec


TASK = replace(
    stage_1.TASK,
    scene=scene,
    action=whole_body.LegsAndNudges(),
    commands=whole_body.COMMANDS,
    observations=whole_body.senses(),
    critic_observations={
        **observations.without_noise(whole_body.senses()),
        **{name: Observation(term) for name, term in stage_1.PRIVILEGED.items()},
        "scene": Observation(replay.station_number),
    },
    rewards=REWARDS,
    terminations={replay.CLIP_END: replay.Finished(), **stage_1.TASK.terminations},
    events=EVENTS | whole_body.EVENTS | {"spin": LimitSpin()},
    randomization={"mismatch": MISMATCH, **{name: stage_1.RANDOMIZATION[name] for name in MODELS}},
    presets={},
    options={"skin": skins.GO2},
    viewpoint=Viewpoint(70.0, -20.0, 1.3, (0.3, 0.0, 0.33)),
)
