"""The training loop, with its checkpoint and the export of its planner."""

import json
import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch.optim.swa_utils import AveragedModel

from locomanip.core.files import sole_writer
from locomanip.learning.checkpoint import read_checkpoint, write_checkpoint
from locomanip.learning.diffusion.data import Windows, env_for, open_dataset
from locomanip.learning.diffusion.model import DiffusionPolicy
from locomanip.learning.diffusion.settings import Config
from locomanip.learning.soap import Soap
from locomanip.policies import save_policy
from locomanip.policies.exporting import to_onnx

VERSION = 1
EMA_POWER = 0.75
LOCAL = ("out", "device", "threads", "save_seconds")
"""Settings that do not decide a run's result."""


def train(config: Config) -> Path:
    """Train until `config.steps`, from the run's checkpoint if it has one. Returns the planner."""
    if config.device.startswith("cuda") and not torch.cuda.is_available():
        raise RuntimeError("torch sees no GPU. Pass --device cpu, or take the cpu recipe.")
    if config.threads:
        torch.set_num_threads(config.threads)
    dataset = open_dataset(config.dataset)
    env, options = env_for(dataset, config)
    task = env.spec.id + "-camera" * ("camera" in options)
    with sole_writer(folder := config.out or Path("runs", task, config.variant)):
        return _train_in(folder, config, dataset, env, options)


def _train_in(folder: Path, config: Config, dataset: Any, env: Any, options: dict) -> Path:
    data = Windows(dataset, env, config)
    torch.manual_seed(config.seed)
    model = DiffusionPolicy(config, data).to(config.device)
    parts: dict[str, Any] = {
        "model": model,
        "average": AveragedModel(model, multi_avg_fn=_follow).eval(),
        "optimizer": _optimizer(model, config),
    }
    settings = _settings_of(config)
    settings |= {"dataset": dataset.id, "episodes": data.episodes, "samples": len(data.training)}
    progress = _resume(folder, parts, settings)

    while progress["steps"] < config.steps:
        start, losses = time.perf_counter(), []
        for step in range(progress["steps"], config.steps):
            losses.append(_step(config, data, step, **parts))
            if time.perf_counter() - start > config.save_seconds:
                break
        progress["steps"] += len(losses)
        progress["seconds"] += time.perf_counter() - start
        if not math.isfinite(loss := torch.stack(losses).mean().item()):
            raise RuntimeError("The loss is not finite. Lower --learning-rate, in another --out.")
        states = {name: part.state_dict() for name, part in parts.items()}
        write_checkpoint(
            folder / "checkpoint.pt", {"version": VERSION, "progress": progress, **states}
        )
        error = _validate(parts["average"].module, data, config)
        print(
            f"{progress['steps']:>8,} of {config.steps:,} steps  loss {loss:.5f}{error}", flush=True
        )

    graph = to_onnx(parts["average"].module.cpu(), data.observed(data.training[[0, 0]]), "plan")
    planner = {"execute": config.execute, "options": options}
    save_policy(
        folder / "policy.onnx", graph, env, {"trainer": "examples/diffusion", **progress}, planner
    )
    print(f"Wrote {folder / 'policy.onnx'}")
    return folder / "policy.onnx"


def _follow(averages: Any, weights: Any, count: Any) -> None:
    """The average's memory grows with the run."""
    for average, weight in zip(averages, weights, strict=True):
        average.lerp_(weight, (1 + float(count)) ** -EMA_POWER)


def _optimizer(model: DiffusionPolicy, config: Config) -> torch.optim.Optimizer:
    named = list(model.named_parameters())
    groups = [
        {"params": [p for name, p in named if name.startswith("eye.vit") == slow], "share": share}
        for slow, share in ((False, 1.0), (True, 0.1))
    ]
    if config.optimizer == "soap":
        return Soap(groups, config.learning_rate, refresh=25)
    return torch.optim.AdamW(groups, config.learning_rate, (0.95, 0.999), weight_decay=1e-6)


def _step(
    config: Config, data: Windows, step: int, model: Any, average: Any, optimizer: Any
) -> torch.Tensor:
    torch.manual_seed(config.seed << 32 | step)  # So a resumed run is the same run.
    share = min(
        (step + 1) / max(config.warmup, 1), (1 + math.cos(math.pi * step / config.steps)) / 2
    )
    for group in optimizer.param_groups:
        group["lr"] = config.learning_rate * share * group["share"]
    steps = data.training[torch.randint(len(data.training), (config.batch,))]
    seen = {key: values.to(config.device) for key, values in data.observed(steps).items()}
    loss = model.loss(seen, *(values.to(config.device) for values in data.planned(steps)))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    average.update_parameters(model)
    return loss.detach()


@torch.no_grad()
def _validate(model: DiffusionPolicy, data: Windows, config: Config) -> str:
    """How far the last step that is followed lies from the expert's, in held-out episodes."""
    if not len(steps := data.validation[:: len(data.validation) // 256 + 1]):
        return ""
    plan = model(*(values.to(config.device) for values in data.observed(steps).values())).cpu()
    errors = (plan - data.planned(steps)[0])[:, config.execute - 1]
    return f"  held-out error {1000 * errors[:, :3].norm(dim=1).mean():.2f} mm"


def _settings_of(config: Config) -> dict[str, Any]:
    settings = {name: value for name, value in asdict(config).items() if name not in LOCAL}
    return json.loads(json.dumps(settings))


def _resume(folder: Path, parts: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    if not (path := folder / "checkpoint.pt").exists():
        if (folder / "policy.onnx").exists():
            raise FileExistsError(
                f"A new run would replace {folder}/policy.onnx. Choose another --out."
            )
        return {"steps": 0, "seconds": 0.0, "settings": settings}
    saved = read_checkpoint(path, VERSION, "average")
    progress = saved["progress"]
    old = _settings_of(Config()) | progress["settings"]  # One that it lacks was at its default.
    if changed := [
        f"{n}={was}" for n, was in old.items() if n != "steps" and settings.get(n) != was
    ]:
        raise ValueError(f"{folder} holds a run with {', '.join(changed)}. Choose another --out.")
    if old["steps"] != settings["steps"]:
        if settings["steps"] <= progress["steps"]:
            raise ValueError(
                f"{folder} holds a run that has done {progress['steps']:,} steps. "
                "Raise --steps, or choose another --out."
            )
        # The learning rate has so far followed the cosine of another length.
        earlier = {"until_step": progress["steps"], "steps": old["steps"]}
        progress["earlier_budgets"] = [*progress.get("earlier_budgets", ()), earlier]
    for name, part in parts.items():
        part.load_state_dict(saved[name])
    return progress | {"settings": settings}
