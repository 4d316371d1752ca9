"""Rendering, imports and the installed wheel."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

import gymnasium as gym
from helpers import IDS, SEATED, assert_same, run_python, started

import locomanip

ROOT = Path(__file__).parents[2]
SMALL = {"render_mode": "rgb_array", "render_size": (96, 72)}


def test_async_workers_render():
    envs = gym.make_vec(f"locomanip:{SEATED}", 1, "async", {"context": "spawn"}, **SMALL)
    envs.reset(seed=0)
    assert_same(envs.render()[0], started(SEATED, **SMALL).render())
    envs.close()


def test_a_script_that_never_closes_exits_quietly():
    result = run_python(f"""
import gymnasium as gym, warnings
warnings.filterwarnings("ignore", ".*is out of date")
small = dict(render_mode="rgb_array", render_size=(32, 32))
envs = [gym.make("locomanip:" + env_id, **small) for env_id in {IDS}]
for env in envs:
    env.reset()
    print(env.render().shape)
""")
    assert (result.stdout, result.stderr) == ("(32, 32, 3)\n" * len(IDS), "")


def from_a_wheel(folder):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    """A repository of the working tree, which may be ahead of its last commit."""
    shutil.copytree(ROOT / "src", folder / "src")
    for name in "pyproject.toml", "README.md", "LICENSE", "NOTICE", ".gitignore":
        shutil.copy(ROOT / name, folder)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in ("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All"):
        call(*git, *command, cwd=folder)
    return f"git+{folder.as_uri()}"


def call(*command, **kwargs):
    subprocess.run(command, check=True, capture_output=True, **kwargs)


def install(source, site, *options):
    offline = "--no-index", "--no-deps", "--no-build-isolation"
    call(sys.executable, "-m", "pip", "install", *offline, *options, "--target", site, source)
    return site


def test_an_install_from_git_has_the_files_of_the_wheel(tmp_path):
    site = install(from_git(tmp_path / "clone"), tmp_path / "site", "--no-compile")
    with ZipFile(from_a_wheel(tmp_path / "dist")) as wheel:
        wanted = {name for name in wheel.namelist() if name.startswith("locomanip/")}
    files = filter(Path.is_file, (site / "locomanip").rglob("*"))
    assert {path.relative_to(site).as_posix() for path in files} == wanted


def test_an_install_works_offline_read_only_and_with_no_opengl_torch_or_warp(tmp_path):
    site = install(from_a_wheel(tmp_path / "dist"), tmp_path / "site")
    files = {path: path.stat().st_mtime_ns for path in (site, *site.rglob("*"))}
    for path in files:  # This does not bind root, so the times are compared too.
        path.chmod(0o555)
    program = f"""
import socket, sys
socket.socket.connect = None
sys.modules.update(dict.fromkeys(["torch", "warp", "onnx", "OpenGL", "matplotlib", "scipy"]))
sys.modules["pinocchio"] = None
import gymnasium as gym, locomanip
assert locomanip.__file__.startswith({str(site)!r})
for env_id in {IDS}:
    for env in gym.make(env_id, render_mode="rgb_array"), gym.make_vec(env_id, 2):
        seen = env.reset(seed=0)[0]
        env.step(locomanip.load_policy(env_id)(seen))
print(locomanip.evaluate("G1Seated-v0", episodes=1).metrics["survival"])
print(locomanip.evaluate("Go2Insert-v0", episodes=1).metrics["success"])
del sys.modules["pinocchio"]
print(locomanip.evaluate("H12Pick-v0", episodes=1).metrics["fall_rate"])
"""
    variables = {"PYTHONPATH": str(site), "MUJOCO_GL": "disable"}
    assert run_python(program, env=os.environ | variables).stdout == "1.0\n1.0\n0.0\n"
    assert {path: path.stat().st_mtime_ns for path in files} == files
    for path in files:
        path.chmod(0o755)


def test_the_users_choice_of_opengl_is_respected():
    program = """
import gymnasium as gym, os, pytest
env = gym.make("locomanip:G1Walk-v0", render_mode="rgb_array")
env.reset()
with pytest.raises(RuntimeError, match="OpenGL"):
    env.render()
print(os.environ["MUJOCO_GL"])
"""
    assert run_python(program, env=os.environ | {"MUJOCO_GL": "disable"}).stdout == "disable\n"


def test_every_import_is_a_declared_dependency():
    def names(requirements):
        return {re.match(r"[\w-]+", own)[0].lower().replace("_", "-") for own in requirements}

    declared, package = names(metadata.requires("locomanip")), Path(locomanip.__file__).parent
    declared |= names(metadata.requires("rsl-rl-lib"))  # Its interface is in tensordicts.
    sources = "".join(path.read_text(encoding="utf-8") for path in package.rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from (?=\S+ import)|import )(\w+)", sources, re.MULTILINE))
    owners = metadata.packages_distributions()
    for module in imported - sys.stdlib_module_names - {"locomanip"}:
        assert names(owners[module]) & declared, module
