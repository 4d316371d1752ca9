"""`control="joints"`: the same task with no controller, at 50 Hz."""

from dataclasses import dataclass, replace
from typing import Any

from locomanip import observations
from locomanip.actions import plan
from locomanip.commands.gripper import WIDTH_SLOTS
from locomanip.commands.plan import PLAN_PERIOD, planned
from locomanip.core import Observation, Slots, State, Task
from locomanip.events.arm import slew
from locomanip.robots import go2_d1
from locomanip.sensors.joints import joint_index, joint_slots
from locomanip.tasks.go2 import arm_track as stage_1
from locomanip.tasks.touch.levels import whole_body
from locomanip.tasks.touch.station import StartArm

ARM_SCALE = 2.36
"""The radians from its start that an action of 1 asks of an arm joint."""
PADS = {
    "touch": Observation(observations.Touch(stage_1.LEFT_PAD)),
    "taxels": Observation(observations.TaxelMaps(stage_1.PADS)),
}
"""Read in every step."""
BODY = {
    **{name: stage_1.FRAME[name] for name in ("tilt", "gyro", "joint_pos", "joint_vel")},
    "foot_contact": stage_1.FRAME["foot_contact"],
    "last_action": Observation(observations.last_action),
}


@dataclass(frozen=True)
class AllJoints:
    """Targets for the legs and the arm, and a width. Arm and fingers keep their top speeds."""

    name = "joint_targets"

    def __call__(self, state: State) -> None:
        legs, arm, width = state.action[:, :12], state.action[:, 12:-1], state.action[:, -1:]
        whole_body.LEGS.apply(state, legs)
        goals = state.pose[joint_index(state, go2_d1.ARM)] + ARM_SCALE * arm
        slew(state, go2_d1.ARM, goals, state.array(go2_d1.ARM_SPEEDS), PLAN_PERIOD)
        width = plan.OFFSET[plan.WIDTH][0] + plan.SCALE[plan.WIDTH][0] * width
        planned(state)[:, :1] = width
        slew(state, go2_d1.FINGERS, width / 2, go2_d1.FINGER_SPEED, PLAN_PERIOD)

    def slots(self, state: State) -> Slots:
        """One per joint, and the width."""
        return joint_slots(state) + WIDTH_SLOTS

    def metadata(self, state: State) -> dict[str, Any]:
        """Each value stands for offset + scale action."""
        legs = whole_body.LEGS.scale.values()
        return {
            "slots": list(self.slots(state).names),
            "offset": [*state.task.pose.values(), *plan.OFFSET[plan.WIDTH]],
            "scale": [*legs, *[ARM_SCALE] * len(go2_d1.ARM), *plan.SCALE[plan.WIDTH]],
        }


def at_joint_level(task: Task) -> Task:
    """The arm's default pose becomes the one that it starts in."""
    starts = [event.angles for event in task.events.values() if isinstance(event, StartArm)]

    def sensing(terms: Any, body: Any) -> dict[str, Observation]:
        return {name: PADS.get(name, own) for name, own in terms.items() if name != "target"} | body

    exact = observations.without_noise(BODY)
    return replace(
        task,
        pose={**task.pose, **dict(zip(go2_d1.ARM, starts[-1], strict=True) if starts else ())},
        action=AllJoints(),
        controller=None,
        commands={},
        observations=sensing(task.observations, BODY),
        critic_observations=sensing(task.critic_observations, exact),
        events={
            name: event for name, event in task.events.items() if name not in whole_body.EVENTS
        },
        displays={name: shown for name, shown in task.displays.items() if name != "goal"},
    )
