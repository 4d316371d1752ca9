"""Training in several processes, which torchrun starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from locomanip.learning.learner import Machine


@contextmanager
def joined(device: str, threads: int | None) -> Iterator[Machine]:
    """This process's place among them. On CUDA, each takes its own GPU."""
    if threads:
        torch.set_num_threads(threads)
    if (processes := int(os.environ.get("WORLD_SIZE", "1"))) == 1:
        yield Machine(device, threads)
        return
    if device == "cuda":
        torch.cuda.set_device(device := f"cuda:{os.environ['LOCAL_RANK']}")
    torch.distributed.init_process_group("nccl" if device.startswith("cuda") else "gloo")
    try:
        yield Machine(device, threads, torch.distributed.get_rank(), processes)
    finally:
        torch.distributed.destroy_process_group()


def wait_for_all(machine: Machine) -> None:
    """So that the others read only what the first has finished writing."""
    if machine.processes > 1:
        torch.distributed.barrier()


def mean_of_all(scalars: dict[str, float], machine: Machine) -> dict[str, float]:
    """Each scalar's mean over the processes."""
    if machine.processes == 1:
        return scalars
    sums = torch.tensor(list(scalars.values()), device=machine.device.removeprefix("warp-"))
    torch.distributed.all_reduce(sums)
    return dict(zip(scalars, (sums / machine.processes).tolist(), strict=True))


def require_one(machine: Machine, learner: str) -> None:
    """For a learner that does not share its gradients."""
    if machine.processes > 1:
        raise ValueError(f"{learner} trains in one process. Run it without torchrun.")
