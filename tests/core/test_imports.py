"""Modules can be read one after the other, and an env that draws nothing loads no renderer."""

import ast
from graphlib import TopologicalSorter

from helpers import ROOT, WALK, run_python

SOURCE = ROOT / "src"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported_by(path):
    """Imports within functions, and those only for type checkers, count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_no_modules_import_each_other_in_a_circle():
    imports = {name: set(imported_by(path)) for name, path in MODULES.items()}
    order = list(TopologicalSorter(imports).static_order())  # Raises with the circle.
    slots, state, task = (order.index(f"locomanip.core.{n}") for n in ("slots", "state", "task"))
    assert slots < state < task


def test_an_env_that_draws_nothing_loads_no_renderer():
    program = f"""
import sys, gymnasium as gym, locomanip
gym.make({WALK!r}, render_mode="rgb_array").reset()
print(*(name for name in sys.modules if name.startswith(("locomanip.rendering.", "OpenGL"))))
"""
    assert run_python(program).stdout.split() == ["locomanip.rendering.arrows"]
