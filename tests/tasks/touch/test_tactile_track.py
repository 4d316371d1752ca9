"""Stage 2 of the Go2, and the controller that is frozen from it."""

import numpy as np
import pytest
from helpers import CHIP, GO2, STAGE_2, VALVE, started
from learning.tiny import SIZE, first, train
from scipy.spatial.transform import Rotation

import locomanip
from locomanip import maths
from locomanip.commands.gripper import goal_point
from locomanip.learning import recipes_of
from locomanip.policies import Expert
from locomanip.tasks.touch import controller
from locomanip.tasks.touch.clips import replay
from locomanip.tasks.touch.freeze import freeze
from locomanip.tasks.touch.levels.whole_body import NUDGES


def test_euler_angles_survive_a_round_trip_even_pointing_straight_down():
    angles = np.random.default_rng(0).uniform(-3, 3, (200, 3))
    angles[::2, 1] = np.pi / 2
    first, second = (Rotation.from_euler("xyz", own) for own in (angles, angles[::-1]))
    quaternions = first.as_quat(scalar_first=True).astype(np.float32)
    assert first.approx_equal(
        Rotation.from_euler("xyz", maths.to_euler(np, quaternions)), 1e-5
    ).all()
    product = maths.compose(np, maths.from_vector(np, second.as_rotvec()), quaternions)
    assert (second * first).approx_equal(Rotation.from_quat(product, scalar_first=True), 1e-5).all()


@pytest.fixture(scope="module")
def rollout():
    envs, policy = started(STAGE_2, 12, autoreset_mode="disabled"), locomanip.load_policy(STAGE_2)
    observation, start = envs.reset(seed=0)[0], goal_point(envs.loop.state)
    for _ in range(199):
        observation = envs.step(policy(observation))[0]
    return envs, observation, start


def test_a_clip_is_played_from_the_grippers_start_in_its_own_scene(rollout):
    envs, _, start = rollout
    state, clips = envs.loop.state, np.load(replay.CLIPS)
    played = clips["steps"][replay._clip(state), :39].astype(float)
    np.testing.assert_allclose(goal_point(state), start + played[..., :3].sum(1), atol=1e-9)
    np.testing.assert_array_equal(state.commands["touch"], played[:, -1, 7:])
    scenes = replay.station_number(state)
    valve = state.data("mocap_pos")[:, state.model.body("valve").mocapid[0], 0]
    assert len(set(scenes)) > 3
    assert ((valve > 0) == (scenes == list(replay.STATIONS).index(VALVE))).all()


def test_the_frozen_controller_is_the_shipped_policy(rollout, tmp_path):
    envs, observation, _ = rollout
    wanted, state = locomanip.load_policy(STAGE_2)(observation), envs.loop.state
    assert abs(wanted[:, 12:]).max() > 0.01
    np.testing.assert_allclose(controller.Frozen().actions(state, observation), wanted, atol=1e-5)
    blind = controller.Frozen(touch=False).actions(state, observation)
    np.testing.assert_allclose(blind, wanted * (np.arange(19) < 12), atol=1e-5)
    freeze(STAGE_2, tmp_path / "own.npz")
    np.testing.assert_equal(dict(np.load(tmp_path / "own.npz")), dict(np.load(controller.WEIGHTS)))


def test_the_reflex_closes_the_fingers_when_the_touch_is_lighter_than_planned():
    def grip(choice, area):
        env = started("Go2Insert-v0", flat=False, controller=choice)
        move, forces = Expert(env)(), []
        for _ in range(10):
            move[:6] = 0
            observation = env.step(move)[0]
            move[7:11] = observation["touch"] * (1, 2, 1, 1) + (area - 1, -1, 0, 0)
            forces.append(observation["taxels"].sum() / 2)
        return np.mean(forces[4:])

    assert grip("tactile", 0.15) > grip("tactile", -0.15) + 0.5
    assert grip("position", 0.15) == grip("position", -0.15)


@pytest.mark.parametrize("source", [GO2, STAGE_2])
def test_either_stages_policy_can_be_the_controller(source):
    env = started(CHIP, flat=False, controller=source)
    expert = Expert(env)
    for _ in range(25):
        observation = env.step(expert())[0]
    assert np.linalg.norm((observation["pose"] - observation["target"])[:3]) < 0.01
    assert observation["pose"][2] < 0.31


def test_a_users_controller_nudges_the_gripper_in_its_own_axes():
    legs = locomanip.load_policy(GO2)

    def own(rows):
        return np.hstack((legs(rows[:, :781]), np.tile(np.eye(7)[0], (len(rows), 1))))

    env = started(VALVE, flat=False, controller=own, noise=0)
    for _ in range(25):
        observation = env.step(np.zeros(14))[0]
    offset = (observation["pose"] - observation["target"])[:3]
    np.testing.assert_allclose(offset, NUDGES[0] * observation["pose"][3:6], atol=0.002)


def test_a_controller_with_state_is_told_which_worlds_start():
    class Counting:
        calls = np.zeros(2, int)

        def reset(self, mask):
            self.calls = np.where(mask, 0, self.calls)

        def __call__(self, rows):
            self.calls = self.calls + 1
            return np.zeros((len(rows), 12))

    own = Counting()
    env = started(VALVE, 2, controller=own, autoreset_mode="disabled")
    for _ in range(2):
        env.step(np.zeros((2, 14)))
    env.reset(options={"reset_mask": np.array([False, True])})
    env.step(np.zeros((2, 14)))
    assert own.calls.tolist() == [15, 5]


def test_ppo_trains_on_a_manipulation_task_and_its_policy_takes_the_dict():
    policy = locomanip.load_policy(train(first(CHIP, "ppo", steps=32), env_id=CHIP))
    row, keys = (started(CHIP, 2, flat=flat).reset(seed=0)[0] for flat in (True, False))
    np.testing.assert_array_equal(policy(keys), policy(row))


def test_training_starts_as_stage_one_with_no_reflex(rollout):
    legs, observation = recipes_of(STAGE_2)["quick"][0], rollout[1]
    moves = locomanip.load_policy(train(legs, env_id=STAGE_2, steps=32, settings=SIZE))(observation)
    wanted = np.pad(locomanip.load_policy(GO2)(observation[:, :781]), ((0, 0), (0, 7)))
    np.testing.assert_allclose(moves, wanted, atol=1e-5)
