<!--
  Unitree Go2 with a D1 arm, a parallel gripper with two tactile pads, and a wrist camera.

  The Go2's names, joint frames, limits, inertias and joint losses are Unitree's figures. The arm's
  frames, masses and efforts, and all gains, are those of Zhou et al. The arm's centres of mass and
  inertias are our estimates, from the links' sizes.

  It collides with the ground (bit 1) and with props (bit 2), and not with itself. The pads meet
  props alone. A finger's joint measures from the middle of the gripper to its pad's face.
-->
<mujoco model="go2_d1">
  <compiler angle="radian"/>

  <default>
    <default class="go2">
      <site group="5" size="0.01"/>
      <joint armature="0.01" damping="0.1" frictionloss="0.2"/>
      <position kp="40" kv="1" forcerange="-23.7 23.7"/>
      <default class="go2_calf"><position forcerange="-45.43 45.43"/></default>

      <default class="go2_collision">
        <geom type="capsule" group="3" contype="0" conaffinity="3"/>
        <default class="go2_foot">
          <geom type="sphere" group="2" pos="-0.002 0 -0.213" size="0.022" priority="1" material="go2_dark"/>
        </default>
        <default class="d1_claw">
          <geom type="box" group="2" size="0.042 0.004 0.011" material="d1_claw"/>
        </default>
        <default class="d1_pad">
          <geom type="box" group="2" size="0.033 0.0015 0.0125" material="go2_dark" conaffinity="2"
                priority="1" condim="4" friction="1 0.005" solref="0.01 1" solimp="0.95 0.99 0.001"/>
        </default>
      </default>

      <default class="go2_shell">
        <geom type="capsule" group="2" contype="0" conaffinity="0" material="go2_shell"/>
        <default class="go2_dark"><geom material="go2_dark"/></default>
      </default>

      <default class="d1">
        <!-- With less armature than kv times half a physics step, these servos chatter. -->
        <joint armature="0.2" damping="0" frictionloss="0"/>
        <position kp="400" kv="40" forcerange="-10 10"/>
        <default class="d1_wrist"><position forcerange="-5 5"/></default>
        <default class="d1_finger">
          <joint type="slide" armature="0.1" ref="0.0315" range="0 0.0315"/>
          <position kp="2000" kv="20" forcerange="-15 15"/>
        </default>
      </default>
    </default>
  </default>

  <asset>
    <material name="go2_shell" rgba="0.72 0.74 0.79 1" specular="0.6" shininess="0.6"/>
    <material name="go2_dark" rgba="0.11 0.12 0.14 1" specular="0.4" shininess="0.5"/>
    <material name="d1_claw" rgba="0.95 0.5 0.12 1" specular="0.2"/>
  </asset>

  <worldbody>
    <body name="base_link" pos="0 0 0.32" childclass="go2">
      <inertial mass="6.921" pos="0.021112 0 -0.005366" fullinertia="0.02448 0.098077 0.107 0.00012166 0.00148481 -3.12005e-05"/>
      <freejoint name="floating_base_joint"/>
      <site name="imu" pos="-0.02557 0 0.04232"/>
      <geom name="trunk" class="go2_collision" type="box" size="0.1881 0.04675 0.057"/>
      <geom name="head" class="go2_collision" fromto="0.285 0 0.01 0.293 0 -0.06" size="0.047"/>
      <geom class="go2_shell" type="box" size="0.135 0.085 0.04" pos="0 0 -0.005"/>
      <geom class="go2_shell" fromto="-0.19 0 0.005 0.27 0 0.005" size="0.056"/>
      <geom class="go2_shell" type="ellipsoid" size="0.19 0.098 0.06"/>
      <geom class="go2_dark" type="ellipsoid" pos="0.305 0 0.005" size="0.028 0.03 0.042"/>
      <geom class="go2_dark" type="sphere" pos="0.293 0 -0.06" size="0.04"/>
      <body name="FR_hip" pos="0.1934 -0.0465 0">
        <inertial mass="0.678" pos="-0.0054 -0.00194 -0.000105" fullinertia="0.00048 0.000884 0.000596 3.01008e-06 1.10995e-06 1.42003e-06"/>
        <joint name="FR_hip_joint" axis="1 0 0" range="-1.0472 1.0472"/>
        <geom class="go2_shell" type="cylinder" fromto="0 -0.012 0 0 -0.075 0" size="0.046"/>
        <body name="FR_thigh" pos="0 -0.0955 0">
          <inertial mass="1.152" pos="-0.00374 0.0223 -0.0327" fullinertia="0.00584 0.0058 0.00103 -8.72e-05 -0.000289001 -0.000808"/>
          <joint name="FR_thigh_joint" axis="0 1 0" range="-1.5708 3.4907"/>
          <geom name="FR_thigh" class="go2_collision" fromto="-0.005 0 -0.02 -0.005 0 -0.205" size="0.017"/>
          <geom class="go2_shell" type="ellipsoid" size="0.049 0.025 0.049"/>
          <geom class="go2_shell" type="ellipsoid" pos="-0.006 0 -0.095" size="0.029 0.018 0.125"/>
          <body name="FR_calf" pos="0 0 -0.213">
            <inertial mass="0.241352" pos="0.00629595 0.000622121 -0.141417" fullinertia="0.00146354 0.00148999 5.32693e-05 -2.17545e-07 5.96681e-06 -1.22479e-05"/>
            <joint name="FR_calf_joint" axis="0 1 0" range="-2.7227 -0.83776"/>
            <geom name="FR_calf" class="go2_collision" fromto="0 0 -0.01 0.02 0 -0.15" size="0.012"/>
            <geom name="FR_foot" class="go2_foot"/>
            <site name="FR_foot" pos="-0.002 0 -0.213"/>
            <geom class="go2_shell" type="cylinder" fromto="0 -0.016 0 0 0.016 0" size="0.019"/>
            <geom class="go2_shell" fromto="0 0 0 0.021 0 -0.13" size="0.011"/>
            <geom class="go2_dark" fromto="0.021 0 -0.13 0.008 0 -0.2" size="0.009"/>
          </body>
        </body>
      </body>
      <body name="FL_hip" pos="0.1934 0.0465 0">
        <inertial mass="0.678" pos="-0.0054 0.00194 -0.000105" fullinertia="0.00048 0.000884 0.000596 -3.01008e-06 1.10995e-06 -1.42003e-06"/>
        <joint name="FL_hip_joint" axis="1 0 0" range="-1.0472 1.0472"/>
        <geom class="go2_shell" type="cylinder" fromto="0 0.012 0 0 0.075 0" size="0.046"/>
        <body name="FL_thigh" pos="0 0.0955 0">
          <inertial mass="1.152" pos="-0.00374 -0.0223 -0.0327" fullinertia="0.00584 0.0058 0.00103 8.72e-05 -0.000289001 0.000808"/>
          <joint name="FL_thigh_joint" axis="0 1 0" range="-1.5708 3.4907"/>
          <geom name="FL_thigh" class="go2_collision" fromto="-0.005 0 -0.02 -0.005 0 -0.205" size="0.017"/>
          <geom class="go2_shell" type="ellipsoid" size="0.049 0.025 0.049"/>
          <geom class="go2_shell" type="ellipsoid" pos="-0.006 0 -0.095" size="0.029 0.018 0.125"/>
          <body name="FL_calf" pos="0 0 -0.213">
            <inertial mass="0.241352" pos="0.00629595 -0.000622121 -0.141417" fullinertia="0.00146354 0.00148999 5.32693e-05 2.17545e-07 5.96681e-06 1.22479e-05"/>
            <joint name="FL_calf_joint" axis="0 1 0" range="-2.7227 -0.83776"/>
            <geom name="FL_calf" class="go2_collision" fromto="0 0 -0.01 0.02 0 -0.15" size="0.012"/>
            <geom name="FL_foot" class="go2_foot"/>
            <site name="FL_foot" pos="-0.002 0 -0.213"/>
            <geom class="go2_shell" type="cylinder" fromto="0 -0.016 0 0 0.016 0" size="0.019"/>
            <geom class="go2_shell" fromto="0 0 0 0.021 0 -0.13" size="0.011"/>
            <geom class="go2_dark" fromto="0.021 0 -0.13 0.008 0 -0.2" size="0.009"/>
          </body>
        </body>
      </body>
      <body name="RR_hip" pos="-0.1934 -0.0465 0">
        <inertial mass="0.678" pos="0.0054 -0.00194 -0.000105" fullinertia="0.00048 0.000884 0.000596 -3.01008e-06 -1.10995e-06 1.42003e-06"/>
        <joint name="RR_hip_joint" axis="1 0 0" range="-1.0472 1.0472"/>
        <geom class="go2_shell" type="cylinder" fromto="0 -0.012 0 0 -0.075 0" size="0.046"/>
        <body name="RR_thigh" pos="0 -0.0955 0">
          <inertial mass="1.152" pos="-0.00374 0.0223 -0.0327" fullinertia="0.00584 0.0058 0.00103 -8.72e-05 -0.000289001 -0.000808"/>
          <joint name="RR_thigh_joint" axis="0 1 0" range="-0.5236 4.5379"/>
          <geom name="RR_thigh" class="go2_collision" fromto="-0.005 0 -0.02 -0.005 0 -0.205" size="0.017"/>
          <geom class="go2_shell" type="ellipsoid" size="0.049 0.025 0.049"/>
          <geom class="go2_shell" type="ellipsoid" pos="-0.006 0 -0.095" size="0.029 0.018 0.125"/>
          <body name="RR_calf" pos="0 0 -0.213">
            <inertial mass="0.241352" pos="0.00629595 0.000622121 -0.141417" fullinertia="0.00146354 0.00148999 5.32693e-05 -2.17545e-07 5.96681e-06 -1.22479e-05"/>
            <joint name="RR_calf_joint" axis="0 1 0" range="-2.7227 -0.83776"/>
            <geom name="RR_calf" class="go2_collision" fromto="0 0 -0.01 0.02 0 -0.15" size="0.012"/>
            <geom name="RR_foot" class="go2_foot"/>
            <site name="RR_foot" pos="-0.002 0 -0.213"/>
            <geom class="go2_shell" type="cylinder" fromto="0 -0.016 0 0 0.016 0" size="0.019"/>
            <geom class="go2_shell" fromto="0 0 0 0.021 0 -0.13" size="0.011"/>
            <geom class="go2_dark" fromto="0.021 0 -0.13 0.008 0 -0.2" size="0.009"/>
          </body>
        </body>
      </body>
      <body name="RL_hip" pos="-0.1934 0.0465 0">
        <inertial mass="0.678" pos="0.0054 0.00194 -0.000105" fullinertia="0.00048 0.000884 0.000596 3.01008e-06 -1.10995e-06 -1.42003e-06"/>
        <joint name="RL_hip_joint" axis="1 0 0" range="-1.0472 1.0472"/>
        <geom class="go2_shell" type="cylinder" fromto="0 0.012 0 0 0.075 0" size="0.046"/>
        <body name="RL_thigh" pos="0 0.0955 0">
          <inertial mass="1.152" pos="-0.00374 -0.0223 -0.0327" fullinertia="0.00584 0.0058 0.00103 8.72e-05 -0.000289001 0.000808"/>
          <joint name="RL_thigh_joint" axis="0 1 0" range="-0.5236 4.5379"/>
          <geom name="RL_thigh" class="go2_collision" fromto="-0.005 0 -0.02 -0.005 0 -0.205" size="0.017"/>
          <geom class="go2_shell" type="ellipsoid" size="0.049 0.025 0.049"/>
          <geom class="go2_shell" type="ellipsoid" pos="-0.006 0 -0.095" size="0.029 0.018 0.125"/>
          <body name="RL_calf" pos="0 0 -0.213">
            <inertial mass="0.241352" pos="0.00629595 -0.000622121 -0.141417" fullinertia="0.00146354 0.00148999 5.32693e-05 2.17545e-07 5.96681e-06 1.22479e-05"/>
            <joint name="RL_calf_joint" axis="0 1 0" range="-2.7227 -0.83776"/>
            <geom name="RL_calf" class="go2_collision" fromto="0 0 -0.01 0.02 0 -0.15" size="0.012"/>
            <geom name="RL_foot" class="go2_foot"/>
            <site name="RL_foot" pos="-0.002 0 -0.213"/>
            <geom class="go2_shell" type="cylinder" fromto="0 -0.016 0 0 0.016 0" size="0.019"/>
            <geom class="go2_shell" fromto="0 0 0 0.021 0 -0.13" size="0.011"/>
            <geom class="go2_dark" fromto="0.021 0 -0.13 0.008 0 -0.2" size="0.009"/>
          </body>
        </body>
      </body>
      <body name="arm_base" pos="-0.02 0 0.057">
        <inertial mass="1.287" pos="0 0 0.03" diaginertia="0.0014 0.0014 0.002"/>
        <geom class="go2_dark" type="cylinder" fromto="0 0 0 0 0 0.072" size="0.054"/>
        <body name="arm_link_1" pos="0 0 0.0738">
          <inertial mass="0.408" pos="0 0 0.04" diaginertia="0.00035 0.00035 0.00028"/>
          <joint name="arm_joint_1" class="d1" axis="0 0 -1" range="-2.36 2.36"/>
          <geom class="go2_shell" type="cylinder" fromto="0 0 0 0 0 0.045" size="0.038"/>
          <body name="arm_link_2" pos="0 -0.0276 0.0578">
            <inertial mass="0.472" pos="0 0.0276 0.16" diaginertia="0.0042 0.0042 0.00016"/>
            <joint name="arm_joint_2" class="d1" axis="0 1 0" range="-1.57 1.57"/>
            <geom name="upper_arm" class="go2_collision" fromto="0 0.0276 0.03 0 0.0276 0.27" size="0.026"/>
            <geom class="go2_dark" type="cylinder" fromto="0 -0.008 0 0 0.063 0" size="0.031"/>
            <geom class="go2_shell" type="box" pos="0 0.0276 0.135" size="0.018 0.023 0.135"/>
            <body name="arm_link_3" pos="0 -0.0004 0.27">
              <inertial mass="0.162" pos="0.018 0.028 0.035" diaginertia="8e-05 0.0001 8e-05"/>
              <joint name="arm_joint_3" class="d1" axis="0 1 0" range="-1.57 1.57"/>
              <geom class="go2_dark" type="cylinder" fromto="0 -0.003 0 0 0.059 0" size="0.027"/>
              <geom class="go2_shell" fromto="0 0.028 0.036 0.04 0.028 0.0413" size="0.025"/>
              <body name="arm_link_4" pos="0.05 0.0275 0.0413">
                <inertial mass="0.234" pos="0.095 0 0" diaginertia="6e-05 0.00055 0.00055"/>
                <joint name="arm_joint_4" class="d1" axis="1 0 0" range="-2.36 2.36"/>
                <geom name="forearm" class="go2_collision" fromto="0 0 0 0.155 0 0" size="0.025"/>
                <geom class="go2_shell" type="box" pos="0.08 0 0" size="0.072 0.021 0.017"/>
                <body name="arm_link_5" pos="0.1547 -0.0258 0">
                  <inertial mass="0.151" pos="0.045 0.0258 0" diaginertia="4e-05 9e-05 9e-05"/>
                  <joint name="arm_joint_5" class="d1" axis="0 1 0" range="-1.57 1.57"/>
                  <geom class="go2_dark" type="cylinder" fromto="0 -0.002 0 0 0.054 0" size="0.023"/>
                  <geom class="go2_shell" type="cylinder" fromto="0.01 0.0258 0 0.076 0.0258 0" size="0.021"/>
                  <body name="arm_link_6" pos="0.0777 0.0258 -0.0011">
                    <inertial mass="0.173" pos="0.04 0 0" diaginertia="0.00012 0.0001 0.00017"/>
                    <joint name="arm_joint_6" class="d1" axis="1 0 0" range="-2.36 2.36"/>
                    <site name="gripper" pos="0.121 0 0.0031"/>
                    <!-- 75° wide, and tilted down by 15°. -->
                    <camera name="wrist" pos="0.0518 0 0.0731" xyaxes="0 -1 0 0.258819 0 0.965926" fovy="59.84" resolution="160 120"/>
                    <geom name="palm" class="go2_collision" type="box" group="2" pos="0.05 0 0.003" size="0.02 0.045 0.017" material="go2_dark"/>
                    <geom class="go2_dark" type="cylinder" fromto="0 0 0 0.035 0 0" size="0.023"/>
                    <geom class="go2_shell" fromto="0.036 0 0.02 0.036 0 0.06" size="0.005"/>
                    <geom class="go2_dark" type="box" pos="0.039 0 0.076" euler="0 0.262 0" size="0.011 0.028 0.018"/>
                    <body name="left_finger" pos="0.0718 0.0334 0.0031">
                      <inertial mass="0.027" pos="0.035 0.004 0" diaginertia="1.6e-06 1.7e-05 1.6e-05"/>
                      <joint name="left_finger_joint" class="d1_finger" axis="0 1 0"/>
                      <geom name="left_pad" class="d1_pad" pos="0.0492 -0.0004 0"/>
                      <geom name="left_finger" class="d1_claw" pos="0.04 0.0051 0"/>
                    </body>
                    <body name="right_finger" pos="0.0718 -0.0334 0.0031">
                      <inertial mass="0.027" pos="0.035 -0.004 0" diaginertia="1.6e-06 1.7e-05 1.6e-05"/>
                      <joint name="right_finger_joint" class="d1_finger" axis="0 -1 0"/>
                      <geom name="right_pad" class="d1_pad" pos="0.0492 0.0004 0"/>
                      <geom name="right_finger" class="d1_claw" pos="0.04 -0.0051 0"/>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="FR_hip_joint" joint="FR_hip_joint" class="go2"/>
    <position name="FR_thigh_joint" joint="FR_thigh_joint" class="go2"/>
    <position name="FR_calf_joint" joint="FR_calf_joint" class="go2_calf"/>
    <position name="FL_hip_joint" joint="FL_hip_joint" class="go2"/>
    <position name="FL_thigh_joint" joint="FL_thigh_joint" class="go2"/>
    <position name="FL_calf_joint" joint="FL_calf_joint" class="go2_calf"/>
    <position name="RR_hip_joint" joint="RR_hip_joint" class="go2"/>
    <position name="RR_thigh_joint" joint="RR_thigh_joint" class="go2"/>
    <position name="RR_calf_joint" joint="RR_calf_joint" class="go2_calf"/>
    <position name="RL_hip_joint" joint="RL_hip_joint" class="go2"/>
    <position name="RL_thigh_joint" joint="RL_thigh_joint" class="go2"/>
    <position name="RL_calf_joint" joint="RL_calf_joint" class="go2_calf"/>
    <position name="arm_joint_1" joint="arm_joint_1" class="d1"/>
    <position name="arm_joint_2" joint="arm_joint_2" class="d1"/>
    <position name="arm_joint_3" joint="arm_joint_3" class="d1"/>
    <position name="arm_joint_4" joint="arm_joint_4" class="d1_wrist"/>
    <position name="arm_joint_5" joint="arm_joint_5" class="d1_wrist"/>
    <position name="arm_joint_6" joint="arm_joint_6" class="d1_wrist"/>
    <position name="left_finger_joint" joint="left_finger_joint" class="d1_finger"/>
    <position name="right_finger_joint" joint="right_finger_joint" class="d1_finger"/>
  </actuator>
</mujoco>
