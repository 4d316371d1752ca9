"""The optimiser."""

import torch

from locomanip.learning.soap import Soap


def test_soap_solves_an_ill_conditioned_regression_that_adam_does_not():
    torch.manual_seed(0)
    inputs = (
        torch.randn(256, 12) * torch.logspace(-2, 0, 12) @ torch.linalg.qr(torch.randn(12, 12))[0]
    )
    targets, losses = inputs @ torch.randn(12, 4), []
    for optimizer_type in (Soap, torch.optim.Adam):
        weights = torch.zeros(12, 4, requires_grad=True)
        optimizer = optimizer_type([weights], lr=0.03)
        for _ in range(300):
            optimizer.zero_grad()
            (loss := (inputs @ weights - targets).square().mean()).backward()
            optimizer.step()
        losses.append(loss.item())
    assert losses[0] < losses[1] / 5
