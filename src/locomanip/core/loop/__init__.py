"""The step loop.

`loop` runs a step and a reset, and `building` makes the model that the terms ask for. `binding`
puts the ops of these parts in order: `actions`, `commands`, `observer`, `scoring` and `resets`.
"""

from locomanip.core.loop.loop import Loop

__all__ = ["Loop"]
