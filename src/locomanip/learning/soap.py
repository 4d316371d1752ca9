"""SOAP (Vyas et al., arXiv 2409.11321): Adam in the eigenbasis of Shampoo's preconditioner.

An update costs a little more than Adam's and gets further, which pays when steps are scarce.
"""

from collections.abc import Iterable
from typing import Any

import torch


class Soap(torch.optim.Optimizer):
    """Vectors get plain Adam. A group's `fixed_lr`, if it has one, overrides its `lr`.

    Under `torch.autocast`, a step's rotations are in the lower precision.
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float,
        betas: tuple[float, float] = (0.9, 0.99),
        refresh: int = 12,
    ) -> None:
        super().__init__(params, {"lr": lr, "betas": betas, "refresh": refresh})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update every parameter that has a gradient."""
        for group in self.param_groups:
            for param in group["params"]:
                if param.grad is not None:
                    direction = _direction(self.state[param], param.grad, group)
                    param.sub_(direction, alpha=group.get("fixed_lr", group["lr"]))


def _direction(state: dict[str, Any], grad: torch.Tensor, group: dict[str, Any]) -> torch.Tensor:
    first, second = group["betas"]
    if not state:
        state.update(count=0, mean=torch.zeros_like(grad), square=torch.zeros_like(grad))
        if grad.ndim == 2:
            state["moments"] = [grad.new_zeros(size, size) for size in grad.shape]
    state["count"] += 1
    count, mean = state["count"], state["mean"].lerp_(grad, 1 - first)

    if grad.ndim == 2:
        for moment, side in zip(state["moments"], (grad, grad.T), strict=True):
            moment.addmm_(side, side.T, beta=second, alpha=1 - second)
        if (count - 1) % group["refresh"] == 0:
            _refresh_bases(state)
        left, right = state["bases"]
        grad, mean = ((left.T @ own @ right).to(own.dtype) for own in (grad, mean))

    square = state["square"].lerp_(grad * grad, 1 - second)
    direction = mean / (1 - first**count) / ((square / (1 - second**count)).sqrt() + 1e-8)
    return left @ direction @ right.T if grad.ndim == 2 else direction


def _refresh_bases(state: dict[str, Any]) -> None:
    """Find the eigenvectors anew, and carry the second moments over to them."""
    bases = [torch.linalg.eigh(moment.cpu().double())[1].to(moment) for moment in state["moments"]]
    if "bases" in state:
        left, right = ((new.T @ old) ** 2 for new, old in zip(bases, state["bases"], strict=True))
        state["square"].copy_(left @ state["square"] @ right.T)
    state["bases"] = bases
