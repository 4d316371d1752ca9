"""The diffusion planner."""

from pathlib import Path

import gymnasium as gym
import minari
import numpy as np
import pytest
import torch
from helpers import INSERT, WALK
from learning.tiny import PLANNER, new, stored, train
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage

import locomanip
from locomanip.learning import loop, recipes_of
from locomanip.learning.diffusion import learner as planning
from locomanip.learning.diffusion.data import env_for
from locomanip.learning.diffusion.features import decode, encode, features


def on(dataset, stage=PLANNER, **settings):
    folder = dataset if isinstance(dataset, str) else str(dataset.storage.data_path)
    return stage.but(dataset=folder, **settings)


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


def test_a_window_holds_the_targets_that_the_episode_went_on_to(dataset):
    data, second = new(on(dataset), INSERT).data, dataset[1]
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
    data = (learner := new(stage := on(dataset, variant=variant), INSERT)).data
    seen = data.observed(data.training[:3])
    assert ("touch" in seen) == (variant != "P1")
    assert features(seen).isfinite().all()
    assert learner.model(*seen.values()).shape == (3, 16, values)
    options = env_for(dataset, INSERT, stage.learner.plans)[1]
    assert options == ({} if variant == "P4" else {"controller": "position"})


@pytest.mark.parametrize("recipe", ["quick", "paper"])
def test_it_learns_to_plan_what_it_was_shown(dataset, recipe):
    small = {"hidden": (64,), "channels": (16, 16), "blocks": 1, "embedding": 16, "warmup": 5}
    stage = on(dataset, recipes_of(INSERT)[recipe][0], **small, learning_rate=5e-3, batch=32)
    data = (learner := new(stage, INSERT)).data
    seen, wanted = data.observed(data.training), data.planned(data.training)[0]

    def error():
        return (learner.model(*seen.values()) - wanted)[:, 4, :3].abs().mean().item()

    before = error()
    for done in range(0, 300, planning.STEPS):
        learner.iterate(done, 300)
    assert error() < 0.6 * before


def test_a_cut_run_resumes_exactly_and_its_file_plans_as_torch_does(dataset, tmp_path, monkeypatch):
    stage = on(copy_of(dataset, tmp_path / "data", with_image, named=False), augment=True)
    (whole := new(stage, INSERT)).iterate(0, 4)

    monkeypatch.setattr(planning, "STEPS", 2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "SAVE_SECONDS", 0.0)
        patch.setattr(loop, "write_curve", lambda *_: 1 / 0)
        train(stage, env_id=INSERT)
    assert stored().steps == 2
    planner = locomanip.load_policy(train(env_id=INSERT))
    assert planner.options == {"camera": [48, 36]}
    seen = whole.data.observed(whole.data.training[:5])
    plans = planner.session.run(None, {key: values.numpy() for key, values in seen.items()})[0]
    np.testing.assert_allclose(plans, whole.average(*seen.values()).detach(), atol=1e-5)
    assert b"diffusion/model.py" not in planner.path.read_bytes()


def test_a_run_records_its_own_demonstrations_and_is_scored():
    stage = PLANNER.but(demonstrations=1, variant="P2")
    run = train(stage, env_id=INSERT, episodes=1)
    assert minari.MinariDataset("run/demonstrations/data").total_episodes == 1
    assert run.report.metrics["success"] < run.report.reference["success"]
    Path("run/checkpoint.pt").unlink(), run.policy.unlink()
    Path("run/curve.csv").unlink(), Path("run/score.json").unlink()
    with pytest.raises(ValueError, match=r"holds 1 episodes with .*'seed': 0"):
        train(stage, env_id=INSERT, seed=1)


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
        train(on(copy_of(dataset, tmp_path / "data", change)), env_id=INSERT)


def test_a_missing_dataset_or_task_is_named(dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="locomanip record"):
        train(on("none-v0"), env_id=INSERT)
    with pytest.raises(ValueError, match="not a task of manipulation"):
        train(on(dataset), env_id=WALK)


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
    stage = on(folder, encoder="clip", optimizer="adamw", batch=2)
    planner = locomanip.load_policy(train(stage, env_id=INSERT, steps=2))
    tuned = stored().state["model"]["eye.vit.blocks.5.mlp.fc1.weight"]
    assert 0 < (tuned - weights).abs().max() < 1e-3
    env = gym.make(INSERT, **planner.options)
    assert planner(env.reset(seed=0)[0]) in env.action_space
