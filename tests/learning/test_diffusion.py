"""The diffusion trainer in `examples/diffusion`."""

import json
from dataclasses import replace

import gymnasium as gym
import minari
import numpy as np
import pytest
import torch
from helpers import INSERT
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage

import locomanip
from benchmarks import planners as table
from locomanip.demonstrations import record
from locomanip.learning.diffusion import learner as training
from locomanip.learning.diffusion.data import Windows, env_for
from locomanip.learning.diffusion.features import decode, encode, features
from locomanip.learning.diffusion.model import DiffusionPolicy
from locomanip.learning.diffusion.settings import RECIPES

TINY = replace(
    RECIPES["cpu"][1], hidden=(32,), channels=(8, 8), ddim_steps=2, batch=16, steps=4, warmup=1
)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MINARI_DATASETS_PATH", str(tmp_path_factory.mktemp("datasets")))
        return record(INSERT, episodes=2)


def copy_of(dataset, folder, change=lambda arrays: None, named=True):
    """As another program might write it: with JPEG images, float64, and its own metadata."""
    episodes = [{**e.observations, "action": e.actions.astype(float)} for e in dataset]
    for arrays in episodes:
        change(arrays)
    spaces = {
        key: gym.spaces.Box(0, 255, values.shape[1:], values.dtype)
        for key, values in episodes[0].items()
    }
    acts = spaces.pop("action")
    storage = MinariStorage.new(
        folder, gym.spaces.Dict(spaces), acts, dataset.env_spec if named else None
    )
    storage.update_metadata({"dataset_id": "own-v0", "minari_version": minari.__version__})
    for arrays in episodes:
        moves = arrays.pop("action")
        flags = np.zeros(len(moves), bool)
        storage.update_episodes(
            [EpisodeBuffer(None, None, None, arrays, moves, 1.0 * flags, flags, flags)]
        )
    return str(folder)


def with_image(arrays):
    frames = len(arrays.pop("fixtures"))
    arrays["image"] = np.random.default_rng(0).integers(0, 255, (frames, 36, 48, 3), np.uint8)


def windows(dataset, config):
    return Windows(dataset, env_for(dataset, config)[0], config)


def test_a_window_holds_the_targets_that_the_episode_went_on_to(dataset):
    data, second = windows(dataset, TINY), dataset[1]
    steps = len(dataset[0]) + 1 + torch.tensor([0, 20, len(second) - 3])
    (plan, real), seen = data.planned(steps), data.observed(steps)
    target = second.observations["target"]
    np.testing.assert_allclose(plan[1, :, :3], target[21:37, :3] - target[20, :3], atol=1e-6)
    np.testing.assert_allclose(plan[1, :, 6:7], second.observations["width"][21:37], atol=1e-6)
    np.testing.assert_array_equal(plan[1, :, 7:], second.observations["touch"][21:37])
    np.testing.assert_array_equal(seen["target"][:2], target[[[0, 0], [19, 20]]])
    assert real.sum(1).tolist() == [16, 16, 3]
    np.testing.assert_allclose(decode(encode(plan, seen), seen), plan, atol=1e-6)


@pytest.mark.parametrize(("variant", "values"), [("P1", 7), ("P2", 7), ("P3", 11), ("P4", 11)])
def test_a_variant_decides_who_has_touch(dataset, variant, values):
    config = replace(TINY, variant=variant)
    data = windows(dataset, config)
    seen = data.observed(data.training[:3])
    assert ("touch" in seen) == (variant != "P1")
    assert features(seen).isfinite().all()
    assert DiffusionPolicy(config, data)(*seen.values()).shape == (3, 16, values)
    assert env_for(dataset, config)[1] == ({} if variant == "P4" else {"controller": "position"})


@pytest.mark.parametrize("recipe", RECIPES)
def test_it_learns_to_plan_what_it_was_shown(dataset, recipe):
    small = {"hidden": (64,), "channels": (16, 16), "blocks": 1, "embedding": 16, "warmup": 5}
    config = replace(
        RECIPES[recipe][1], **small, learning_rate=5e-3, device="cpu", batch=32, steps=300
    )
    data = windows(dataset, config)
    torch.manual_seed(0)
    model = DiffusionPolicy(config, data)
    seen, wanted = data.observed(data.training), data.planned(data.training)[0]

    def error():
        return (model(*seen.values()) - wanted)[:, 4, :3].abs().mean().item()

    before, average = error(), torch.optim.swa_utils.AveragedModel(model)
    optimizer = training._optimizer(model, config)
    for step in range(config.steps):
        training._step(config, data, step, model, average, optimizer)
    assert error() < 0.6 * before


def test_a_cut_run_resumes_exactly_and_its_file_plans_as_torch_does(dataset, tmp_path, monkeypatch):
    folder = copy_of(dataset, tmp_path / "data", with_image, named=False)
    config = replace(TINY, dataset=folder, env_id=INSERT, augment=True, save_seconds=0.0)
    step = training._step

    def cut_short(config, data, number, **parts):
        if number == cuts[0]:
            raise KeyboardInterrupt(cuts.pop(0))
        return step(config, data, number, **parts)

    monkeypatch.setattr(training, "_step", cut_short)
    cuts = [2, -1]
    with pytest.raises(KeyboardInterrupt):
        training.train(replace(config, out=tmp_path / "cut"))
    with pytest.raises(ValueError, match="holds a run with variant=P4"):
        training.train(replace(config, out=tmp_path / "cut", variant="P2"))
    planner = locomanip.load_policy(training.train(replace(config, out=tmp_path / "cut")))
    assert planner.options == {"camera": [48, 36]}

    data = windows(minari.MinariDataset(folder), config)
    torch.manual_seed(config.seed)
    model = DiffusionPolicy(config, data)
    average = torch.optim.swa_utils.AveragedModel(model, multi_avg_fn=training._follow).eval()
    optimizer = training._optimizer(model, config)
    for number in range(config.steps):
        step(config, data, number, model, average, optimizer)
    seen = data.observed(data.training[:5])
    plans = planner.session.run(None, {key: values.numpy() for key, values in seen.items()})[0]
    np.testing.assert_allclose(plans, average(*seen.values()).detach(), atol=1e-5)
    assert b"diffusion/model.py" not in planner.path.read_bytes()


def spoil(key, change):
    return lambda arrays: arrays.update({key: change(arrays[key])})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda arrays: arrays.pop("touch"), "lack 'touch'"),
        (spoil("pose", lambda own: own[:, :7]), r"'pose' is float32 \(7,\), not float32 \(9,\)"),
        (spoil("action", lambda own: own[:, :10]), r"actions have shape \(10,\), not \(14,\)"),
        (spoil("action", lambda own: 3 * own), "Episode 0.*outside"),
        (spoil("width", lambda own: own * np.nan), "Episode 0.*NaN or infinity in 'width'"),
        (spoil("base", lambda own: own[1:]), "one more 'base'"),
    ],
)
def test_a_dataset_that_does_not_fit_is_told_why(dataset, tmp_path, change, message):
    with pytest.raises(ValueError, match=message):
        training.train(replace(TINY, dataset=copy_of(dataset, tmp_path / "data", change)))


def test_a_missing_dataset_or_task_is_named(dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="locomanip record"):
        training.train(replace(TINY, dataset="none-v0"))
    nameless = replace(TINY, dataset=copy_of(dataset, tmp_path / "data", named=False))
    with pytest.raises(ValueError, match="Pass --env-id"):
        training.train(nameless)
    with pytest.raises(ValueError, match="not a task of manipulation"):
        training.train(replace(nameless, env_id="G1Walk-v0"))


def test_the_table_scores_each_variant_under_its_controller(tmp_path, monkeypatch, capsys):
    """With the shipped planner in place of each that it would train."""

    def shipped(config):
        config.out.mkdir(parents=True, exist_ok=True)
        (config.out / "policy.onnx").write_bytes(locomanip.load_policy(INSERT).path.read_bytes())
        return config.out / "policy.onnx"

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    monkeypatch.setattr(table, "train", shipped)
    table.main(tasks=(INSERT,), demonstrations=1, episodes=1, out=tmp_path / "table")
    assert "1.00 (0.21 to 1.00) | 0.15, 0.70, 0.70, 0.85" in capsys.readouterr().out
    reports = sorted((tmp_path / "table").rglob("*.json"), key=lambda path: path.name)
    assert [path.name[:2] for path in reports] == ["P1", "P2", "P3", "P4"]
    assert all(json.loads(path.read_text())["episodes"] == 1 for path in reports)


def test_clip_is_fine_tuned_from_its_real_weights(dataset, tmp_path):
    """`make test-clip` runs this. timm needs torchvision, which the CPU build of torch lacks."""
    pytest.importorskip("timm")
    from locomanip.learning.diffusion.encoders import Clip  # noqa: PLC0415

    clip = Clip().eval()
    frames = [
        gym.make(env_id, camera=True).reset(seed=seed)[0]["image"]
        for env_id, seed in [("Go2Fruit-v0", 0), ("Go2Fruit-v0", 1), (INSERT, 0)]
    ]
    with torch.no_grad():
        fruit, again, other = clip(torch.tensor(np.array(frames)).permute(0, 3, 1, 2) / 255)
    assert torch.cosine_similarity(fruit, again, 0) > torch.cosine_similarity(fruit, other, 0)
    weights = clip.vit.blocks[5].mlp.fc1.weight
    assert torch.equal(weights, Clip().vit.blocks[5].mlp.fc1.weight)  # Not drawn at random.

    folder = copy_of(dataset, tmp_path / "data", with_image)
    config = replace(TINY, dataset=folder, encoder="clip", optimizer="adamw", batch=2, steps=2)
    planner = locomanip.load_policy(training.train(replace(config, out=tmp_path / "run")))
    tuned = torch.load(tmp_path / "run/checkpoint.pt")["model"]["eye.vit.blocks.5.mlp.fc1.weight"]
    assert 0 < (tuned - weights).abs().max() < 1e-3
    env = gym.make(INSERT, **planner.options)
    assert planner(env.reset(seed=0)[0]) in env.action_space
