"""What the robot handles: the models, and in `marker` and `food` the terms that tasks share."""

from pathlib import Path


def prop_file(prop: str) -> Path:
    """The model of one of these props by its name, or else the MJCF file at this path."""
    own = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.xml"))}
    if prop not in own and not Path(prop).is_file():
        raise ValueError(f"The prop {prop!r} is no MJCF file, and none of {', '.join(own)}.")
    return own.get(prop, Path(prop))
