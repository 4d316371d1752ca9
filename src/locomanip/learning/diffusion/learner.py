"""Recording the demonstrations, and an iteration of gradient steps on them."""

import math
from pathlib import Path
from typing import Any

import torch
from torch.optim.swa_utils import AveragedModel

from locomanip.demonstrations import record
from locomanip.learning.changes import described
from locomanip.learning.diffusion.data import Windows, env_for, open_dataset
from locomanip.learning.diffusion.model import DiffusionPolicy
from locomanip.learning.diffusion.settings import Data, Diffusion, Updates
from locomanip.learning.learner import Job
from locomanip.learning.processes import require_one
from locomanip.learning.soap import Soap
from locomanip.policies import save_policy
from locomanip.policies.exporting import to_onnx

STEPS = 50
"""In an iteration."""
EMA_POWER = 0.75


class DiffusionLearner:
    """The `Learner` of `Diffusion`. It exports a moving average of its weights."""

    shown = ("loss/loss", "run/held_out_mm")

    def __init__(self, settings: Diffusion, job: Job) -> None:
        require_one(job.machine, "The planner")
        if job.init:
            raise ValueError("A planner cannot be fine-tuned from its file. Resume its run.")
        self._settings, self._seed = settings, job.seed
        self._device = job.machine.device.removeprefix("warp-")
        if self._device.startswith("cuda") and not torch.cuda.is_available():
            raise RuntimeError("torch sees no GPU. Pass --device cpu.")
        dataset = _dataset(settings.data, job)
        self._env, self._options = env_for(dataset, job.env_id, settings.plans)
        self.data = Windows(dataset, self._env, settings)
        self._size = [self.data.episodes, len(self.data.training)]
        torch.manual_seed(job.seed)
        self.model = DiffusionPolicy(settings, self.data).to(self._device)
        self.average = AveragedModel(self.model, multi_avg_fn=_follow).eval()
        self._optimizer = _optimizer(self.model, settings.updates)
        if job.state:
            if job.state["data"] != self._size:
                raise ValueError(f"The demonstrations have changed since {job.folder} began.")
            for name, part in self._parts().items():
                part.load_state_dict(job.state[name])

    def iterate(self, done: int, budget: int) -> tuple[int, dict[str, float]]:
        losses = [self._step(step, budget) for step in range(done, min(done + STEPS, budget))]
        if not math.isfinite(loss := torch.stack(losses).mean().item()):
            raise RuntimeError("The loss is not finite. Lower learning_rate, in another --out.")
        return len(losses), {"loss/loss": loss, "run/held_out_mm": self._held_out_error()}

    def _step(self, step: int, budget: int) -> torch.Tensor:
        updates, data = self._settings.updates, self.data
        torch.manual_seed(self._seed << 32 | int(self.average.n_averaged))  # So resuming is exact.
        cosine = (1 + math.cos(math.pi * step / budget)) / 2
        share = min((step + 1) / max(updates.warmup, 1), cosine)
        for group in self._optimizer.param_groups:
            group["lr"] = updates.learning_rate * share * group["share"]
        steps = data.training[torch.randint(len(data.training), (updates.batch,))]
        seen = {key: values.to(self._device) for key, values in data.observed(steps).items()}
        loss = self.model.loss(seen, *(values.to(self._device) for values in data.planned(steps)))
        self._optimizer.zero_grad()
        loss.backward()
        self._optimizer.step()
        self.average.update_parameters(self.model)
        return loss.detach()

    @torch.no_grad()
    def _held_out_error(self) -> float:
        """How far the last step that is followed lies from the expert's, in mm."""
        data = self.data
        if not len(steps := data.validation[:: len(data.validation) // 64 + 1]):
            return math.nan
        plan = self.average(*(own.to(self._device) for own in data.observed(steps).values()))
        errors = (plan.cpu() - data.planned(steps)[0])[:, self._settings.plans.execute - 1]
        return 1000 * errors[:, :3].norm(dim=1).mean().item()

    def state_dict(self) -> dict[str, Any]:
        return {name: own.state_dict() for name, own in self._parts().items()} | {
            "data": self._size
        }

    def export(self, path: Path, training: dict[str, Any]) -> None:
        example = self.data.observed(self.data.training[[0, 0]])
        graph = to_onnx(self.average.module.cpu(), example, "plan")
        self.average.to(self._device)
        planner = {"execute": self._settings.plans.execute, "options": self._options}
        save_policy(path, graph, self._env, training, planner)

    def close(self) -> None:
        self._env.close()

    def _parts(self) -> dict[str, Any]:
        return {"model": self.model, "average": self.average, "optimizer": self._optimizer}


def _dataset(data: Data, job: Job) -> Any:
    """A run keeps its own recording, so that it never learns from that of an older task."""
    if data.dataset and job.env_kwargs:
        names = ", ".join(job.env_kwargs)
        raise ValueError(f"{names} would change a recording, but {data.dataset} is already made.")
    if data.dataset:
        return open_dataset(data.dataset)
    if not (folder := job.folder / "demonstrations").exists():
        print(f"Recording {data.demonstrations} demonstrations in {folder}", flush=True)
        record(
            job.env_id,
            episodes=data.demonstrations,
            seed=job.seed,
            num_threads=job.machine.threads,
            folder=folder,
            **job.env_kwargs,
        )
    dataset = open_dataset(str(folder))
    wanted = {"env_id": job.env_id, "seed": job.seed, **described(job.env_kwargs)}
    found = {n: own for n, own in dataset.storage.metadata["locomanip"].items() if n != "version"}
    if (found, dataset.total_episodes) != (wanted, data.demonstrations):
        raise ValueError(
            f"{folder} holds {dataset.total_episodes} episodes with {found}. Choose another --out."
        )
    return dataset


def _follow(averages: Any, weights: Any, count: Any) -> None:
    """The average's memory grows with the run."""
    for average, weight in zip(averages, weights, strict=True):
        average.lerp_(weight, (1 + float(count)) ** -EMA_POWER)


def _optimizer(model: DiffusionPolicy, updates: Updates) -> torch.optim.Optimizer:
    named = list(model.named_parameters())
    groups = [
        {"params": [p for name, p in named if name.startswith("eye.vit") == slow], "share": share}
        for slow, share in ((False, 1.0), (True, 0.1))
    ]
    if updates.optimizer == "soap":
        return Soap(groups, updates.learning_rate, refresh=25)
    return torch.optim.AdamW(groups, updates.learning_rate, (0.95, 0.999), weight_decay=1e-6)
