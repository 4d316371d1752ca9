"""Observations and plans relative to the latest target, on scales that a small network resolves.

`compress` is linear within its unit and logarithmic beyond. So one network can tell a millimetre
near a fixture, and still cross a room.
"""

import torch

from locomanip.learning.diffusion.data import Batch

MM, DEGREE = 0.001, torch.pi / 180
PLAN_UNITS = (*[4 * MM] * 3, *[2 * DEGREE] * 3, 0.5 * MM)


def compress(values: torch.Tensor, unit: torch.Tensor | float) -> torch.Tensor:
    """sign(x) log(1 + |x|), for x in units."""
    return values.sign() * (1 + values.abs() / unit).log()


def features(seen: Batch) -> torch.Tensor:
    """(batch, values), from all the keys but the image.

    Earlier targets are left out. A planner that sees its own speed learns to keep it up, rather
    than to look.
    """
    target, base, width = seen["target"], seen["base"], seen["width"]
    latest, lag = target[:, -1:], (seen["pose"] - target).mean(1)
    parts = [
        latest,
        width[:, -1],
        compress(lag, 10 * MM),
        base[:, -1, :2] - latest[:, 0, :2],
        base[:, -1, 2:],
    ]
    if "fixtures" in seen:
        away, yaw = seen["fixtures"][..., :3] - latest[:, :, None, :3], seen["fixtures"][..., 3]
        # Twice the yaw, since a handle looks the same after half a turn. Both as complex numbers.
        cos, sin, x, y = (2 * yaw).cos(), (2 * yaw).sin(), latest[..., 7:8], -latest[..., 6:7]
        own_cos, own_sin = x * x - y * y, 2 * x * y
        askew = compress(sin * own_cos - cos * own_sin, 8 * DEGREE)
        parts += [away, compress(away, 4 * MM), cos, sin, askew, cos * own_cos + sin * own_sin]
    if "touch" in seen:
        touch = seen["touch"]
        area, felt = touch[..., 0], touch[..., 0].sign()
        parts += [touch, felt, compress(area, 0.05), felt * compress(touch[..., 1] - 0.5, 0.02)]
    return torch.cat([part.flatten(1) for part in parts], 1)


def encode(plan: torch.Tensor, seen: Batch) -> torch.Tensor:
    """Compress the pose, and the width's change. The touch stays as it is."""
    change = torch.cat((plan[..., :6], plan[..., 6:7] - seen["width"][:, -1:]), -1)
    return torch.cat((compress(change, plan.new_tensor(PLAN_UNITS)), plan[..., 7:]), -1)


def decode(code: torch.Tensor, seen: Batch) -> torch.Tensor:
    """The inverse."""
    change = code[..., :7].sign() * (code[..., :7].abs().exp() - 1) * code.new_tensor(PLAN_UNITS)
    return torch.cat((change[..., :6], change[..., 6:] + seen["width"][:, -1:], code[..., 7:]), -1)
