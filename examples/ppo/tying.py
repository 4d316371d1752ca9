"""Networks that are left-right symmetric by construction.

Each hidden unit has a twin that sees the mirror image, so every sample also teaches its mirror.
That does what mirrored samples and a mirror loss aim at, exactly and at half the cost. The result
is still a plain MLP.
"""

import torch
from rsl_rl.models import MLPModel

Mirror = tuple[torch.Tensor, torch.Tensor]
"""The order and signs for which `x[..., order] * signs` is the mirror image of x."""


class TiedWeights:
    """Keeps a model such that mirroring its input mirrors its output."""

    def __init__(self, model: MLPModel, inputs: Mirror, outputs: Mirror) -> None:
        self._normalizer, self._inputs = model.obs_normalizer, inputs
        layers = [layer for layer in model.mlp if isinstance(layer, torch.nn.Linear)]
        hidden = [_reversal(layer.bias) for layer in layers[:-1]]
        self._mirrors: dict[torch.Tensor, tuple[Mirror, ...]] = {}
        for layer, rows, columns in zip(layers, [*hidden, outputs], [inputs, *hidden], strict=True):
            self._mirrors |= {layer.weight: (rows, columns), layer.bias: (rows,)}
        if model.distribution is not None:
            self._mirrors[model.distribution.log_std_param] = ((outputs[0], outputs[1].abs()),)
        self.tie_weights()

    @torch.no_grad()
    def tie_weights(self) -> None:
        """Average each weight with its twin."""
        for parameter, mirrors in self._mirrors.items():
            _symmetrize(parameter, mirrors)

    def tie_gradients(self) -> None:
        """Make the gradients those of the batch together with its mirror image."""
        for parameter, mirrors in self._mirrors.items():
            if parameter.grad is not None:
                _symmetrize(parameter.grad, mirrors)

    def tie_normalizer(self) -> None:
        """Make the statistics those of the observations together with their mirror images."""
        normalizer, (order, signs) = self._normalizer, self._inputs
        mean, variance = normalizer._mean[0], normalizer._var[0]
        variance += ((mean - mean[order] * signs) / 2) ** 2
        _symmetrize(mean, (self._inputs,))
        _symmetrize(variance, ((order, signs.abs()),))
        normalizer._std[0] = variance.sqrt()


def _reversal(units: torch.Tensor) -> Mirror:
    return torch.arange(len(units), device=units.device).flip(0), torch.ones_like(units.detach())


def _symmetrize(values: torch.Tensor, mirrors: tuple[Mirror, ...]) -> None:
    """`mirrors` has one entry per axis."""
    image = values
    for axis, (order, signs) in enumerate(mirrors):
        image = image.index_select(axis, order) * signs.reshape(-1, *[1] * (values.ndim - axis - 1))
    values.add_(image).div_(2)
