"""What users change through the arguments of `gym.make`, and the terms they write."""

import dataclasses
import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from helpers import GO2, SEATED, WALK, actions, assert_same, play, started

import locomanip
from locomanip import sensors
from locomanip.commands import VelocityCommand
from locomanip.core import Observation, Sensor
from locomanip.core.random import first_seed


def hand_height(state):
    return sensors.position(state, "left_wrist_yaw_link")[:, 2]


def test_rewards_are_dropped_reweighted_replaced_and_added():
    changes = {"foot_slip": None, "posture": 0.5, "seat_contact": hand_height}
    env = started(SEATED, rewards=changes | {"mine": (hand_height, -0.1)})
    terms, own = (play(e, actions(env, 3))[-1][4]["reward_terms"] for e in (env, started(SEATED)))
    height = env.data.body("left_wrist_yaw_link").xpos[2]
    del own["foot_slip"]
    own |= {"posture": own["posture"] / 2, "seat_contact": 0.5 * height * 0.02}
    assert terms == pytest.approx(own | {"mine": -0.1 * height * 0.02})


def test_commands_are_replaced_added_and_dropped():
    slow = VelocityCommand(speed=0.1, easiest_speed=0.1, straight=0.0)
    drawn = started(WALK, 16, commands={"velocity": slow, "spare": VelocityCommand()})
    fastest = {name: abs(rows[:, :2]).max() for name, rows in drawn.loop.state.commands.items()}
    assert 0 < fastest["velocity"] <= 0.1 < fastest["spare"]
    with pytest.raises(ValueError, match="no command 'velocity'"):
        gym.make(WALK, commands={"velocity": None})
    with pytest.raises(TypeError, match="'velocity' needs a method `slots`"):
        gym.make(WALK, commands={"velocity": hand_height})


def test_observations_are_dropped_scaled_and_added():
    changes = {"gyro": None, "joint_vel": 0.05, "hand": Observation(hand_height, scale=2.0)}
    env, plain = started(SEATED, observations=changes, noise=0), started(SEATED, noise=0)
    observation, own = (play(e, actions(env, 3))[-1][0] for e in (env, plain))
    assert observation.shape == (94,)
    layout = env.layout["actor"]
    wanted = 0.05 * own[plain.layout["actor"]["joint_vel"]]
    assert observation[layout["joint_vel"]] == pytest.approx(wanted)
    assert observation[layout["hand"]] == pytest.approx(2 * hand_height(env.loop.state))


def test_a_users_sensor_memory_and_random_numbers_work_on_both_backends(device):
    def count(state):
        return state.memory("count", 1, update=lambda state, count: count + 1)

    def weight(state):
        return state.read(Sensor("accelerometer", "imu_in_pelvis", types=("site",)))

    terms = {"count": count, "again": count, "weight": weight, "die": lambda s: s.uniform(2, 3)}
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        envs = started(SEATED, 2, device=device, observations=terms, max_episode_steps=3)
    seen = np.array([np.asarray(step[0])[:, 96:] for step in play(envs, actions(envs, 5))])
    assert seen[:, 0, 0].tolist() == seen[:, 0, 1].tolist() == [1, 2, 3, 0, 1]
    assert seen[:, :, 2:5].any()
    assert len(np.unique(seen[..., 5])) == 10
    assert ((seen[..., 5] >= 2) & (seen[..., 5] < 3)).all()


class Counting:
    calls = 0

    def __call__(self, state):
        self.calls += 1
        return state.steps * 0 + self.calls


class Scheduled:
    eager = True

    def __call__(self, state):
        return state.steps * 1.0


@pytest.mark.parametrize(
    ("term", "reason"),
    [
        (lambda s: s.steps * s.steps.sum().item(), "reads values"),
        (lambda s: s.steps * len(s.steps[s.steps >= 0]), "reads values"),
        (lambda s: torch.as_tensor(s.steps.cpu().numpy()), "from the host|reads values"),
        (lambda s: s.steps * torch.tensor([1.0]), "copies values"),
        (lambda s: s.qpos[:, [0, 2]].sum(-1), "copies values"),
        (Counting(), "Python values"),
        (Scheduled(), "eager"),
    ],
)
def test_a_term_that_cannot_be_captured_runs_with_one_warning(term, reason):
    with pytest.warns(RuntimeWarning, match=f"'mine' cannot be captured.*({reason})") as caught:
        envs = started(WALK, 2, device="warp-cpu", randomize=False, observations={"mine": term})
    assert sum(warning.category is RuntimeWarning for warning in caught) == 1
    assert play(envs, actions(envs, 1))[0][0][:, -1].all()


def test_randomize_false_keeps_the_nominal_model_and_the_users_events():
    def lift(state, mask):
        state.qpos[:, 2] += 0.1 * mask

    env = started(SEATED, randomize=False, events={"lift": lift, "push": None})
    assert list(env.loop.task.events) == ["start_height", "lift"]
    assert_same(env.model.geom_friction, env.loop.spec.compile().geom_friction)
    assert env.data.qpos[2] == pytest.approx(0.65)


def test_a_command_is_held_per_world_and_released():
    envs = started(SEATED, 2, command=(0.1, 0.2, 0.3))
    assert envs.reset(seed=0)[0][:, -3:] == pytest.approx(np.array([[0.1, 0.2, 0.3]] * 2))
    envs.set_command(np.eye(3)[:2])
    assert_same(envs.step(np.zeros((2, 29)))[0][:, -3:], np.eye(3)[:2])
    envs.set_command(None)
    assert_same(envs.reset(seed=0)[0], started(SEATED, 2).reset(seed=0)[0])


def test_edits_to_model_and_data_take_effect_and_outlive_a_reset():
    env = started(SEATED)
    env.model.opt.gravity[2] = 0
    env.model.joint("swivel").damping = 3.0
    env.reset()
    assert 3.0 * 1.4 <= env.model.joint("swivel").damping[0] <= 3.0 * 2.2
    env.data.qpos[2] = 2.0
    play(env, np.zeros((10, 29)))
    assert env.data.body("pelvis").xpos[2] == pytest.approx(2.0, abs=0.01)


def test_edit_spec_can_add_a_prop_that_the_robot_touches():
    def add_step(spec):
        spec.worldbody.add_geom(name="step", type=6, size=(0.4, 0.4, 0.01), pos=(0, 0, 0))

    on_step = sensors.Contacts(("left_ankle_roll_link",), "step")
    envs = started(WALK, 2, edit_spec=add_step, observations={"on_step": on_step.touched})
    assert play(envs, np.zeros((8, 2, 29)))[-1][0][:, -1].all()


def test_a_task_registered_from_outside_is_made_and_scored(monkeypatch):
    monkeypatch.setitem(gym.registry, "Mine-v0", None)
    del gym.registry["Mine-v0"]
    task = dataclasses.replace(locomanip.task_of(WALK), terminations={})
    locomanip.register("Mine-v0", task, max_episode_steps=20)
    report = locomanip.evaluate("Mine-v0", lambda o: np.zeros((len(o), 29)), episodes=2)
    assert (report.metrics["survival"], report.reference, report.paper) == (1.0, {}, {})


def test_training_and_evaluation_never_share_a_world():
    starts = [first_seed(use, seed) for use in ("train", "evaluate") for seed in range(200)]
    assert np.diff(sorted(starts)).min() >= 2**24
    assert max(starts[:200]) < min(starts[200:])


@pytest.mark.parametrize("group", ["rewards", "critic_observations"])
def test_a_term_may_divide_by_a_sensor_that_reads_zero_while_the_env_is_built(group):
    env = started(SEATED, **{group: {"mine": lambda state: 1 / hand_height(state)}})
    assert np.isfinite(play(env, actions(env, 1))[0][1])
    assert np.isfinite(env.state()).all()


def test_a_term_and_a_scale_keep_the_noise_and_an_observation_sets_it():
    def gyro(change):
        env = started(WALK, observations={"gyro": change})
        return env.reset(seed=0)[0][env.layout["actor"]["gyro"]]

    def zero(state):
        return 0 * state.qvel[:, :3]

    assert gyro(zero).all()
    assert gyro((zero, 2.0)) == pytest.approx(2 * gyro(zero))
    assert not gyro(Observation(zero, 2.0)).any()


def counter(step):
    return lambda state: state.memory("count", 1, update=lambda state, old: old + step)


@pytest.mark.parametrize(
    ("first", "second", "aspect"),
    [
        (counter(1), counter(-1), "update"),
        (counter(1), lambda s: s.memory("count", 1, update=lambda s, old: old * 2), "update"),
        (counter(1), lambda s: s.memory("count", 2), "shape"),
        (
            lambda s: s.with_previous("count", lambda s: s.joint_pos)[1],
            lambda s: s.with_previous("count", lambda s: s.joint_vel)[1],
            "term",
        ),
        (
            lambda s: s.steps * s.constant("count", lambda: 1),
            lambda s: s.steps * s.constant("count", lambda: 2),
            "value",
        ),
    ],
)
def test_two_terms_that_mean_different_things_by_one_key_are_refused(first, second, aspect):
    with pytest.raises(ValueError, match=f"'a' and .*'b' both use the key 'count'.* own {aspect}"):
        gym.make(WALK, observations={"a": first, "b": second})


def test_terms_that_agree_share_a_memory_whichever_comes_first():
    terms = {"reader": lambda s: s.memory("count", 1), "a": counter(2), "b": counter(2)}
    env = started(WALK, observations=terms)
    assert play(env, actions(env, 3))[-1][0][-3:].tolist() == [6, 6, 6]


def test_equal_commands_keep_a_memory_each_and_apart_from_one_under_their_name():
    class Wrapping(VelocityCommand):
        def __call__(self, state):
            state.memory(state.term, 5)[:] = 9
            return super().__call__(state)

    moving = {"standing": 0.0, "heading": 0.0}
    terms = {"velocity": Wrapping(**moving), "spare": Wrapping(**moving)}
    env = started(WALK, commands=terms)
    play(env, actions(env, 2))
    velocity, spare = env.loop.state.commands.values()
    assert 0 < abs(velocity).max() <= 1
    assert velocity[0, 0] != spare[0, 0]


def test_random_bounds_may_differ_by_column(device):
    terms = {"dice": lambda state: state.uniform((0, 10), [1, 11], 2)}
    draws = np.asarray(started(WALK, 2, device=device, observations=terms).reset()[0])[:, -2:]
    assert (np.floor(draws) == (0, 10)).all()


def finer(spec, timestep=0.001):
    spec.option.timestep = timestep


def test_a_finer_timestep_keeps_the_control_period_and_the_delay():
    delays = []
    for edit in (None, finer):
        envs = started(GO2, 16, edit_spec=edit)
        play(envs, actions(envs, 3))
        assert envs.loop.physics.data("time") == pytest.approx(0.06)
        timestep = envs.loop.state.model.opt.timestep
        delays.append(np.ceil(envs.loop.state.field("actuator_delay") / timestep) * timestep)
    assert delays[0].max() == pytest.approx(0.02)
    assert delays[1] == pytest.approx(delays[0])
    assert envs.loop.state.model.actuator_history[:, 0].max() == 20


def test_a_timestep_that_would_change_the_control_period_is_refused():
    with pytest.raises(ValueError, match=r"timestep of 0\.003 s.* period of 0\.02 s"):
        gym.make(WALK, edit_spec=lambda spec: finer(spec, 0.003))
    env = started(WALK)
    env.model.opt.timestep = 0.002
    with pytest.raises(ValueError, match="would change the control period"):
        env.step(np.zeros(29))
