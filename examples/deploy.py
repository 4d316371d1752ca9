"""Drive a G1 from a policy file alone, with no locomanip: the loop that a robot would run.

locomanip export G1Seated-v0 scene.xml
python examples/deploy.py policy.onnx scene.xml 0.5 0 0
"""

import json
import os
import sys
from collections.abc import Sequence

import mujoco
import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read at import.
import onnxruntime


class Robot:
    """What Unitree's SDK offers, on MuJoCo. On hardware, replace this class."""

    def __init__(self, scene: str, joints: list[str]) -> None:
        self.model = model = mujoco.MjModel.from_xml_path(scene)
        self.data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, self.data, model.key("start").id)
        self.joints, self.motors = joints, [model.actuator(name).id for name in joints]

    def sense(self) -> tuple[np.ndarray, ...]:
        """The pelvis's gyroscope and its up direction, then the joints' angles and speeds."""
        mujoco.mj_forward(self.model, self.data)
        pelvis, joints = self.data.body("pelvis"), [self.data.joint(n) for n in self.joints]
        rotation = pelvis.xmat.reshape(3, 3)
        q, dq = np.array([(joint.qpos[0], joint.qvel[0]) for joint in joints]).T
        return pelvis.cvel[:3] @ rotation, rotation[2], q, dq

    def drive(self, q: np.ndarray, kp: list[float], kd: list[float], seconds: float) -> None:
        """Each motor applies kp (q - its angle) - kd (its speed), until the next call."""
        self.model.actuator_gainprm[self.motors, 0] = kp
        self.model.actuator_biasprm[self.motors, 1:3] = -np.transpose([kp, kd])
        self.data.ctrl[self.motors] = q
        mujoco.mj_step(self.model, self.data, round(seconds / self.model.opt.timestep))


def run(policy: str, scene: str, command: Sequence[float], seconds: float = 10.0) -> Robot:
    """Follow a velocity command. Every array of joints is in the order of Unitree's SDK."""
    session = onnxruntime.InferenceSession(policy)
    meta = json.loads(session.get_modelmeta().custom_metadata_map["locomanip"])
    motors, robot = meta["action"], Robot(scene, meta["joints"])
    action = np.zeros(len(meta["joints"]))
    for _ in range(round(seconds / meta["dt"])):
        gyro, up, q, dq = robot.sense()
        terms = {"gyro": gyro, "gravity": -up, "joint_pos": q - meta["default_pose"]}
        terms |= {"joint_vel": dq, "last_action": action, "command": np.array(command)}
        if unknown := [own["name"] for own in meta["observation"] if own["name"] not in terms]:
            raise ValueError(f"This loop is for the G1. It has no {', '.join(unknown)}.")
        row = np.concatenate([terms[own["name"]] * own["scale"] for own in meta["observation"]])
        inputs = {session.get_inputs()[0].name: row[None].astype(np.float32)}
        action = session.run(None, inputs)[0][0].clip(-1, 1)
        targets = motors["offset"] + motors["scale"] * action
        robot.drive(targets, motors["kp"], motors["kd"], meta["dt"])
    return robot


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit("Usage: deploy.py POLICY SCENE VX VY YAW_RATE")
    robot = run(sys.argv[1], sys.argv[2], [float(value) for value in sys.argv[3:]])
    print("After 10 s the pelvis is at", robot.data.body("pelvis").xpos.round(2))
