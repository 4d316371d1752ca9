<!--
  Unitree H1-2 without hands, 27 joints. Names, joint frames, limits and inertias are Unitree's
  figures. Armature, damping, friction and gains are those of FAME's authors.

  It collides with the ground (bit 1) and with props (bit 2), and not with itself.
  A `load` site is a wrist roll link's centre of mass, and a `tip` is where a hand would mount.
-->
<mujoco model="h1_2">
  <compiler angle="radian"/>

  <default>
    <default class="h1_2">
      <site group="5" size="0.01"/>
      <joint armature="0.1" damping="1" frictionloss="0.2"/>

      <default class="hip"><position kp="200" kv="5" forcerange="-200 200"/></default>
      <default class="knee"><position kp="300" kv="7.5" forcerange="-300 300"/></default>
      <default class="ankle_pitch"><position kp="60" kv="1" forcerange="-60 60"/></default>
      <default class="ankle_roll"><position kp="40" kv="0.3" forcerange="-40 40"/></default>
      <default class="waist"><position kp="300" kv="5" forcerange="-200 200"/></default>
      <default class="shoulder"><position kp="200" kv="4" forcerange="-40 40"/></default>
      <default class="shoulder_yaw"><position kp="200" kv="4" forcerange="-18 18"/></default>
      <default class="elbow"><position kp="100" kv="1" forcerange="-18 18"/></default>
      <default class="wrist"><position kp="20" kv="0.5" forcerange="-19 19"/></default>

      <default class="collision">
        <geom type="capsule" group="3" contype="0" conaffinity="3"/>
        <!-- The ends of two capsules carry a foot. They lie just inside the sole's outline. -->
        <default class="sole"><geom size="0.01" priority="1"/></default>
      </default>

      <default class="visual">
        <geom type="capsule" group="2" contype="0" conaffinity="0" material="h1_2_shell"/>
        <default class="dark"><geom material="h1_2_dark"/></default>
      </default>
    </default>
  </default>

  <asset>
    <material name="h1_2_shell" rgba="0.3 0.32 0.36 1" specular="0.7" shininess="0.6"/>
    <material name="h1_2_dark" rgba="0.11 0.12 0.14 1" specular="0.4" shininess="0.5"/>
    <material name="h1_2_visor" rgba="0.15 0.65 1 1" emission="0.7"/>
  </asset>

  <worldbody>
    <body name="pelvis" pos="0 0 1.015" childclass="h1_2">
      <inertial mass="5.983" pos="-0.0004 3.7e-05 -0.046864" fullinertia="0.0491684 0.00902584 0.0531559 -1.98937e-05 -4.84606e-05 3.46577e-06"/>
      <freejoint name="floating_base_joint"/>
      <geom name="pelvis" class="collision" fromto="0 -0.12 -0.12 0 0.12 -0.12" size="0.07"/>
      <geom class="visual" fromto="0 -0.09 -0.045 0 0.09 -0.045" size="0.052"/>
      <geom class="dark" type="cylinder" fromto="0 0 -0.08 0 0 0.01" size="0.066"/>
      <body name="left_hip_yaw_link" pos="0 0.0875 -0.1632">
        <inertial mass="2.829" pos="0 -0.026197 0.006647" fullinertia="0.00455361 0.00568873 0.00354891 5.58464e-09 8.16838e-07 -0.000345157"/>
        <joint name="left_hip_yaw_joint" axis="0 0 1" range="-0.43 0.43"/>
        <geom class="dark" type="cylinder" fromto="0 -0.06 0 0 0.01 0" size="0.061"/>
        <geom class="dark" type="cylinder" fromto="0 0 0 0 0 0.08" size="0.04"/>
        <body name="left_hip_pitch_link" pos="0 0.0755 0">
          <inertial mass="2.92" pos="-0.00781 -0.004724 -6.3e-05" fullinertia="0.0055947 0.00386258 0.00445056 0.000143308 -1.18457e-05 -9.60673e-06"/>
          <joint name="left_hip_pitch_joint" axis="0 1 0" range="-3.14 2.5"/>
          <geom class="dark" type="cylinder" fromto="-0.057 0 0 0.05 0 0" size="0.06"/>
          <body name="left_hip_roll_link">
            <inertial mass="4.962" pos="0.004171 -0.008576 -0.194509" fullinertia="0.0463059 0.0479554 0.00891452 -0.00032262 -0.0011997 0.000288147"/>
            <joint name="left_hip_roll_joint" axis="1 0 0" range="-0.43 3.14"/>
            <geom name="left_thigh" class="collision" fromto="0 0 -0.1 0.005 0 -0.39" size="0.055"/>
            <geom class="visual" type="ellipsoid" pos="0 -0.003 -0.19" size="0.068 0.056 0.17"/>
            <geom class="visual" fromto="0.003 0 -0.08 0.007 0 -0.36" size="0.047"/>
            <geom class="dark" type="cylinder" fromto="0 -0.048 -0.4 0 0.048 -0.4" size="0.048"/>
            <body name="left_knee_link" pos="0 0 -0.4">
              <inertial mass="3.839" pos="0.000179 0.000121 -0.168936" fullinertia="0.0390024 0.0390424 0.00502983 -7.23602e-05 -0.00079451 -1.86621e-05"/>
              <joint name="left_knee_joint" axis="0 1 0" range="-0.12 2.19"/>
              <geom name="left_shin" class="collision" fromto="0 0 -0.06 0 0 -0.3" size="0.044"/>
              <geom class="visual" type="ellipsoid" pos="0 0 -0.17" size="0.05 0.045 0.18"/>
              <geom class="dark" fromto="0 0 -0.25 0 0 -0.39" size="0.022"/>
              <body name="left_ankle_pitch_link" pos="0 0 -0.4">
                <inertial mass="0.102" pos="-0.000294 0 -0.010794" fullinertia="2.3944e-05 2.1837e-05 1.3414e-05 0 1.21e-07 0"/>
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.897334 0.523598"/>
                <geom class="dark" type="sphere" pos="0 0 0" size="0.026"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.02">
                  <inertial mass="0.747" pos="0.029589 0 -0.015973" fullinertia="0.000648831 0.00343534 0.00358326 0 0.00015838 0"/>
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.261799 0.261799"/>
                  <site name="left_toe" pos="0.14 0 -0.04"/>
                  <site name="left_arch" pos="0 0 -0.04"/>
                  <site name="left_heel" pos="-0.08 0 -0.04"/>
                  <geom name="left_sole_inner" class="sole" fromto="-0.083 -0.038 -0.035 0.171 -0.024 -0.035"/>
                  <geom name="left_sole_outer" class="sole" fromto="-0.083 0.038 -0.035 0.171 0.024 -0.035"/>
                  <geom class="dark" type="box" pos="0.024 0 -0.037" size="0.108 0.041 0.008"/>
                  <geom class="dark" type="cylinder" fromto="0.132 0 -0.045 0.132 0 -0.029" size="0.041"/>
                  <geom class="visual" type="ellipsoid" pos="0.04 0 -0.026" size="0.122 0.039 0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_yaw_link" pos="0 -0.0875 -0.1632">
        <inertial mass="2.829" pos="0 0.026197 0.006647" fullinertia="0.00455361 0.00568873 0.00354891 -5.58464e-09 8.16838e-07 0.000345157"/>
        <joint name="right_hip_yaw_joint" axis="0 0 1" range="-0.43 0.43"/>
        <geom class="dark" type="cylinder" fromto="0 0.06 0 0 -0.01 0" size="0.061"/>
        <geom class="dark" type="cylinder" fromto="0 0 0 0 0 0.08" size="0.04"/>
        <body name="right_hip_pitch_link" pos="0 -0.0755 0">
          <inertial mass="2.92" pos="-0.00781 0.004724 -6.3e-05" fullinertia="0.0055947 0.00386258 0.00445056 -0.000143308 -1.18457e-05 9.60673e-06"/>
          <joint name="right_hip_pitch_joint" axis="0 1 0" range="-3.14 2.5"/>
          <geom class="dark" type="cylinder" fromto="-0.057 0 0 0.05 0 0" size="0.06"/>
          <body name="right_hip_roll_link">
            <inertial mass="4.962" pos="0.004171 0.008576 -0.194509" fullinertia="0.0463059 0.0479554 0.00891452 0.00032262 -0.0011997 -0.000288147"/>
            <joint name="right_hip_roll_joint" axis="1 0 0" range="-3.14 0.43"/>
            <geom name="right_thigh" class="collision" fromto="0 0 -0.1 0.005 0 -0.39" size="0.055"/>
            <geom class="visual" type="ellipsoid" pos="0 0.003 -0.19" size="0.068 0.056 0.17"/>
            <geom class="visual" fromto="0.003 0 -0.08 0.007 0 -0.36" size="0.047"/>
            <geom class="dark" type="cylinder" fromto="0 0.048 -0.4 0 -0.048 -0.4" size="0.048"/>
            <body name="right_knee_link" pos="0 0 -0.4">
              <inertial mass="3.839" pos="0.000179 -0.000121 -0.168936" fullinertia="0.0390024 0.0390424 0.00502983 7.23602e-05 -0.00079451 1.86621e-05"/>
              <joint name="right_knee_joint" axis="0 1 0" range="-0.12 2.19"/>
              <geom name="right_shin" class="collision" fromto="0 0 -0.06 0 0 -0.3" size="0.044"/>
              <geom class="visual" type="ellipsoid" pos="0 0 -0.17" size="0.05 0.045 0.18"/>
              <geom class="dark" fromto="0 0 -0.25 0 0 -0.39" size="0.022"/>
              <body name="right_ankle_pitch_link" pos="0 0 -0.4">
                <inertial mass="0.102" pos="-0.000294 0 -0.010794" fullinertia="2.3944e-05 2.1837e-05 1.3414e-05 0 1.21e-07 0"/>
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.897334 0.523598"/>
                <geom class="dark" type="sphere" pos="0 0 0" size="0.026"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.02">
                  <inertial mass="0.747" pos="0.029589 0 -0.015973" fullinertia="0.000648831 0.00343534 0.00358326 0 0.00015838 0"/>
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.261799 0.261799"/>
                  <site name="right_toe" pos="0.14 0 -0.04"/>
                  <site name="right_arch" pos="0 0 -0.04"/>
                  <site name="right_heel" pos="-0.08 0 -0.04"/>
                  <geom name="right_sole_inner" class="sole" fromto="-0.083 0.038 -0.035 0.171 0.024 -0.035"/>
                  <geom name="right_sole_outer" class="sole" fromto="-0.083 -0.038 -0.035 0.171 -0.024 -0.035"/>
                  <geom class="dark" type="box" pos="0.024 0 -0.037" size="0.108 0.041 0.008"/>
                  <geom class="dark" type="cylinder" fromto="0.132 0 -0.045 0.132 0 -0.029" size="0.041"/>
                  <geom class="visual" type="ellipsoid" pos="0.04 0 -0.026" size="0.122 0.039 0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="torso_link">
        <inertial mass="17.789" pos="0.000489 0.002797 0.20484" fullinertia="0.4873 0.40963 0.12785 -0.00053763 0.0020276 -0.000745806"/>
        <joint name="torso_joint" axis="0 0 1" range="-2.35 2.35"/>
        <site name="imu" pos="-0.04452 -0.01891 0.27756"/>
        <geom name="torso" class="collision" fromto="0 0 0.1 0 0 0.41" size="0.1"/>
        <geom name="head" class="collision" fromto="0.04 0 0.63 0.045 0 0.685" size="0.075"/>
        <geom class="visual" type="box" pos="0 0 0.255" size="0.073 0.05 0.235"/>
        <geom class="visual" type="cylinder" fromto="0 -0.04 0.02 0 -0.04 0.49" size="0.073"/>
        <geom class="visual" type="cylinder" fromto="0 0.04 0.02 0 0.04 0.49" size="0.073"/>
        <geom class="visual" fromto="0 -0.1 0.425 0 0.1 0.425" size="0.062"/>
        <geom class="dark" type="cylinder" fromto="0 0 0.49 0.015 0 0.6" size="0.033"/>
        <geom class="dark" type="ellipsoid" pos="0.045 0 0.67" size="0.078 0.071 0.09"/>
        <geom class="visual" type="ellipsoid" pos="0.08 0 0.675" size="0.048 0.054 0.02" material="h1_2_visor"/>
        <body name="left_shoulder_pitch_link" pos="0 0.14806 0.42333" quat="0.991445 0.130526 0 0">
          <inertial mass="1.327" pos="0.003053 0.06042 -0.0059" fullinertia="0.00058661 0.0003989 0.00052936 -2.01574e-05 2.98505e-06 2.23801e-05"/>
          <joint name="left_shoulder_pitch_joint" axis="0 1 0" range="-3.14 1.57"/>
          <geom class="dark" type="cylinder" fromto="0 0 0 0 0.06 0" size="0.042"/>
          <body name="left_shoulder_roll_link" pos="0.0342 0.061999 -0.0060011" quat="0.991445 -0.130526 0 0">
            <inertial mass="1.393" pos="-0.030932 -1e-06 -0.10609" fullinertia="0.0018408 0.00193464 0.000617734 3.97997e-07 -0.000483242 1.60995e-07"/>
            <joint name="left_shoulder_roll_joint" axis="1 0 0" range="-0.38 3.4"/>
            <geom class="dark" type="cylinder" fromto="-0.075 0 0 0.012 0 0" size="0.046"/>
            <geom class="visual" fromto="-0.034 0 -0.04 -0.034 0 -0.11" size="0.043"/>
            <body name="left_shoulder_yaw_link" pos="-0.0342 0 -0.1456">
              <inertial mass="1.505" pos="0.004583 0.001128 -0.001128" fullinertia="0.004199 0.0043139 0.00065755 -1.77853e-05 0.00018372 9.27799e-05"/>
              <joint name="left_shoulder_yaw_joint" axis="0 0 1" range="-2.66 3.01"/>
              <geom name="left_upper_arm" class="collision" fromto="0 0 0.12 0.005 0 -0.18" size="0.043"/>
              <geom class="visual" fromto="0 -0.004 -0.01 0 -0.006 -0.14" size="0.037"/>
              <geom class="dark" type="cylinder" fromto="0.006 -0.043 -0.182 0.006 0.038 -0.182" size="0.044"/>
              <body name="left_elbow_link" pos="0.006 0.0329 -0.182">
                <inertial mass="0.691" pos="0.077092 -0.028751 -0.009714" fullinertia="0.000318491 0.000861224 0.000897899 0.000224553 6.62064e-05 -2.33285e-05"/>
                <joint name="left_elbow_joint" axis="0 1 0" range="-0.95 3.18"/>
                <geom name="left_forearm" class="collision" fromto="0.02 -0.033 -0.01 0.18 -0.033 -0.011" size="0.036"/>
                <geom class="visual" fromto="0.03 -0.033 -0.008 0.1 -0.033 -0.011" size="0.035"/>
                <body name="left_wrist_roll_link" pos="0.121 -0.0329 -0.011">
                  <inertial mass="0.683" pos="0.035281 -0.00232 0.000337" fullinertia="0.000313275 0.000310412 0.000345998 1.65211e-05 -2.50099e-06 5.435e-06"/>
                  <joint name="left_wrist_roll_joint" axis="1 0 0" range="-3.01 2.75"/>
                  <site name="left_load" pos="0.035281 -0.00232 0.000337"/>
                  <geom class="dark" type="cylinder" fromto="0 0 0 0.07 0 0" size="0.034"/>
                  <body name="left_wrist_pitch_link" pos="0.087 0 0">
                    <inertial mass="0.484" pos="0.020395 3.6e-05 -0.002973" fullinertia="7.1364e-05 6.9915e-05 7.0702e-05 3.08017e-07 1.48502e-06 -8.80203e-08"/>
                    <joint name="left_wrist_pitch_joint" axis="0 1 0" range="-0.4625 0.4625"/>
                    <geom class="visual" fromto="0 0 0 0.02 0 0" size="0.03"/>
                    <body name="left_wrist_yaw_link" pos="0.02 0 0">
                      <inertial mass="0.124" pos="0.027967 9.6e-05 0.000739" fullinertia="0.0001373 0.000169998 8.4808e-05 -1.71004e-07 2.94197e-06 -2.50006e-08"/>
                      <joint name="left_wrist_yaw_joint" axis="0 0 1" range="-1.27 1.27"/>
                      <site name="left_tip" pos="0.063 0 0"/>
                      <geom class="dark" type="cylinder" fromto="0 0 -0.04 0 0 0.04" size="0.02"/>
                      <geom class="dark" type="cylinder" fromto="0.02 0 0 0.063 0 0" size="0.028"/>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
        <body name="right_shoulder_pitch_link" pos="0 -0.14806 0.42333" quat="0.991445 -0.130526 0 0">
          <inertial mass="1.327" pos="0.003053 -0.06042 -0.0059" fullinertia="0.00058661 0.0003989 0.00052936 2.01574e-05 2.98505e-06 -2.23801e-05"/>
          <joint name="right_shoulder_pitch_joint" axis="0 1 0" range="-3.14 1.57"/>
          <geom class="dark" type="cylinder" fromto="0 0 0 0 -0.06 0" size="0.042"/>
          <body name="right_shoulder_roll_link" pos="0.0342 -0.061999 -0.0060011" quat="0.991445 0.130526 0 0">
            <inertial mass="1.393" pos="-0.030932 1e-06 -0.10609" fullinertia="0.0018408 0.00193464 0.000617734 -3.97997e-07 -0.000483242 -1.60995e-07"/>
            <joint name="right_shoulder_roll_joint" axis="1 0 0" range="-3.4 0.38"/>
            <geom class="dark" type="cylinder" fromto="-0.075 0 0 0.012 0 0" size="0.046"/>
            <geom class="visual" fromto="-0.034 0 -0.04 -0.034 0 -0.11" size="0.043"/>
            <body name="right_shoulder_yaw_link" pos="-0.0342 0 -0.1456">
              <inertial mass="1.505" pos="0.004583 -0.001128 -0.001128" fullinertia="0.004199 0.0043139 0.00065755 1.77853e-05 0.00018372 -9.27799e-05"/>
              <joint name="right_shoulder_yaw_joint" axis="0 0 1" range="-3.01 2.66"/>
              <geom name="right_upper_arm" class="collision" fromto="0 0 0.12 0.005 0 -0.18" size="0.043"/>
              <geom class="visual" fromto="0 0.004 -0.01 0 0.006 -0.14" size="0.037"/>
              <geom class="dark" type="cylinder" fromto="0.006 0.043 -0.182 0.006 -0.038 -0.182" size="0.044"/>
              <body name="right_elbow_link" pos="0.006 -0.0329 -0.182">
                <inertial mass="0.691" pos="0.077092 0.028751 -0.009714" fullinertia="0.000318491 0.000861224 0.000897899 -0.000224553 6.62064e-05 2.33285e-05"/>
                <joint name="right_elbow_joint" axis="0 1 0" range="-0.95 3.18"/>
                <geom name="right_forearm" class="collision" fromto="0.02 0.033 -0.01 0.18 0.033 -0.011" size="0.036"/>
                <geom class="visual" fromto="0.03 0.033 -0.008 0.1 0.033 -0.011" size="0.035"/>
                <body name="right_wrist_roll_link" pos="0.121 0.0329 -0.011">
                  <inertial mass="0.683" pos="0.035281 -0.00232 0.000337" fullinertia="0.000313275 0.000310412 0.000345998 1.65211e-05 -2.50099e-06 5.435e-06"/>
                  <joint name="right_wrist_roll_joint" axis="1 0 0" range="-2.75 3.01"/>
                  <site name="right_load" pos="0.035281 -0.00232 0.000337"/>
                  <geom class="dark" type="cylinder" fromto="0 0 0 0.07 0 0" size="0.034"/>
                  <body name="right_wrist_pitch_link" pos="0.087 0 0">
                    <inertial mass="0.484" pos="0.020395 3.6e-05 -0.002973" fullinertia="7.1364e-05 6.9915e-05 7.0702e-05 3.08017e-07 1.48502e-06 -8.80203e-08"/>
                    <joint name="right_wrist_pitch_joint" axis="0 1 0" range="-0.4625 0.4625"/>
                    <geom class="visual" fromto="0 0 0 0.02 0 0" size="0.03"/>
                    <body name="right_wrist_yaw_link" pos="0.02 0 0">
                      <inertial mass="0.124" pos="0.027967 -9.6e-05 0.000739" fullinertia="0.0001373 0.000169998 8.4808e-05 1.71004e-07 2.94197e-06 2.50006e-08"/>
                      <joint name="right_wrist_yaw_joint" axis="0 0 1" range="-1.27 1.27"/>
                      <site name="right_tip" pos="0.063 0 0"/>
                      <geom class="dark" type="cylinder" fromto="0 0 -0.04 0 0 0.04" size="0.02"/>
                      <geom class="dark" type="cylinder" fromto="0.02 0 0 0.063 0 0" size="0.028"/>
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
    <position name="left_hip_yaw_joint" joint="left_hip_yaw_joint" class="hip"/>
    <position name="left_hip_pitch_joint" joint="left_hip_pitch_joint" class="hip"/>
    <position name="left_hip_roll_joint" joint="left_hip_roll_joint" class="hip"/>
    <position name="left_knee_joint" joint="left_knee_joint" class="knee"/>
    <position name="left_ankle_pitch_joint" joint="left_ankle_pitch_joint" class="ankle_pitch"/>
    <position name="left_ankle_roll_joint" joint="left_ankle_roll_joint" class="ankle_roll"/>
    <position name="right_hip_yaw_joint" joint="right_hip_yaw_joint" class="hip"/>
    <position name="right_hip_pitch_joint" joint="right_hip_pitch_joint" class="hip"/>
    <position name="right_hip_roll_joint" joint="right_hip_roll_joint" class="hip"/>
    <position name="right_knee_joint" joint="right_knee_joint" class="knee"/>
    <position name="right_ankle_pitch_joint" joint="right_ankle_pitch_joint" class="ankle_pitch"/>
    <position name="right_ankle_roll_joint" joint="right_ankle_roll_joint" class="ankle_roll"/>
    <position name="torso_joint" joint="torso_joint" class="waist"/>
    <position name="left_shoulder_pitch_joint" joint="left_shoulder_pitch_joint" class="shoulder"/>
    <position name="left_shoulder_roll_joint" joint="left_shoulder_roll_joint" class="shoulder"/>
    <position name="left_shoulder_yaw_joint" joint="left_shoulder_yaw_joint" class="shoulder_yaw"/>
    <position name="left_elbow_joint" joint="left_elbow_joint" class="elbow"/>
    <position name="left_wrist_roll_joint" joint="left_wrist_roll_joint" class="wrist"/>
    <position name="left_wrist_pitch_joint" joint="left_wrist_pitch_joint" class="wrist"/>
    <position name="left_wrist_yaw_joint" joint="left_wrist_yaw_joint" class="wrist"/>
    <position name="right_shoulder_pitch_joint" joint="right_shoulder_pitch_joint" class="shoulder"/>
    <position name="right_shoulder_roll_joint" joint="right_shoulder_roll_joint" class="shoulder"/>
    <position name="right_shoulder_yaw_joint" joint="right_shoulder_yaw_joint" class="shoulder_yaw"/>
    <position name="right_elbow_joint" joint="right_elbow_joint" class="elbow"/>
    <position name="right_wrist_roll_joint" joint="right_wrist_roll_joint" class="wrist"/>
    <position name="right_wrist_pitch_joint" joint="right_wrist_pitch_joint" class="wrist"/>
    <position name="right_wrist_yaw_joint" joint="right_wrist_yaw_joint" class="wrist"/>
  </actuator>
</mujoco>
