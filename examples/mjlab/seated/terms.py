"""The terms that mjlab has no stock one for. locomanip's docs/g1.md has their formulas."""

import torch
from mjlab.envs import ManagerBasedRlEnv
from mjlab.managers.scene_entity_config import SceneEntityCfg
from mjlab.utils.lab_api.math import quat_apply_inverse


def seat_state(env: ManagerBasedRlEnv) -> torch.Tensor:
    """The seat's position and velocity as seen from the pelvis."""
    robot, chair = env.scene["robot"].data, env.scene["chair"].data
    gaps = (
        chair.root_link_pos_w - robot.root_link_pos_w,
        chair.root_link_lin_vel_w - robot.root_link_lin_vel_w,
        chair.root_link_ang_vel_w - robot.root_link_ang_vel_w,
    )
    return torch.cat([quat_apply_inverse(robot.root_link_quat_w, gap) for gap in gaps], 1)


def foot_height(env: ManagerBasedRlEnv, asset_cfg: SceneEntityCfg) -> torch.Tensor:
    """The floor is flat, so this needs none of the stock term's rays."""
    return env.scene["robot"].data.site_pos_w[:, asset_cfg.site_ids, 2]


def foot_clearance(env: ManagerBasedRlEnv, asset_cfg: SceneEntityCfg) -> torch.Tensor:
    """Likewise."""
    speeds = env.scene["robot"].data.site_lin_vel_w[:, asset_cfg.site_ids, :2].norm(dim=-1)
    return ((foot_height(env, asset_cfg) - 0.1).abs() * speeds).sum(1) * _moving(env)


def yaw_tracking(env: ManagerBasedRlEnv) -> torch.Tensor:
    """The stock term counts the roll and pitch rates 20 times as much."""
    spin = env.scene["robot"].data.root_link_ang_vel_b
    error = env.command_manager.get_command("twist")[:, 2] - spin[:, 2]
    return (-(error.square() + 0.05 * spin[:, :2].square().sum(1)) / 0.2).exp()


def keep_still(env: ManagerBasedRlEnv) -> torch.Tensor:
    """How far the joints are from the pose, at rest."""
    robot = env.scene["robot"].data
    return (robot.joint_pos - robot.default_joint_pos).square().sum(1) * ~_moving(env)


def seat_position(env: ManagerBasedRlEnv) -> torch.Tensor:
    """The pelvis is over the seat."""
    gap = env.scene["robot"].data.root_link_pos_w - env.scene["chair"].data.root_link_pos_w
    return (-(gap[:, :2] / 0.2).square().sum(1) - ((gap[:, 2] - 0.28) / 0.18).square()).exp()


def seat_contact(env: ManagerBasedRlEnv) -> torch.Tensor:
    """The pelvis or a hip is on the seat."""
    return (env.scene["sitting"].data.found > 0).any(1).float()


def off_seat(env: ManagerBasedRlEnv) -> torch.Tensor:
    """None of them has been for a second."""
    return env.scene["sitting"].data.current_air_time.amin(1) >= 1.0


def _moving(env: ManagerBasedRlEnv) -> torch.Tensor:
    command = env.command_manager.get_command("twist")
    return command[:, :2].norm(dim=1) + command[:, 2].abs() > 0.05
