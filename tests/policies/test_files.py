"""Policies as other tools save them run, or are refused with the cause."""

import gzip
import pickle
import zipfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import onnx
import pytest
import torch
from helpers import SEATED

import locomanip
from locomanip.cli.main import main

WEIGHTS = np.random.default_rng(0).normal(size=(64, 8))


def write(signature, body="action = MatMul(x, w)", weights=WEIGHTS, dtype="f4", **saving):
    text = f'<ir_version: 10, opset_import: ["" : 18]> policy {signature} {{ {body} }}'
    model = onnx.parser.parse_model(text)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights.astype(dtype), "w"))
    onnx.save(model, path := Path("policy.onnx").absolute(), **saving)
    return path


@pytest.mark.parametrize(
    ("signature", "kwargs"),
    [
        ("(float[1,64] x) => (float[1,8] action)", {}),
        ("(float[4,64] x) => (float[4,8] action)", {}),
        ("(float[64] x) => (float[8] action)", {}),
        ("(double[N,64] x) => (double[N,8] action)", {"dtype": "f8"}),
        (
            "(float[N,64] x) => (float[N,8] log_std, float[N,8] continuous_actions)",
            {"body": "continuous_actions = MatMul(x, w) log_std = Neg(continuous_actions)"},
        ),
    ],
)
def test_any_batch_axis_precision_and_further_outputs_give_the_same_actions(signature, kwargs):
    policy = locomanip.load_policy(write(signature, **kwargs))
    rows = np.random.default_rng(1).normal(size=(7, 64)).astype(np.float32)
    for given in (rows, rows[0], torch.tensor(rows, requires_grad=True)):
        action = policy(given)
        assert action.dtype == np.float32
        assert action == pytest.approx(np.array(given.tolist()) @ WEIGHTS, abs=1e-4)


def test_weights_are_those_beside_the_graph_wherever_the_user_stands(monkeypatch):
    saving = {"save_as_external_data": True, "location": "policy.onnx.data"}
    signature = "(float[N,64] x) => (float[N,8] action)"
    path = write(signature, **saving)
    policy = locomanip.load_policy("policy.onnx")
    Path("other").mkdir()
    monkeypatch.chdir("other")
    write(signature, weights=-WEIGHTS, **saving)
    for own in (locomanip.load_policy(path), pickle.loads(pickle.dumps(policy))):
        assert own(np.ones(64)) == pytest.approx(WEIGHTS.sum(0), abs=1e-4)
    weights = path.with_name("policy.onnx.data")
    for spoil in (lambda: weights.write_bytes(b"cut"), weights.unlink):
        spoil()
        with pytest.raises(ValueError, match=r"keeps its weights in policy\.onnx\.data"):
            locomanip.load_policy(path)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("policy.onnx", b"")


NETWORK = torch.nn.Linear(2, 2)
KINDS = {
    "TorchScript": lambda path: torch.jit.trace(NETWORK, torch.ones(2)).save(path),
    "a torch checkpoint": lambda path: torch.save(NETWORK.state_dict(), path),
    "a zip archive": zipped,
    "gzip": lambda path: path.write_bytes(gzip.compress(b"policy")),
    "Git LFS": lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\n"),
    "a web page": lambda path: path.write_text("\n<!DOCTYPE html>"),
    "safetensors": lambda path: path.write_bytes((8).to_bytes(8, "little") + b'{"w":{}}'),
    "recurrent state": lambda path: write("(float[N,64] x, float[N,8] h) => (float[N,8] action)"),
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_another_kind_of_file_is_named(kind):
    KINDS[kind](Path("policy.onnx"))
    with pytest.raises(ValueError, match=kind):
        locomanip.load_policy("policy.onnx")


def test_a_planner_is_refused_an_input_at_another_scale():
    with pytest.raises(ValueError, match="'width' at a scale of 1, but the env gives it at 2"):
        locomanip.evaluate("Go2Chip-v0", episodes=1, env_kwargs={"observations": {"width": 2.0}})


def test_a_plot_with_no_suffix_replaces_nothing():
    Path("map.png").write_text("mine")
    with pytest.raises(SystemExit, match="must end in"):
        main(["eval", SEATED, "--protocol", "grid", "--plot", "map"])
    assert Path("map.png").read_text() == "mine"


def test_a_policy_for_other_ranges_of_actions_is_refused():
    policy, env = locomanip.load_policy("G1WalkShaped-v0"), gym.make("G1WalkShaped-v0")
    policy.check(env)
    policy.metadata["action"]["scale"][3] = 0.6
    with pytest.raises(ValueError, match="other ranges of actions"):
        policy.check(env)
