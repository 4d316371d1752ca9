"""From a station to a task: a planner at 10 Hz, over the whole-body controller at 50 Hz."""

from dataclasses import replace
from functools import partial
from numbers import Integral

from locomanip import observations, rewards
from locomanip.actions import plan
from locomanip.commands.plan import target
from locomanip.core import SUCCESS, Array, Image, Marker, Observation, Reward, State, Task
from locomanip.events import LimitSpin
from locomanip.robots import go2_d1, skins
from locomanip.tasks.go2 import arm_track as stage_1
from locomanip.tasks.touch import station
from locomanip.tasks.touch.controller import controller
from locomanip.tasks.touch.levels import planning, whole_body
from locomanip.tasks.touch.levels.joints import at_joint_level
from locomanip.tasks.touch.station import Drawn, FixturePoses, Station

IMAGE_SIZE, MAX_IMAGE_SIDE = (96, 72), 2048


def fell(state: State) -> Array:
    """The trunk is tilted by over 0.8 rad, or lower than 0.1 m."""
    tilted, sunk = (term(state) for term in stage_1.TASK.terminations.values())
    return tilted | sunk


def target_point(state: State) -> Array:
    """Where the gripper is to be."""
    return target(state)[:, :3]


SENSES = {
    "pose": Observation(planning.gripper_pose),
    "target": Observation(planning.target_pose),
    "base": Observation(planning.base),
    "width": Observation(planning.commanded_width),
    "touch": Observation(observations.Touch(whole_body.SAMPLED_PADS[0])),
}


def make_task(own: Station) -> Task:
    """No episode's costs add up to a failure's, so giving up never pays."""
    return Task(
        scene=partial(station.scene, *own.props),
        substeps=stage_1.SUBSTEPS,
        root=go2_d1.ROBOT.base,
        pose=go2_d1.ROBOT.pose,
        action=plan.Plan(),
        controller=controller(),
        commands=whole_body.COMMANDS,
        keyed=True,
        observations={
            **SENSES,
            "fixtures": Observation(FixturePoses(own.fixtures, covered=own.covered)),
            "taxels": Observation(observations.TaxelMaps(whole_body.SAMPLED_PADS)),
        },
        critic_observations={
            **SENSES,
            "fixtures": Observation(FixturePoses(own.fixtures, error=0.0)),
            "variables": Observation(Drawn(tuple(own.variables))),
            **{name: Observation(term) for name, term in own.truth.items()},
        },
        rewards={
            "success": Reward(rewards.success, own.seconds),
            "failure": Reward(rewards.failure, -own.seconds),
            **own.costs,
            "action_rate": Reward(rewards.ActionRate(), -0.001),
        },
        terminations={SUCCESS: own.success, "fell": fell, **own.failures},
        time_limit=own.seconds,
        events={
            "variables": station.Draw(own.variables),
            "start_arm": station.StartArm(own.arm),
            "start_gripper": station.start_gripper,
            **own.events,
            **whole_body.EVENTS,
            "spin": LimitSpin(),
        },
        randomization={"scatter": station.SCATTER},
        displays={**stage_1.TASK.displays, "goal": Marker(target_point, 0.006)},
        viewpoint=own.viewpoint,
        options={
            "camera": with_camera,
            "control": with_control,
            "controller": with_controller,
            "skin": skins.GO2,
        },
    )


def with_camera(task: Task, size: object) -> Task:
    """True, or a width and a height. The image takes the place of the fixtures' poses."""
    match IMAGE_SIZE if size is True else size:
        case False | None:
            return task
        case (Integral(), Integral()) as sides if all(0 < int(n) <= MAX_IMAGE_SIDE for n in sides):
            senses = {name: own for name, own in task.observations.items() if name != "fixtures"}
            image = Image(go2_d1.CAMERA, *map(int, sides))
            return replace(task, observations=senses, images={"image": image})
    raise ValueError(
        f"camera must be True, or a width and a height of 1 to {MAX_IMAGE_SIDE}, not {size!r}."
    )


def with_control(task: Task, level: object) -> Task:
    """`"gripper"` or `"joints"`."""
    if level not in ("gripper", "joints"):
        raise ValueError(f"control must be 'gripper' or 'joints', not {level!r}.")
    if level == "joints" and task.controller != controller():
        raise ValueError(_NO_CONTROLLER)
    return task if level == "gripper" else at_joint_level(task)


def with_controller(task: Task, choice: object) -> Task:
    """See `controller`."""
    if task.controller is None:
        raise ValueError(_NO_CONTROLLER)
    return replace(task, controller=controller(choice))


_NO_CONTROLLER = "With control='joints' there is no controller. Leave out `controller=`."
