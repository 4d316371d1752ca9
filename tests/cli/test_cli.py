"""The `locomanip` command."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import imageio.v2 as imageio
import mujoco
import numpy as np
import pytest
from helpers import BY_TOUCH, GO2, IDS, SEATED, STAND, WALK, at_joints, started, without_step_events

from locomanip.cli.main import main
from locomanip.cli.video import write_video


def test_list_and_info_describe_every_task(capsys):
    main(["list"])
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()[2:]] == IDS
    main(["info", SEATED])
    assert "175:217" in capsys.readouterr().out


def test_eval_takes_a_callable_from_the_current_folder(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("limp.py").write_text("def act(rows):\n    return 0 * rows[:, :29]\n")
    main(["eval", WALK, "--policy", "limp:act", "--episodes", "2", "--json"])
    assert json.loads(capsys.readouterr().out)["metrics"]["survival"] == 0


def test_bench_reports_both_interfaces(capsys):
    main(["bench", WALK, "--num-envs", "4", "--seconds", "0.05", "--json"])
    rates = json.loads(capsys.readouterr().out)["rates"]
    assert [(row["interface"], row["worlds"]) for row in rates] == [
        ("gym.make_vec", 4),
        ("gym.make", 1),
    ]
    for row in rates:
        ratio = row["steps_per_second"] / row["bare_steps_per_second"]
        assert row["share_of_bare"] == pytest.approx(ratio, rel=0.02)


def test_play_writes_a_video_that_moves():
    main(["play", SEATED, "--video", "run.mp4", "--seconds", "0.1", "--command", "1", "0", "0"])
    frames = imageio.mimread("run.mp4")
    assert len(frames) == 5
    assert np.abs(frames[0].astype(int) - frames[-1]).max() > 50


def test_play_passes_on_the_tasks_own_options():
    main(["play", GO2, "--video", "run.mp4", "--seconds", "0.1", "--options", "holding=marker"])
    red, _, blue = imageio.mimread("run.mp4")[-1][300:, :170].astype(int).T
    assert (red > blue + 80).sum() > 500  # The taxel maps glow.


def test_a_video_prints_how_each_episode_ended(capsys, monkeypatch):
    monkeypatch.setattr(gym.spec(SEATED), "max_episode_steps", 2)
    main(["play", SEATED, "--video", "run.mp4", "--seconds", "0.08"])
    assert "Episode 2 ended at 0.04 s: time-out" in capsys.readouterr().out


def noise(count):
    return iter(np.random.default_rng(0).integers(0, 256, (count, 64, 64, 3), np.uint8))


@pytest.mark.parametrize("name", ["run.mp4", "run.mkv"])
@pytest.mark.parametrize("count", [3, 300])
def test_a_video_that_does_not_fit_leaves_the_old_one(name, count):
    Path(name).write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    frames = noise(count)

    def limited():
        """The limit is on only while ffmpeg starts, since pytest writes files too."""
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        yield next(frames)
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        yield from frames

    try:
        with pytest.raises(OSError, match=f"could not write {name}"):
            write_video(Path(name), limited(), 50)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


INTERRUPTER = """
import os, signal, sys

def interrupt(event, args):
    if event == "import" and args[0] == os.environ["AT"] or event == os.environ["AT"]:
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
"""
SCRIPT, MODULE = [Path(sys.executable).with_name("locomanip")], [sys.executable, "-m", "locomanip"]


def interrupted(command, at):
    """Run it, with a Ctrl-C at the import of a module or at one of Python's audit events."""
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(INTERRUPTER)
    paths = os.pathsep.join(["site", os.environ.get("PYTHONPATH", "")])
    variables = os.environ | {"PYTHONPATH": paths, "AT": at}
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    ("command", "at"),
    [
        ([*SCRIPT, "list"], "gymnasium"),
        ([*MODULE, "info", WALK], "gymnasium"),
        ([*SCRIPT, "eval", WALK], "mujoco"),
        ([*MODULE, "play", WALK, "--browser", "--port", "0"], "websockets"),
        ([*SCRIPT, "play", WALK, "--video", "run.mp4", "--force"], "tempfile.mkdtemp"),
    ],
)
def test_ctrl_c_ends_the_command_by_that_signal_and_in_silence(command, at):
    Path("run.mp4").write_text("old")
    ended = interrupted(command, at)
    assert (ended.returncode, ended.stderr) == (-signal.SIGINT, "")
    assert Path("run.mp4").read_text() == "old"


def test_another_program_that_imports_the_package_keeps_its_keyboard_interrupt():
    ended = interrupted([sys.executable, "-c", "import locomanip"], "gymnasium")
    assert "KeyboardInterrupt" in ended.stderr


def test_an_interrupted_video_leaves_the_old_one():
    def frames():
        yield from noise(5)
        raise KeyboardInterrupt

    Path("run.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_video(Path("run.mp4"), frames(), 50)
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_an_exported_scene_moves_as_the_env_does(env_id):
    main(["export", env_id, "scene.xml"])
    model = mujoco.MjModel.from_xml_path("scene.xml")
    env = started(env_id, randomize=False, events=without_step_events(env_id), **at_joints(env_id))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("start").id)
    for _ in range(5 if env_id in BY_TOUCH else 10):  # Then their fingers take a new target.
        env.step(np.zeros(env.action_space.shape))
        mujoco.mj_step(model, data, env.loop.task.substeps)
    np.testing.assert_allclose(data.qpos, env.data.qpos, atol=1e-3)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["info", "Nope-v0"], "Valid ids"),
        (["eval", WALK, "--policy", "mine.xml"], "mine.xml is damaged"),
        (["eval", WALK, "--policy", "json:nothing"], "no attribute 'nothing'"),
        (["eval", SEATED, "--plot", "map.png"], "random protocol has no plot"),
        (["export", SEATED, "mine.xml"], "mine.xml exists. Pass --force"),
        (["play", SEATED, "--video", "run.txt"], "must end in one of"),
        (["play", SEATED, "--command", "1"], "3 finite numbers"),
        (["play", SEATED, "--browser", "--video", "run.mp4"], "not both"),
        (["play", SEATED, "--browser", "--port", "70000"], "port must be from 0"),
        (["play", SEATED, "--browser", "--host", ""], "Name an address"),
        (["play", STAND, "--preset", "RE3"], "This task has: RE1, RE2"),
        (["play", GO2, "--options", "hold=marker"], "not 'hold'.*policy_rate, holding"),
        (["bench", GO2, "--options", "policy_rate=60"], "50 or 200, in Hz, not 60"),
    ],
)
def test_bad_input_ends_in_one_message(args, message):
    Path("mine.xml").write_text("mine")
    with pytest.raises(SystemExit, match=f"locomanip: .*{message}"):
        main(args)
    assert Path("mine.xml").read_text() == "mine"
