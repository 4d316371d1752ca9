"""A passive chair on five casters."""

from pathlib import Path

FILE = Path(__file__).with_suffix(".xml")
SEAT = "seat"
"""The body that carries the free joint, and its geom."""
COLUMN = "lower_column"
"""The body that swivels under the seat. Moving it down raises the seat."""
COLUMN_HEIGHT = -0.11
"""Its nominal height in its parent's frame, in m."""
LEGS = "chair_legs"
"""The body of the five legs, and parent of the casters."""
CASTERS = tuple(
    f"{place}_caster" for place in ("front", "left_front", "left_rear", "right_rear", "right_front")
)
