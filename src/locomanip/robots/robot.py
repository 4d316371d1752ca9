"""What a task needs to know of a robot."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from xml.sax.saxutils import quoteattr

import mujoco

from locomanip.core.frozen import FrozenDict, freeze_fields
from locomanip.core.model.linkages import Linkages
from locomanip.core.model.symmetry import Symmetry
from locomanip.core.names import matching
from locomanip.robots.actuators import Servo, joint_range, servo

GROUND = Path(__file__).with_name("ground.xml")


@dataclass(frozen=True, kw_only=True, eq=False)
class Robot:
    """A model, and the roles of its parts.

    The fields are what an MJCF file cannot say. Gains, limits and the mirror are read from the
    model when they are first asked for.
    """

    file: Path
    """The robot alone, with a position actuator on each joint and its base at standing height."""
    base: str
    """The body that floats. Its x axis is ahead, and its z axis up."""
    pose: Mapping[str, float]
    """The joints in the order of the robot's SDK, with their angles when it stands, in rad."""
    imu: str
    """The body that carries the IMU."""
    feet: tuple[str, ...]
    """The geoms or bodies that bear its weight, one for each leg."""
    foot_frames: tuple[str, ...]
    """The sites or bodies whose heights and velocities count as those of the feet."""
    speed_limits: Mapping[str, float] = field(default_factory=dict)
    """In rad/s, by patterns of joint names."""

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def joints(self) -> tuple[str, ...]:
        """In the order of its SDK."""
        return tuple(self.pose)

    def joints_like(self, pattern: str) -> tuple[str, ...]:
        """Those in whose names this regular expression is found."""
        return tuple(matching(pattern, self.pose, "joint"))

    def posed(self, angles: Mapping[str, float]) -> dict[str, float]:
        """Its standing pose, with other angles for the joints that match these patterns."""
        changed = {j: angle for like, angle in angles.items() for j in self.joints_like(like)}
        return {**self.pose, **changed}

    def spec(self) -> mujoco.MjSpec:
        """The robot alone, to edit and compile."""
        return self._checked(_joined(self.file))

    def scene(self, *props: Path) -> mujoco.MjSpec:
        """The robot and these MJCF files on a flat floor, under a sun whose shadows follow it."""
        spec = self._checked(_joined(GROUND, self.file, *props))
        spec.body(self.base).add_light(
            name="sun",
            type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
            mode=mujoco.mjtCamLight.mjCAMLIGHT_TRACK,
            pos=(1.5, 0.0, 3.0),
            dir=(-0.5, 0.0, -1.0),  # Along an axis: a slanted sun speckles the floor with shadow.
            diffuse=(0.65, 0.63, 0.6),
        )
        return spec

    @cached_property
    def servos(self) -> Mapping[str, Servo]:
        """Each joint's gains `kp` and `kd`, and its `torque_range`."""
        return FrozenDict({joint: servo(self._model, joint) for joint in self.pose})

    @cached_property
    def ranges(self) -> Mapping[str, tuple[float, float]]:
        """Each joint's limits, in rad. They are infinite if it has none."""
        return FrozenDict({joint: joint_range(self._model, joint) for joint in self.pose})

    @cached_property
    def mirror(self) -> Mapping[str, tuple[str, int] | None]:
        """Each joint's twin on the other side and the sign of its motion there, if it has one."""
        symmetry = Symmetry(self._model, self.base, Linkages(self._model, self.pose).start)
        return FrozenDict({joint: symmetry.joint(joint) for joint in self.pose})

    @cached_property
    def _model(self) -> mujoco.MjModel:
        return self.spec().compile()

    def _checked(self, spec: mujoco.MjSpec) -> mujoco.MjSpec:
        roles = (
            ("base", (self.base,), ("body",)),
            ("pose", self.joints, ("joint",)),
            ("imu", (self.imu,), ("body",)),
            ("feet", self.feet, ("geom", "body")),
            ("foot_frames", self.foot_frames, ("site", "body")),
        )
        for role, names, kinds in roles:
            for name in names:
                if not any(getattr(spec, kind)(name) for kind in kinds):
                    raise ValueError(
                        f"The robot's `{role}` names {name!r}, but {self.file} has no such "
                        f"{' or '.join(kinds)}."
                    )
        return spec


def _joined(*files: Path) -> mujoco.MjSpec:
    paths = (quoteattr(str(Path(file).resolve(strict=True))) for file in files)
    includes = "".join(f"<include file={path}/>" for path in paths)
    return mujoco.MjSpec.from_string(f"<mujoco>{includes}</mujoco>")
