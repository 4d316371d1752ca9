"""Score a shipped policy by every protocol, and store the reports beside it.

Usage: `python benchmarks/score_references.py G1Seated-v0`. `evaluate` prints these figures in its
`reference` column.
"""

import json
from pathlib import Path

import tyro

import locomanip
from locomanip.core.files import replacing
from locomanip.core.registry import entry_of
from locomanip.evaluation import protocols_of


def main(
    env_id: str,
    /,
    plots: Path | None = None,
    only: tuple[str, ...] = (),
    threads: int | None = None,
) -> None:
    """Run each protocol at its full size with seed 0.

    Args:
        env_id: The task.
        plots: A folder for pictures.
        only: Run these protocols, and keep the same policy's stored reports of the others.
        threads: CPU threads; all cores by default.
    """
    checksum, reports = locomanip.load_policy(env_id).metadata["sha256"], {}
    path = Path(entry_of(env_id).reference or ".", f"{env_id}.json")
    if only and path.exists() and (old := json.loads(path.read_text()))["sha256"] == checksum:
        reports = old["protocols"]
    for protocol in only or protocols_of(env_id):
        report = locomanip.evaluate(env_id, protocol=protocol, env_kwargs={"num_threads": threads})
        print(report, end="\n\n", flush=True)
        if plots and report.draw:
            report.plot(plots / f"{env_id}_{protocol}.png")
        reports[protocol] = {k: v for k, v in report.as_dict().items() if "reference" not in k}
    scores = {"version": 1, "sha256": checksum, "protocols": reports}
    with replacing(path) as file:
        file.write(json.dumps(scores, indent=1).encode() + b"\n")


if __name__ == "__main__":
    tyro.cli(main)
