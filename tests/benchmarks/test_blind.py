"""Scripts with no touch, and the search over them."""

import numpy as np
import pytest
from helpers import FRUIT, REORIENT, REORIENT_V1

from benchmarks import blind_scripts
from benchmarks.blind import Trials, tune
from benchmarks.blind_scripts import FAMILIES


@pytest.mark.parametrize(
    ("family", "reads"), [(blind_scripts.ease, "nothing"), (blind_scripts.ladder, "first sight")]
)
def test_a_script_that_solves_reorient_v0_fails_v1(family, reads):
    settings = {name: np.full(8, own[0]) for name, own in FAMILIES[REORIENT][family].items()}
    old, new = (
        (Trials(env_id, reads).play(family, settings, seed=0) == 1).sum()
        for env_id in (REORIENT, REORIENT_V1)
    )
    assert old >= 5
    assert new <= 2


def test_a_script_that_reads_nothing_is_the_same_in_every_world():
    tables = []

    def family(see, settings):
        tables.append(see.values["fixtures"].std(0).max())
        return [blind_scripts.Key(0.1, see.target, settings.width)]

    for reads in ("nothing", "first sight"):
        Trials(FRUIT, reads).play(family, {"width": np.full(2, 0.06)}, seed=0)
    assert tables[0] == 0 < tables[1]


def test_the_search_finds_settings_that_its_first_guess_misses():
    class Window:
        fresh = iter(range(10))

        def play(self, family, settings, seed):
            error = abs(settings["x"] - 1.5)
            return np.where(error < 0.2, 1.0, -error)

    merit, settings = tune(Window(), None, {"x": (0.0, 1.0)}, generations=4, size=32)
    assert merit >= 1
    assert settings["x"] == pytest.approx(1.5, abs=0.2)
