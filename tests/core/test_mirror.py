"""The mirror comes from the geometry, and agrees with forward kinematics."""

import helpers
import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from small_robots import model, started

from locomanip import observations
from locomanip.commands import Gait
from locomanip.core import Slots, with_slots

FLIP = np.array([1, -1, 1])


def words(values):
    return " ".join(map(str, values))


def random_biped(seed):
    """Legs that are each other's image, each with its own names, frames, axes' signs and zeros."""
    random = np.random.default_rng(seed)
    names = iter(random.permutation([f"j{number}" for number in range(8)]).tolist())
    places, axes = random.uniform(0.05, 0.2, (4, 3)), random.normal(size=(4, 3))
    kinds, pose, legs = random.choice(["hinge", "slide"], 4, p=(0.8, 0.2)), {}, ""
    for side, flip in enumerate((1, FLIP)):
        outer = Rotation.identity()
        for place, axis, kind in zip(places * flip, axes * flip, kinds, strict=True):
            own, name = Rotation.random(rng=random), next(names)
            pose[name] = random.uniform(-1, 1)
            turn = words((outer.inv() * own).as_quat(scalar_first=True))
            legs += f'<body pos="{words(outer.inv().apply(place))}" quat="{turn}"><geom/>'
            direction = words(own.inv().apply(axis) * random.choice([-1, 1]))
            legs += f'<joint name="{name}" type="{kind}" axis="{direction}" ref="{pose[name]}"/>'
            outer = own
        toe = words(outer.inv().apply(np.array([0.1, 0.05, 0.2]) * flip))
        legs += f'<site name="toe{side}" pos="{toe}"/>' + "</body>" * 4
    return model(legs), dict(sorted(pose.items()))


def places(env, offsets, kind, names):
    data, state = mujoco.MjData(env.model), env.loop.state
    data.qpos[state.joint_qpos] = state.pose + offsets
    mujoco.mj_kinematics(env.model, data)
    points = [getattr(data, kind)(name).xpos for name in names]
    return np.array(points) - data.body(state.task.root).xpos


@pytest.mark.parametrize("seed", range(12))
def test_mirrored_joints_put_each_toe_at_the_image_of_the_other(seed):
    toes = "toe0", "toe1"
    env = started(*random_biped(seed), servos=True, observations={"z": observations.Heights(toes)})
    (order, signs), offsets = env.mirror("action"), np.random.default_rng(seed).normal(size=8)
    own, image = (places(env, q, "site", toes) for q in (offsets, offsets[order] * signs))
    assert image == pytest.approx(own[::-1] * FLIP, abs=1e-6)
    assert env.mirror("actor")[0].tolist() == [*order, 9, 8]


@pytest.mark.parametrize(
    ("env_id", "ends"),
    [
        (helpers.WALK, ["left_wrist_yaw_link", "left_ankle_roll_link"]),
        (helpers.STAND, ["left_wrist_yaw_link", "left_ankle_roll_link"]),
        (helpers.GO2, ["FL_calf", "RL_calf", "arm_link_6"]),
    ],
)
def test_our_own_robots_mirror_as_their_kinematics_do(env_id, ends):
    env = helpers.started(env_id, randomize=False)
    order, signs = env.slots["critic"]["joint_pos"].mirror("", env.loop.state.symmetry)
    offsets = np.random.default_rng(0).uniform(-0.5, 0.5, len(order))
    twins = [name.replace("left", "right").replace("L_", "R_") for name in ends]
    image = places(env, offsets[order] * signs, "body", twins)
    assert image == pytest.approx(places(env, offsets, "body", ends) * FLIP, abs=0.01)


def biped(left="0 .1 0", base=""):
    legs = (
        f'<body pos="{place}"><joint name="{name}"/><geom/><site name="{name}_toe"/></body>'
        for name, place in (("a", left), ("b", "0 -.1 0"))
    )
    return model("".join(legs), root=f"<freejoint/>{base}")


@pytest.mark.parametrize("euler", ["0 0 0", "0 0 1.5708", "3.1416 0 0", "1.5708 .4 0"])
def test_an_imu_mirrors_however_it_is_mounted(euler):
    kinds = observations.Gravity, observations.AngularVelocity, observations.LinearVelocity
    xml = biped(base=f'<site name="imu" pos=".1 0 .1" euler="{euler}"/>')
    if euler.startswith("1.5708"):  # Pitched, and then laid on its side.
        xml = xml.replace("<compiler ", '<compiler eulerseq="XYZ" ')
    seen = {kind.__name__: kind("imu") for kind in kinds}
    env, rows = started(xml, {"a": 0.0, "b": 0.0}, servos=True, observations=seen), []
    for flip in (np.ones(3), FLIP):
        turn = np.prod(flip) * flip
        env.reset()
        env.data.qpos[3:7] = Rotation.from_rotvec((0.3, 0.5, 0.7) * turn).as_quat(scalar_first=True)
        env.data.qvel[:6] = *(1, 2, 3) * flip, *(0.4, 0.5, 0.6) * turn
        rows.append(env.step(np.zeros(2))[0])
    order, signs = env.mirror("actor")
    assert rows[0][order] * signs == pytest.approx(rows[1], abs=1e-3)


@pytest.mark.parametrize("names", [("l_toe", "r_toe"), ("LeftToe", "RightToe"), ("LF", "RF")])
def test_slots_that_name_no_frame_swap_by_their_names(names):
    term = with_slots(Slots((*names, "r"), (1, 1, -1)))(lambda state: state.qpos[:, :3])
    env = started(biped(), {"a": 0.0, "b": 0.0}, servos=True, observations={"own": term})
    assert env.mirror("actor")[0].tolist() == [1, 0, 3, 2, 4]


@pytest.mark.parametrize(
    ("xml", "angle", "changes", "message"),
    [
        (biped(".1 .1 0"), 0.0, {}, "no joint is the image of a"),
        (biped(), 0.3, {"observations": {"q": observations.JointAngles(("a", "b"))}}, "zeros"),
        (biped(), 0.0, {"driven": {"a": 1.0, "b": 0.5}}, "different scales"),
        (biped(), 0.0, {"driven": {"a": 1.0}}, "no twin"),
        (biped(), 0.0, {"observations": {"g": observations.Gravity("a_toe")}}, "not its own"),
        (biped(), 0.0, {"observations": {"z": observations.Heights(("a_toe",))}}, "no twin"),
    ],
    ids=lambda value: value if isinstance(value, str) and "<" not in value else "",
)
def test_what_has_no_mirror_image_is_refused(xml, angle, changes, message):
    env = started(xml, {"a": angle, "b": 0.0}, servos=True, **changes)
    with pytest.raises(ValueError, match=message):
        [env.mirror(group) for group in ("action", "actor")]


@pytest.mark.parametrize(("offsets", "sign"), [((0.0, 0.5), -1), ((0.0, 0.0), 1)])
def test_the_mirror_moves_a_clock_on_only_if_the_feet_take_turns(offsets, sign):
    feet = "left_foot", "right_foot"
    env = helpers.started(
        helpers.WALK, observations={"c": observations.GaitClock(Gait(feet, offsets))}
    )
    assert env.mirror("actor")[1][-3:].tolist() == [sign, 1, 1]
