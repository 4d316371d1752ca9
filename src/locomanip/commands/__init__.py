"""Commands: what the policy is asked to do."""

from locomanip.commands.velocity import VELOCITY, VelocityCommand, command_size

__all__ = ["VELOCITY", "VelocityCommand", "command_size"]
