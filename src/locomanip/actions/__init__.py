"""Ways to turn a policy's action into MuJoCo's controls, or into a controller's commands."""

from locomanip.actions.joints import JointTargets

__all__ = ["JointTargets"]
