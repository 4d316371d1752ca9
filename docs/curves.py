"""Draw the learning curves that ship beside the references: `python docs/curves.py`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from locomanip import env_ids
from locomanip.core.registry import entry_of

COLUMNS = {"reward": "reward per second", "failures": "failures per second"}
WINDOW = 10


def curves() -> dict[str, np.ndarray]:
    """The `curve.csv` of each run that made a reference."""
    paths = {
        env_id: Path(entry_of(env_id).reference or "", f"{env_id}.csv") for env_id in env_ids()
    }
    return {
        env_id: np.genfromtxt(path, delimiter=",", names=True)
        for env_id, path in paths.items()
        if path.exists()
    }


if __name__ == "__main__":
    runs = curves()
    figure = Figure((2.6 * len(runs), 4.4), layout="constrained")
    grid = figure.subplots(2, len(runs), sharex="col", sharey="row")
    for column, (env_id, rows) in zip(grid.T, runs.items(), strict=True):
        millions = rows["steps"] / 1e6
        for axes, (name, label) in zip(column, COLUMNS.items(), strict=True):
            means = np.convolve(rows[name], np.ones(WINDOW) / WINDOW, "valid")
            axes.plot(millions[WINDOW - 1 :], means, lw=1)
            for change in millions[:-1][np.diff(rows["stage"]) > 0]:
                axes.axvline(change, color="grey", ls=":", lw=1)
            axes.set(xlabel="steps, millions", ylabel=label)
            axes.label_outer()
        column[0].set_title(env_id, fontsize=10)
        column[1].set_yscale("log")
    figure.savefig(Path(__file__).parent / "images/curves.png")
