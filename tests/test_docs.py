"""The docs' code runs, their tables are current, and the layers are as they say."""

import ast
import json
import re
from itertools import product

import gymnasium as gym
import pytest

import locomanip
from docs.update import PAGES, ROOT, updated
from locomanip.policies import reference_path

LAYERS = [
    {"physics"},
    {"core", "maths"},
    {"rendering"},
    {"robots"},
    {"sensors"},
    {"commands", "kinematics"},
    {"rewards", "observations", "events", "terminations", "actions"},
    {"policies"},
    {"evaluation", "adapters", "browser"},
    {"demonstrations"},
    {"learning"},
    {"tasks"},
    {"testing"},
    {"cli"},
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_current_and_its_code_runs(page):
    text, registered, names = page.read_text(encoding="utf-8"), set(gym.registry), {}
    assert text == updated(page), "Run `python docs/update.py`."
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists(), link
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(re.sub(r"episodes=\d+", "episodes=2", code), names)
    for env_id in set(gym.registry) - registered:
        del gym.registry[env_id]


def test_the_readmes_four_readings_are_the_stored_scores():
    stored = json.loads(reference_path("G1Seated-v0").with_suffix(".json").read_text())["protocols"]
    for protocol, kind in product(("random", "disturbed"), ("rmse", "pooled")):
        row = (f"{stored[protocol]['metrics'][f'{kind}_{own}']:.3f}" for own in ("vx", "vy", "yaw"))
        assert " | ".join(row) in (ROOT / "README.md").read_text(encoding="utf-8")


def test_imports_point_one_way():
    level = {name: height for height, names in enumerate(LAYERS) for name in names}
    package = ROOT / "src/locomanip"
    for path in set(package.rglob("*.py")) - set(package.glob("__*.py")):
        own = path.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("locomanip"):
                for other in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    assert other == own or level[other] < level[own], f"{path} imports {other}"


def test_nothing_below_the_tasks_knows_an_id():
    names = "|".join(env_id.partition("-")[0] for env_id in locomanip.env_ids())
    package = ROOT / "src/locomanip"
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] not in ("tasks", "cli"):
            assert not re.findall(rf"\b(?:{names})-v", path.read_text(encoding="utf-8")), path
