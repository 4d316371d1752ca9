"""The pot, the door, and the arm's inverse kinematics."""

import mujoco
import numpy as np
import pytest
from helpers import DOOR, PICK, STAND, actions, play, started

import locomanip
from locomanip import sensors
from locomanip.kinematics import Chain, joint_step
from locomanip.maths import damped_solve
from locomanip.robots import h1_2

ARM = Chain(h1_2.RIGHT_ARM, "right_tip")


def welded(spec):
    """The pelvis is held still, so that the loads do not depend on a policy."""
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_WELD, objtype=mujoco.mjtObj.mjOBJ_BODY, name1=h1_2.ROBOT.base
    )


def chore(env_id, device="cpu"):
    """By step: the true load on each hand, its estimate, and the prop's coordinates."""
    settings = {"randomize": False, "noise": 0.0, "force_source": "estimated", "privileged": True}
    envs, rows = started(env_id, 1, device=device, edit_spec=welded, **settings), []
    for _ in range(450):
        observation = envs.step(np.zeros((1, 12)))[0]
        true = observation["critic"][0, envs.layout["critic"]["hand_force"]]
        rows.append(np.r_[true, observation["actor"][0, -6:], envs.loop.state.qpos[0, 34:]])
    return np.split(np.array(rows, float), [6, 12], axis=1)


def test_the_pot_is_lifted_and_the_hand_bears_its_weight(device):
    true, estimated, pot = chore(PICK, device)
    assert not true[:100].any()
    assert pot[[200, -1], 2] == pytest.approx([0.9, 1.05], abs=0.01)
    weight = [0, 0, 0, 0, 0, -3 * 9.81]
    assert true[-100:].mean(0) == pytest.approx(weight, abs=0.5)
    assert estimated[-100:].mean(0) == pytest.approx(weight, abs=2)


def test_the_door_takes_30_newtons_to_unseal_and_10_to_swing():
    true, _, (angle,) = (values.T for values in chore(DOOR))
    along = angle + np.arctan2(0.06, 0.416)  # The handle's path.
    pull = true[3] * np.cos(along) + true[4] * np.sin(along)
    assert 29 < pull[(angle > 0.001).argmax()] < 35  # A little of it speeds the door up.
    assert pull[(angle > 0.3) & (angle < 0.9)].mean() == pytest.approx(10.5, abs=1.5)
    assert np.degrees(angle[-1]) == pytest.approx(60, abs=3)


@pytest.mark.parametrize("env_id", [PICK, DOOR])
def test_the_standing_policy_runs_unchanged(env_id):
    assert locomanip.load_policy(env_id).path == locomanip.load_policy(STAND).path
    report = locomanip.evaluate(env_id, lambda rows: np.zeros((len(rows), 12)), episodes=2)
    assert (report.metrics["fall_rate"], report.metrics["done"]) == (1, 0)


def test_the_jacobian_is_mujocos(device):
    envs = started(STAND, 2, device=device, critic_observations={"jacobian": ARM.jacobian})
    play(envs, actions(envs, 30))
    model, data = envs.loop.physics.host(1)
    wanted = np.zeros((6, model.nv))
    mujoco.mj_jacSite(model, data, wanted[:3], wanted[3:], model.site(ARM.tip).id)
    np.testing.assert_allclose(ARM.jacobian(envs.loop.state)[1], wanted[:, -7:], atol=1e-5)


def test_steps_reach_a_pose_in_six_dimensions():
    def turn(state):
        return sensors.orientation(state, ARM.tip)

    env = started(STAND, critic_observations={"jacobian": ARM.jacobian, "turn": turn})
    state, tip = env.loop.state, env.data.site(ARM.tip)
    env.loop.physics.forward(True)
    place, facing, error = tip.xpos.copy(), turn(state)[0].copy(), np.zeros((1, 6))
    env.data.qpos[-7:] += np.random.default_rng(0).uniform(-0.4, 0.4, 7)
    for _ in range(20):
        env.loop.physics.forward(True)
        mujoco.mju_subQuat(error[0, 3:], facing, turn(state)[0].copy())
        error[0] = *place - tip.xpos, *tip.xmat.reshape(3, 3) @ error[0, 3:]
        env.data.qpos[-7:] += joint_step(np, ARM.jacobian(state), error)[0]
    assert abs(error).max() < 1e-6


@pytest.mark.parametrize("rows", [3, 6])
def test_the_damped_solve_is_numpys_even_when_singular(rows):
    random = np.random.default_rng(rows)
    matrix, vector = random.normal(size=(9, rows, 7)), random.normal(size=(9, rows))
    matrix[0, 0], matrix[1, 1] = 0, matrix[1, 2]
    wanted = np.linalg.solve(matrix @ matrix.mT + 0.05**2 * np.eye(rows), vector[..., None])
    np.testing.assert_allclose(damped_solve(np, matrix, vector, 0.05), wanted[..., 0])
