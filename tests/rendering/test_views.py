"""What a task's opening view shows."""

import shutil
import subprocess
import sys
from dataclasses import replace

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import BY_TOUCH, DOOR, IDS, STAGE_2, WALK

import locomanip
from locomanip.core import Viewpoint
from locomanip.core.env import TaskEnv
from locomanip.rendering.displays import pictures
from locomanip.rendering.views import eye_of, under_base, viewpoint_of
from locomanip.tasks.touch.clips import replay

WIDTH, HEIGHT = 640, 480
SHOWN_GROUPS = np.array([1, 1, 1, 0, 0, 0], np.uint8)
SITES, BODIES = ("gripper", "handle"), ("marker", "handle", "chip", "fruit", "pot")
"""The work, wherever a scene has it near the robot."""
HAND = 0.1
"""What is this near the work, in m, is the work's own surface or the hand that holds it."""

NEWEST = {env_id.partition("-")[0]: env_id for env_id in IDS}
"""The versions of a task share their view."""


def work(env):
    model, data = env.model, env.data
    sites = [data.site(i).xpos for i in range(model.nsite) if model.site(i).name in SITES]
    bodies = [data.body(i).xipos for i in range(model.nbody) if model.body(i).name in BODIES]
    base = data.body(env.loop.task.root).xpos
    return [point for point in sites + bodies if np.linalg.norm(point - base) < 2] or [base]


def hidden(env, point, viewpoint):
    """Why the point does not show in a frame, if it does not."""
    model, state = env.model, env.loop.state
    eye = under_base(state, env.data) + eye_of(viewpoint)
    ahead = (viewpoint.target - eye_of(viewpoint)) / viewpoint.distance
    right = np.cross(ahead, (0, 0, 1)) / np.hypot(*ahead[:2])
    ray, focus = point - eye, HEIGHT / 2 / np.tan(np.radians(model.vis.global_.fovy / 2))
    x, y = focus * np.array((right, np.cross(right, ahead))) @ ray / (ray @ ahead)
    x, y = x + WIDTH / 2, y + HEIGHT / 2
    if ray @ ahead < 0 or not (20 < x < WIDTH - 20 and 20 < y < HEIGHT - 20):
        return "the frame's edge"
    for title, place, _ in pictures(env.loop, 0, WIDTH, HEIGHT):
        if x < place.left + place.width and y < place.bottom + place.height:
            return title
    geom, length = np.zeros(1, np.int32), np.linalg.norm(ray)
    free = mujoco.mj_ray(model, env.data, eye, ray / length, SHOWN_GROUPS, True, -1, geom)
    body, root = model.body(model.geom_bodyid[geom[0]]), model.body(env.loop.task.root)
    is_robot = np.array_equal(point, env.data.xpos[root.id]) and body.rootid == root.id
    return body.name if 0 <= free < length - HAND and not is_robot else None


def seeds_of(env_id, env):
    """One for each scene."""
    if env_id != STAGE_2:
        return [1]
    scenes = {}
    for seed in range(1, 40):
        env.reset(seed=seed)
        scenes.setdefault(replay.station_number(env.unwrapped.loop.state).item(), seed)
    assert len(scenes) == len(replay.STATIONS)
    return scenes.values()


def moments(env_id, env, seed):
    """Pauses twice a second through an episode of the reference, and at its end."""
    policy, (observation, _) = locomanip.load_policy(env_id), env.reset(seed=seed)
    for step in range(10**6):
        if step % (env.metadata["render_fps"] // 2) == 0:
            yield
        observation, _, terminated, truncated, _ = env.step(policy(observation))
        if terminated or truncated:
            yield
            return


@pytest.mark.parametrize("name", NEWEST)
def test_the_work_is_in_sight_through_an_episode(name):
    env = gym.make(env_id := NEWEST[name], render_mode="rgb_array")
    own = env.unwrapped
    viewpoint = viewpoint_of(own.loop)
    assert viewpoint.distance < 1.5 or env_id not in (*BY_TOUCH, STAGE_2)  # Their work is small.
    for seed in seeds_of(env_id, env):
        for _ in moments(env_id, env, seed):
            assert not any(causes := [hidden(own, point, viewpoint) for point in work(own)]), causes


def test_the_models_own_camera_is_behind_the_refrigerator():
    env = TaskEnv(replace(locomanip.task_of(DOOR), viewpoint=None))
    env.reset(seed=1)
    assert hidden(env, env.data.site("handle").xpos, viewpoint_of(env.loop)) == "fridge"


def test_frames_are_taken_from_where_the_browser_starts():
    viewpoint = Viewpoint(20.0, -35.0, 2.5, (0.3, -0.2, 0.6))
    env = TaskEnv(replace(locomanip.task_of(WALK), viewpoint=viewpoint), render_mode="rgb_array")
    env.reset(seed=1)
    env.data.qpos[:2] = 3, -4
    env.step(np.zeros(env.action_space.shape))
    env.render()
    scene = mujoco.MjvScene(env.model, maxgeom=0)
    mujoco.mjv_updateCamera(env.model, env.data, env.view.camera, scene)
    eye = (scene.camera[0].pos + scene.camera[1].pos) / 2
    assert eye == pytest.approx(eye_of(viewpoint) + np.array((3, -4, 0)), abs=0.02)


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="It needs an X server.")
@pytest.mark.parametrize("ending", ["env.close()", ""])
def test_a_program_with_a_window_ends_cleanly(ending):
    program = f"""
import gymnasium, locomanip
env = gymnasium.make("{WALK}", render_mode="human")
env.reset(seed=0)
env.step(env.action_space.sample())
{ending}
"""
    ended = subprocess.run(
        ["xvfb-run", "-a", sys.executable, "-c", program], check=False, timeout=120
    )
    assert ended.returncode == 0
