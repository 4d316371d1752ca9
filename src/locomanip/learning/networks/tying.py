"""Networks that are left-right symmetric by construction.

Each hidden unit has a twin that sees the mirror image, so every sample also teaches its mirror.
That does what mirrored samples and a mirror loss aim at, exactly and at half the cost. The result
is still a plain MLP.
"""

from itertools import accumulate, pairwise

import torch
from rsl_rl.models import MLPModel

Mirror = tuple[torch.Tensor, torch.Tensor]
"""The order and signs for which `x[..., order] * signs` is the mirror image of x."""
Tie = tuple[torch.nn.Sequential, Mirror, Mirror]
"""An MLP, and how its input and its output mirror."""


def reversal(size: int, device: torch.device) -> Mirror:
    """The mirror of hidden units: the first is the twin of the last, and so on."""
    return torch.arange(size, device=device).flip(0), torch.ones(size, device=device)


def part_of(mirror: Mirror, columns: slice) -> Mirror:
    """The mirror of some columns, which must hold each other's twins."""
    order = mirror[0][columns]
    return order - order.min(), mirror[1][columns]


def joined(*mirrors: Mirror) -> Mirror:
    """The mirror of these groups of columns side by side."""
    starts = accumulate((len(order) for order, _ in mirrors), initial=0)
    orders = [order + start for (order, _), start in zip(mirrors, starts, strict=False)]
    return torch.cat(orders), torch.cat([signs for _, signs in mirrors])


class TiedWeights:
    """Keeps a model such that mirroring its input mirrors its output.

    A model of several MLPs lists them with its method `ties(inputs, outputs)`.
    """

    def __init__(self, model: MLPModel, inputs: Mirror, outputs: Mirror) -> None:
        self._normalizer, self._inputs = model.obs_normalizer, inputs
        self._mirrors: dict[torch.Tensor, tuple[Mirror, ...]] = {}
        ties = getattr(model, "ties", lambda *mirrors: [(model.mlp, *mirrors)])
        for mlp, first, last in ties(inputs, outputs):
            layers = [layer for layer in mlp if isinstance(layer, torch.nn.Linear)]
            hidden = [reversal(layer.out_features, layer.bias.device) for layer in layers[:-1]]
            for layer, (columns, rows) in zip(
                layers, pairwise([first, *hidden, last]), strict=False
            ):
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


def _symmetrize(values: torch.Tensor, mirrors: tuple[Mirror, ...]) -> None:
    """`mirrors` has one entry per axis."""
    image = values
    for axis, (order, signs) in enumerate(mirrors):
        image = image.index_select(axis, order) * signs.reshape(-1, *[1] * (values.ndim - axis - 1))
    values.add_(image).div_(2)
