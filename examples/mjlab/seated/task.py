"""mjlab's stock velocity task, changed into `G1Seated-v0`.

The actor and the actions are laid out and scaled as there, so a policy runs in both.
"""

from dataclasses import replace
from math import pi, radians
from typing import Any

from mjlab.envs import ManagerBasedRlEnvCfg
from mjlab.envs.mdp import dr
from mjlab.managers.event_manager import EventTermCfg
from mjlab.managers.observation_manager import ObservationTermCfg
from mjlab.managers.reward_manager import RewardTermCfg
from mjlab.managers.scene_entity_config import SceneEntityCfg
from mjlab.managers.termination_manager import TerminationTermCfg
from mjlab.rl import RslRlOnPolicyRunnerCfg
from mjlab.sensor import ContactMatch, ContactSensorCfg
from mjlab.tasks.velocity import mdp
from mjlab.tasks.velocity.config.g1.rl_cfg import unitree_g1_ppo_runner_cfg
from mjlab.tasks.velocity.velocity_env_cfg import make_velocity_env_cfg
from mjlab.terrains import TerrainEntityCfg

from seated import scene, terms

PAPER_ACTION = 4.0
"""An action of 1 here is one of 4 in the paper, and in mjlab's own tasks."""
TOLERANCES = {
    "hip_pitch": 0.5,
    "hip_roll": 0.4,
    "hip_yaw": 0.2,
    "knee": 0.6,
    "ankle_pitch": 0.35,
    "ankle_roll": 0.1,
    "waist_yaw": 0.3,
    "waist_roll": 0.08,
    "waist_pitch": 0.2,
    "shoulder_pitch": 0.5,
    "shoulder_roll": 0.2,
    "shoulder_yaw": 0.15,
    "elbow": 0.35,
    "wrist": 0.3,
}
"""Of the posture, in rad."""
PUSH = {"x": 0.2, "y": 0.2, "z": 0.1, "roll": 0.2, "pitch": 0.2, "yaw": 0.3}


def env_cfg(*, play: bool = False) -> ManagerBasedRlEnvCfg:
    """With `play`, it has the conditions of `locomanip eval`: no noise and no pushes."""
    cfg, model = make_velocity_env_cfg(), scene.whole().compile()
    cfg.scene.terrain = TerrainEntityCfg(terrain_type="plane")
    cfg.scene.entities, cfg.scene.sensors = scene.entities(model), _sensors()
    cfg.sim, cfg.curriculum = scene.simulation(model), {}
    cfg.actions["joint_pos"].scale = scene.action_scale(model)
    cfg.viewer.body_name = "torso_link"
    for change in _observe, _reward, _terminate, _randomize:
        change(cfg)
    if play:
        cfg.observations["actor"].enable_corruption = False
        del cfg.events["push_robot"]
    return cfg


def runner_cfg() -> RslRlOnPolicyRunnerCfg:
    """The stock G1's PPO, for actions in [-1, 1]. It uploads nothing."""
    cfg = unitree_g1_ppo_runner_cfg()
    cfg.actor.distribution_cfg["init_std"] = 1 / PAPER_ACTION
    local = {"logger": "tensorboard", "upload_model": False}
    return replace(cfg, experiment_name="g1_seated", clip_actions=1.0, **local)


def _of(entity: str, **names: Any) -> dict[str, SceneEntityCfg]:
    return {"asset_cfg": SceneEntityCfg(entity, **names)}


def _feet() -> dict[str, SceneEntityCfg]:
    return _of("robot", site_names=("left_foot", "right_foot"))


def _sensors() -> tuple[ContactSensorCfg, ...]:
    floor, robot = ContactMatch("body", "terrain"), ContactMatch("subtree", "pelvis", "robot")
    seat, legs = (ContactMatch("body", name, "chair") for name in ("seat", "chair_legs"))
    pairs = {
        "feet_ground_contact": (ContactMatch("body", ".*_ankle_roll_link", "robot"), floor),
        "sitting": (ContactMatch("body", ("pelvis", ".*_hip_roll_link"), "robot"), seat),
        "casters": (ContactMatch("geom", ".*_caster", "chair"), floor),
        "soles": (ContactMatch("geom", ".*_sole_.*", "robot"), legs),
    }
    timed = "feet_ground_contact", "sitting"
    return (
        *(
            ContactSensorCfg(name, *pair, reduce="netforce", track_air_time=name in timed)
            for name, pair in pairs.items()
        ),
        ContactSensorCfg("self_collision", robot, robot, history_length=4),
    )


def _observe(cfg: ManagerBasedRlEnvCfg) -> None:
    actor, critic = (cfg.observations[group].terms for group in ("actor", "critic"))
    del actor["base_lin_vel"], actor["height_scan"], critic["height_scan"]
    actor["base_ang_vel"] = replace(actor["base_ang_vel"], func=mdp.base_ang_vel, params={})
    critic |= {
        "base_lin_vel": ObservationTermCfg(mdp.base_lin_vel),
        "base_ang_vel": ObservationTermCfg(mdp.base_ang_vel),
        "foot_height": ObservationTermCfg(terms.foot_height, _feet()),
        "seat": ObservationTermCfg(terms.seat_state),
        "seat_gravity": ObservationTermCfg(mdp.projected_gravity, _of("chair")),
    }
    for name in "casters", "sitting", "soles":
        for kind, term in ("contact", mdp.foot_contact), ("force", mdp.foot_contact_forces):
            critic[f"{name}_{kind}"] = ObservationTermCfg(term, {"sensor_name": name})


def _reward(cfg: ManagerBasedRlEnvCfg) -> None:
    def stock(name: str, weight: float, **params: Any) -> RewardTermCfg:
        return replace(cfg.rewards[name], weight=weight, params=cfg.rewards[name].params | params)

    def term(func: Any, weight: float, **params: Any) -> RewardTermCfg:
        return RewardTermCfg(func=func, weight=weight, params=params)

    tolerances = {f".*{joint}.*": value for joint, value in TOLERANCES.items()}
    cfg.rewards = {
        "linear_tracking": stock("track_linear_velocity", 2.0),
        "yaw_tracking": term(terms.yaw_tracking, 2.0),
        "torso_upright": stock("upright", 1.0, **_of("robot", body_names="torso_link")),
        "chair_upright": stock("upright", 1.0, **_of("chair", body_names="seat")),
        "posture": term(mdp.posture, 1.0, std=tolerances, **_of("robot", joint_names=".*")),
        "seat_position": term(terms.seat_position, 0.5),
        "seat_contact": term(terms.seat_contact, 0.5),
        "keep_still": term(terms.keep_still, -1.0),
        "foot_clearance": term(terms.foot_clearance, -2.0, **_feet()),
        "foot_slip": stock("foot_slip", -0.25, **_feet()),
        "landing": stock("soft_landing", -1e-3, command_threshold=0.1),
        "torso_rate": stock("body_ang_vel", -0.05, **_of("robot", body_names="torso_link")),
        "angular_momentum": stock("angular_momentum", -0.02, sensor_name="robot/momentum"),
        "self_collision": term(mdp.self_collision_cost, -1.0, sensor_name="self_collision"),
        "joint_limits": stock("dof_pos_limits", -1.0),
        "joint_acceleration": term(mdp.joint_acc_l2, -2.5e-7),
        "action_rate": term(mdp.action_rate_l2, -0.1 * PAPER_ACTION**2),
        "action_acceleration": term(mdp.action_acc_l2, -0.01 * PAPER_ACTION**2),
    }


def _terminate(cfg: ManagerBasedRlEnvCfg) -> None:
    del cfg.terminations["out_of_terrain_bounds"]
    tilt = {"limit_angle": radians(70), **_of("chair")}
    cfg.terminations |= {
        "chair_tilt": TerminationTermCfg(mdp.bad_orientation, tilt),
        "off_seat": TerminationTermCfg(terms.off_seat),
    }


def _randomize(cfg: ManagerBasedRlEnvCfg) -> None:
    def draw(func: Any, ranges: Any, operation: str, **names: str) -> EventTermCfg:
        params = {"ranges": ranges, "operation": operation, **_of("chair", **names)}
        return EventTermCfg(func=func, mode="startup", params=params)

    events = cfg.events
    events["reset_base"].params["pose_range"] = {}
    events["push_robot"].interval_range_s = 2.0, 5.0
    events["push_robot"].params["velocity_range"] = {axis: (-v, v) for axis, v in PUSH.items()}
    events["foot_friction"].params |= _of("robot", geom_names=".*_sole_.*")
    events["base_com"].params |= _of("robot", body_names="torso_link")
    scatter = {"pose_range": {"x": (-0.05, 0.05), "y": (-0.05, 0.05), "yaw": (-pi, pi)}}
    centre = {0: (-0.02, 0.02), 1: (-0.02, 0.02), 2: (-0.01, 0.01)}
    events |= {
        "chair_pose": replace(events["reset_base"], params=scatter | _of("chair")),
        "seat_com": draw(dr.body_com_offset, centre, "add", body_names="seat"),
        "seat_friction": draw(dr.geom_friction, (0.8, 1.4), "scale", geom_names="seat"),
        # mjlab cannot pick a ball joint's three axes. So draw them all, then the swivel again.
        "caster_damping": draw(dr.joint_damping, (0.6, 1.4), "scale"),
        "swivel_damping": draw(dr.joint_damping, (1.4, 2.2), "scale", joint_names="swivel"),
    }
