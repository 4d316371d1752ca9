"""How Unitree names the parts of its humanoids."""

SIDES = ("left", "right")
_SHOULDER = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw")
_WRIST = ("wrist_roll", "wrist_pitch", "wrist_yaw")


def both(*parts: str) -> tuple[str, ...]:
    """These parts on the left, and then on the right."""
    return tuple(f"{side}_{part}" for side in SIDES for part in parts)


def joints(*names: str) -> tuple[str, ...]:
    """The joints of these names."""
    return tuple(f"{name}_joint" for name in names)


ARMS = both(*joints(*_SHOULDER, "elbow", *_WRIST))
