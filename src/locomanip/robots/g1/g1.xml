<!--
  Unitree G1, 29 joints (rev 1.0). Names, joint frames, limits and inertias are Unitree's figures.

  Collision bits: 1 the ground, 2 props, 4 the left limbs, 8 the right limbs, 16 the trunk.
  A geom's contype says what it is, and its conaffinity what it can touch.
-->
<mujoco model="g1">
  <compiler angle="radian"/>

  <default>
    <default class="g1">
      <site group="5" size="0.01"/>

      <!-- Motors. With I the armature and w = 2 pi 10 Hz: kp = I w^2 and kv = 4 I w. -->
      <default class="7520-14">
        <joint armature="0.01018"/>
        <position kp="40.19" kv="2.559" forcerange="-88 88"/>
      </default>
      <default class="7520-22">
        <joint armature="0.0251"/>
        <position kp="99.09" kv="6.308" forcerange="-139 139"/>
      </default>
      <default class="5020">
        <joint armature="0.00361"/>
        <position kp="14.25" kv="0.9073" forcerange="-25 25"/>
      </default>
      <default class="5020-pair">
        <joint armature="0.00722"/>
        <position kp="28.5" kv="1.815" forcerange="-50 50"/>
      </default>
      <default class="4010">
        <joint armature="0.00425"/>
        <position kp="16.78" kv="1.068" forcerange="-5 5"/>
      </default>

      <default class="collision">
        <geom type="capsule" group="3" condim="1" contype="16" conaffinity="3"/>
        <default class="left_limb"><geom contype="4" conaffinity="27"/></default>
        <default class="right_limb"><geom contype="8" conaffinity="23"/></default>
        <!-- Hands and forearms also reach the leg on their own side. -->
        <default class="left_hand"><geom contype="4" conaffinity="31"/></default>
        <default class="right_hand"><geom contype="8" conaffinity="31"/></default>
        <!-- All seven capsules of a sole meet props. The two at its edges carry it on the ground. -->
        <default class="sole">
          <geom size="0.01" condim="3" friction="0.6" priority="1" contype="0" conaffinity="2"/>
          <default class="left_sole_edge"><geom contype="4" conaffinity="27"/></default>
          <default class="right_sole_edge"><geom contype="8" conaffinity="23"/></default>
        </default>
      </default>

      <default class="visual">
        <geom type="capsule" group="2" contype="0" conaffinity="0" material="g1_shell"/>
        <default class="dark"><geom material="g1_dark"/></default>
      </default>
    </default>
  </default>

  <asset>
    <material name="g1_shell" rgba="0.78 0.8 0.83 1" specular="0.6" shininess="0.6"/>
    <material name="g1_dark" rgba="0.13 0.14 0.16 1" specular="0.4" shininess="0.5"/>
    <material name="g1_visor" rgba="0.15 0.65 1 1" emission="0.7"/>

    <!-- Convex hulls of the shells, within 2 mm where they meet a seat. -->
    <mesh name="pelvis_hull" vertex="
      0.0058 -0.0032 -0.1525   0.0058 0.0032 -0.1525   0.0598 -0.0069 -0.0194   0.0598 0.0069 -0.0194
      -0.0445 -0.0075 -0.1426   -0.0445 0.0075 -0.1426   0.0489 -0.025 -0.1331   0.0489 0.025 -0.1331
      -0.0522 -0.0644 -0.0423   -0.0522 0.0644 -0.0423   -0.0166 -0.0272 -0.1466   -0.0166 0.0272 -0.1466
      0.0536 -0.0659 -0.0519   0.0536 0.0659 -0.0519   0.0261 -0.0242 -0.1472   0.0261 0.0242 -0.1472
      0.071 0.0086 -0.092   0.071 -0.0086 -0.092   -0.0411 -0.0349 -0.1262   -0.0411 0.0349 -0.1262
      0.0536 -0.0046 -0.1334   0.0536 0.0046 -0.1334   -0.0595 0.0185 -0.1152   -0.0595 -0.0185 -0.1152
      0.0022 -0.0238 -0.1505   0.0022 0.0238 -0.1505   0.0434 -0.0682 -0.0388   0.0434 0.0682 -0.0388
      -0.016 0 -0.1508   -0.0303 -0.0661 -0.0321   -0.0303 0.0661 -0.0321   -0.0324 -0.0311 -0.1365
      -0.0324 0.0311 -0.1365   -0.0283 -0.0652 -0.0625   -0.0283 0.0652 -0.0625   0.0182 -0.0275 -0.146
      0.0182 0.0275 -0.146   0.0008 -0.0261 -0.1495   0.0008 0.0261 -0.1495   -0.023 -0.0278 -0.1444
      -0.023 0.0278 -0.1444   -0.0083 -0.0253 -0.1495   -0.0083 0.0253 -0.1495   0.0198 -0.0706 -0.0524
      0.0198 0.0706 -0.0524   -0.0425 -0.0641 -0.0634   -0.0425 0.0641 -0.0634"/>
    <mesh name="left_hip_pitch_hull" vertex="
      -0.0404 0.0772 -0.0115   -0.0268 0.022 -0.0663   -0.0207 0 0.0263   -0.0268 0.082 -0.0664
      0.0289 0.093 -0.008   0.0351 0.005 -0.0463   -0.0389 0.0188 -0.0163   0.0378 0.0748 -0.0682
      -0.036 0.0912 -0.0296   -0.0247 0.0545 -0.0783   0.022 0 0.0334   -0.0419 0.0499 0.0028
      -0.0295 0 -0.0012   -0.0328 0.0132 -0.047   -0.039 0.0695 0.0025   0.0198 0.0648 0.0219
      -0.0306 0.0913 -0.0512   0.0371 0.0317 -0.0705   -0.0379 0.0865 -0.0136   -0.03 0.0666 -0.0704
      0.0317 0.0964 -0.0445   -0.0297 0.041 -0.0716   -0.0253 0.0346 -0.0747   -0.0253 0.0693 -0.0748
      -0.0409 0.0318 -0.0026   -0.0028 0.005 -0.0551   -0.0284 0 0.0085   -0.0331 0.0858 -0.0524
      -0.03 0.0238 -0.0646   -0.0111 0.0852 0.0027   -0.0413 0.0685 -0.0007   -0.0367 0.0142 -0.0311
      0.0232 0.0835 0.0104   -0.0075 0.0984 -0.0296   -0.0143 0.0542 0.0203   -0.0306 0.015 -0.0551
      0.0035 0.0516 -0.0799   0.0173 0.0055 0.0371   -0.0299 0.0798 -0.065   -0.0279 0.0541 -0.076
      0.0016 0.0838 -0.0691   -0.0009 0.0225 -0.0721   -0.0395 0.0597 0.0054   -0.0381 0.0782 -0.0027
      -0.0195 0.0055 0.0293   0.0379 0.0515 -0.0737   -0.0362 0.091 -0.0217   0.0285 0.0987 -0.026"/>
    <mesh name="right_hip_pitch_hull" vertex="
      -0.0404 -0.0772 -0.0115   -0.0268 -0.022 -0.0663   -0.0207 0 0.0263   -0.0268 -0.082 -0.0664
      0.0289 -0.093 -0.008   0.0351 -0.005 -0.0463   -0.0389 -0.0188 -0.0163   0.0378 -0.0748 -0.0682
      -0.036 -0.0912 -0.0296   -0.0247 -0.0545 -0.0783   0.022 0 0.0334   -0.0419 -0.0499 0.0028
      -0.0295 0 -0.0012   -0.0328 -0.0132 -0.047   -0.039 -0.0695 0.0025   0.0198 -0.0648 0.0219
      -0.0306 -0.0913 -0.0512   0.0371 -0.0317 -0.0705   -0.0379 -0.0865 -0.0136   -0.03 -0.0666 -0.0704
      0.0317 -0.0964 -0.0445   -0.0297 -0.041 -0.0716   -0.0253 -0.0346 -0.0747   -0.0253 -0.0693 -0.0748
      -0.0409 -0.0318 -0.0026   -0.0028 -0.005 -0.0551   -0.0284 0 0.0085   -0.0331 -0.0858 -0.0524
      -0.03 -0.0238 -0.0646   -0.0111 -0.0852 0.0027   -0.0413 -0.0685 -0.0007   -0.0367 -0.0142 -0.0311
      0.0232 -0.0835 0.0104   -0.0075 -0.0984 -0.0296   -0.0143 -0.0542 0.0203   -0.0306 -0.015 -0.0551
      0.0035 -0.0516 -0.0799   0.0173 -0.0055 0.0371   -0.0299 -0.0798 -0.065   -0.0279 -0.0541 -0.076
      0.0016 -0.0838 -0.0691   -0.0009 -0.0225 -0.0721   -0.0395 -0.0597 0.0054   -0.0381 -0.0782 -0.0027
      -0.0195 -0.0055 0.0293   0.0379 -0.0515 -0.0737   -0.0362 -0.091 -0.0217   0.0285 -0.0987 -0.026"/>
    <mesh name="left_hip_roll_hull" vertex="
      -0.0263 -0.0017 -0.1233   0.0349 -0.0108 0.0457   0.035 0.0447 0.0088   0.0758 -0.0232 -0.1236
      -0.0119 -0.0382 -0.0937   -0.0156 0.0363 -0.1234   -0.019 -0.0337 -0.1233   0.0349 -0.0412 0.0197
      0.0349 0.0237 0.0406   0.0662 0.0375 -0.1234   -0.0188 0.0032 -0.0731   0.0692 -0.0002 0.029
      -0.0164 0.0332 -0.096   0.0684 -0.0376 -0.0019   0.066 0.0376 0.0075   -0.0242 0.0225 -0.1233
      0.0349 -0.0297 0.0364   0.0515 -0.0428 -0.1235   -0.0216 -0.0214 -0.0991   -0.0182 -0.0109 -0.0731
      0.0349 0.0377 0.0261   -0.0237 -0.0245 -0.1237   0.0666 -0.0254 0.025   0.0774 0.0267 -0.0749
      0.0254 0.0452 -0.1234   0.0345 -0.0491 -0.0337   0.0673 0.0261 0.0237   0.0759 0.0211 -0.1235
      0.0568 0.0465 -0.0389   -0.018 -0.0311 -0.0968   0.0349 0.0123 0.0444   0.0202 -0.0451 -0.1234
      0.0656 -0.043 -0.0789   -0.0207 0.0241 -0.0982   -0.016 0.0154 -0.0731   -0.0208 0.0305 -0.1237
      -0.0108 0.0386 -0.0931   0.0799 -0.0062 -0.0619   0.0662 -0.0379 -0.1234   0.0565 -0.0455 -0.0041
      0.0349 -0.0211 0.0422   0.0714 0.0379 -0.046   0.0774 -0.0257 -0.0489   -0.0242 0.0125 -0.1095
      0.0569 0.045 -0.003   0.0349 -0.0355 0.03   -0.0074 -0.0406 -0.1234   0.0639 -0.0359 0.0153"/>
    <mesh name="right_hip_roll_hull" vertex="
      -0.0263 0.0017 -0.1233   0.0349 0.0108 0.0457   0.035 -0.0447 0.0088   0.0758 0.0232 -0.1236
      -0.0119 0.0382 -0.0937   -0.0156 -0.0363 -0.1234   -0.019 0.0337 -0.1233   0.0349 0.0412 0.0197
      0.0349 -0.0237 0.0406   0.0662 -0.0375 -0.1234   -0.0188 -0.0032 -0.0731   0.0692 0.0002 0.029
      -0.0164 -0.0332 -0.096   0.0684 0.0376 -0.0019   0.066 -0.0376 0.0075   -0.0242 -0.0225 -0.1233
      0.0349 0.0297 0.0364   0.0515 0.0428 -0.1235   -0.0216 0.0214 -0.0991   -0.0182 0.0109 -0.0731
      0.0349 -0.0377 0.0261   -0.0237 0.0245 -0.1237   0.0666 0.0254 0.025   0.0774 -0.0267 -0.0749
      0.0254 -0.0452 -0.1234   0.0345 0.0491 -0.0337   0.0673 -0.0261 0.0237   0.0759 -0.0211 -0.1235
      0.0568 -0.0465 -0.0389   -0.018 0.0311 -0.0968   0.0349 -0.0123 0.0444   0.0202 0.0451 -0.1234
      0.0656 0.043 -0.0789   -0.0207 -0.0241 -0.0982   -0.016 -0.0154 -0.0731   -0.0208 -0.0305 -0.1237
      -0.0108 -0.0386 -0.0931   0.0799 0.0062 -0.0619   0.0662 0.0379 -0.1234   0.0565 0.0455 -0.0041
      0.0349 0.0211 0.0422   0.0714 -0.0379 -0.046   0.0774 0.0257 -0.0489   -0.0242 -0.0125 -0.1095
      0.0569 -0.045 -0.003   0.0349 0.0355 0.03   -0.0074 0.0406 -0.1234   0.0639 0.0359 0.0153"/>
  </asset>

  <worldbody>
    <body name="pelvis" pos="0 0 0.76" childclass="g1">
      <inertial mass="3.813" pos="0 0 -0.07605" fullinertia="0.010549 0.0093089 0.0079184 0 2.1e-06 0"/>
      <freejoint name="floating_base_joint"/>
      <site name="imu_in_pelvis" pos="0.04525 0 -0.08339"/>
      <geom name="pelvis" class="collision" type="mesh" mesh="pelvis_hull"/>
      <geom class="visual" type="mesh" mesh="pelvis_hull"/>
      <geom class="dark" type="cylinder" fromto="0 0 -0.04 0 0 0.003" size="0.046"/>
      <body name="left_hip_pitch_link" pos="0 0.064452 -0.1027">
        <inertial mass="1.35" pos="0.002741 0.047791 -0.02606" fullinertia="0.001811 0.0014193 0.0012812 3.68001e-05 -3.44002e-05 0.000171"/>
        <joint name="left_hip_pitch_joint" class="7520-14" axis="0 1 0" range="-2.5307 2.8798"/>
        <geom name="left_hip_pitch" class="collision" type="mesh" mesh="left_hip_pitch_hull"/>
        <geom class="dark" type="mesh" mesh="left_hip_pitch_hull"/>
        <body name="left_hip_roll_link" pos="0 0.052 -0.030465" quat="0.996179 0 -0.0873386 0">
          <inertial mass="1.52" pos="0.029812 -0.001045 -0.087934" fullinertia="0.0023773 0.0024123 0.0016595 -3.80017e-06 -0.0003908 1.84e-05"/>
          <joint name="left_hip_roll_joint" class="7520-22" axis="1 0 0" range="-0.5236 2.9671"/>
          <geom name="left_hip_roll" class="collision" type="mesh" mesh="left_hip_roll_hull"/>
          <geom class="visual" type="mesh" mesh="left_hip_roll_hull"/>
          <body name="left_hip_yaw_link" pos="0.025001 0 -0.12412">
            <inertial mass="1.702" pos="-0.057709 -0.010981 -0.15078" fullinertia="0.0057774 0.0076124 0.003149 -0.000541101 -0.0023948 -0.000707202"/>
            <joint name="left_hip_yaw_joint" class="7520-14" axis="0 0 1" range="-2.7576 2.7576"/>
            <geom name="left_thigh" class="left_limb" fromto="-0.005 0 -0.035 -0.07 0 -0.165" size="0.05"/>
            <geom class="visual" fromto="-0.003 0 -0.025 -0.062 0 -0.15" size="0.047"/>
            <geom class="dark" type="cylinder" fromto="-0.078 -0.044 -0.177 -0.078 0.044 -0.177" size="0.043"/>
            <body name="left_knee_link" pos="-0.078273 0.0021489 -0.17734" quat="0.996179 0 0.0873386 0">
              <inertial mass="1.932" pos="0.005457 0.003964 -0.12074" fullinertia="0.011329 0.011277 0.0015168 4.81665e-05 -4.48975e-05 -0.0007146"/>
              <joint name="left_knee_joint" class="7520-22" axis="0 1 0" range="-0.087267 2.8798"/>
              <geom name="left_shin" class="left_limb" fromto="0.012 0 -0.03 0.008 0 -0.25" size="0.038"/>
              <geom class="visual" type="ellipsoid" pos="0.008 0 -0.11" size="0.052 0.039 0.135"/>
              <geom class="visual" fromto="0.005 0 -0.12 0 0 -0.275" size="0.027"/>
              <body name="left_ankle_pitch_link" pos="0 -9.4445e-05 -0.30001">
                <inertial mass="0.074" pos="-0.007269 0 0.011137" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.89999e-06 0"/>
                <joint name="left_ankle_pitch_joint" class="5020-pair" axis="0 1 0" range="-0.87267 0.5236"/>
                <geom class="dark" type="sphere" pos="0 0 0" size="0.022"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial mass="0.608" pos="0.026505 0 -0.016425" fullinertia="0.0002231 0.0016161 0.0016667 2e-07 8.9101e-05 -1.00002e-07"/>
                  <joint name="left_ankle_roll_joint" class="5020-pair" axis="1 0 0" range="-0.2618 0.2618"/>
                  <site name="left_foot" pos="0.04 0 -0.035"/>
                  <geom name="left_sole_0" class="left_sole_edge" fromto="-0.05 -0.027 -0.025 0.115 -0.027 -0.025"/>
                  <geom name="left_sole_1" class="sole" fromto="-0.053 -0.018 -0.025 0.124 -0.018 -0.025"/>
                  <geom name="left_sole_2" class="sole" fromto="-0.055 -0.009 -0.025 0.13 -0.009 -0.025"/>
                  <geom name="left_sole_3" class="sole" fromto="-0.056 0 -0.025 0.132 0 -0.025"/>
                  <geom name="left_sole_4" class="sole" fromto="-0.055 0.009 -0.025 0.13 0.009 -0.025"/>
                  <geom name="left_sole_5" class="sole" fromto="-0.053 0.018 -0.025 0.124 0.018 -0.025"/>
                  <geom name="left_sole_6" class="left_sole_edge" fromto="-0.05 0.027 -0.025 0.115 0.027 -0.025"/>
                  <geom class="dark" type="box" pos="0.036 0 -0.028" size="0.068 0.036 0.007"/>
                  <geom class="dark" type="cylinder" fromto="0.104 0 -0.035 0.104 0 -0.021" size="0.036"/>
                  <geom class="dark" type="cylinder" fromto="-0.03 0 -0.035 -0.03 0 -0.021" size="0.036"/>
                  <geom class="dark" type="ellipsoid" pos="0.035 0 -0.02" size="0.097 0.034 0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_pitch_link" pos="0 -0.064452 -0.1027">
        <inertial mass="1.35" pos="0.002741 -0.047791 -0.02606" fullinertia="0.001811 0.0014193 0.0012812 -3.68001e-05 -3.44002e-05 -0.000171"/>
        <joint name="right_hip_pitch_joint" class="7520-14" axis="0 1 0" range="-2.5307 2.8798"/>
        <geom name="right_hip_pitch" class="collision" type="mesh" mesh="right_hip_pitch_hull"/>
        <geom class="dark" type="mesh" mesh="right_hip_pitch_hull"/>
        <body name="right_hip_roll_link" pos="0 -0.052 -0.030465" quat="0.996179 0 -0.0873386 0">
          <inertial mass="1.52" pos="0.029812 0.001045 -0.087934" fullinertia="0.0023773 0.0024123 0.0016595 3.80017e-06 -0.0003908 -1.84e-05"/>
          <joint name="right_hip_roll_joint" class="7520-22" axis="1 0 0" range="-2.9671 0.5236"/>
          <geom name="right_hip_roll" class="collision" type="mesh" mesh="right_hip_roll_hull"/>
          <geom class="visual" type="mesh" mesh="right_hip_roll_hull"/>
          <body name="right_hip_yaw_link" pos="0.025001 0 -0.12412">
            <inertial mass="1.702" pos="-0.057709 0.010981 -0.15078" fullinertia="0.0057774 0.0076124 0.003149 0.000541101 -0.0023948 0.000707202"/>
            <joint name="right_hip_yaw_joint" class="7520-14" axis="0 0 1" range="-2.7576 2.7576"/>
            <geom name="right_thigh" class="right_limb" fromto="-0.005 0 -0.035 -0.07 0 -0.165" size="0.05"/>
            <geom class="visual" fromto="-0.003 0 -0.025 -0.062 0 -0.15" size="0.047"/>
            <geom class="dark" type="cylinder" fromto="-0.078 0.044 -0.177 -0.078 -0.044 -0.177" size="0.043"/>
            <body name="right_knee_link" pos="-0.078273 -0.0021489 -0.17734" quat="0.996179 0 0.0873386 0">
              <inertial mass="1.932" pos="0.005457 -0.003964 -0.12074" fullinertia="0.011329 0.011277 0.0015168 -4.8239e-05 4.48973e-05 0.000714601"/>
              <joint name="right_knee_joint" class="7520-22" axis="0 1 0" range="-0.087267 2.8798"/>
              <geom name="right_shin" class="right_limb" fromto="0.012 0 -0.03 0.008 0 -0.25" size="0.038"/>
              <geom class="visual" type="ellipsoid" pos="0.008 0 -0.11" size="0.052 0.039 0.135"/>
              <geom class="visual" fromto="0.005 0 -0.12 0 0 -0.275" size="0.027"/>
              <body name="right_ankle_pitch_link" pos="0 9.4445e-05 -0.30001">
                <inertial mass="0.074" pos="-0.007269 0 0.011137" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.89999e-06 0"/>
                <joint name="right_ankle_pitch_joint" class="5020-pair" axis="0 1 0" range="-0.87267 0.5236"/>
                <geom class="dark" type="sphere" pos="0 0 0" size="0.022"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial mass="0.608" pos="0.026505 0 -0.016425" fullinertia="0.0002231 0.0016161 0.0016667 -2e-07 8.9101e-05 1.00002e-07"/>
                  <joint name="right_ankle_roll_joint" class="5020-pair" axis="1 0 0" range="-0.2618 0.2618"/>
                  <site name="right_foot" pos="0.04 0 -0.035"/>
                  <geom name="right_sole_0" class="right_sole_edge" fromto="-0.05 0.027 -0.025 0.115 0.027 -0.025"/>
                  <geom name="right_sole_1" class="sole" fromto="-0.053 0.018 -0.025 0.124 0.018 -0.025"/>
                  <geom name="right_sole_2" class="sole" fromto="-0.055 0.009 -0.025 0.13 0.009 -0.025"/>
                  <geom name="right_sole_3" class="sole" fromto="-0.056 0 -0.025 0.132 0 -0.025"/>
                  <geom name="right_sole_4" class="sole" fromto="-0.055 -0.009 -0.025 0.13 -0.009 -0.025"/>
                  <geom name="right_sole_5" class="sole" fromto="-0.053 -0.018 -0.025 0.124 -0.018 -0.025"/>
                  <geom name="right_sole_6" class="right_sole_edge" fromto="-0.05 -0.027 -0.025 0.115 -0.027 -0.025"/>
                  <geom class="dark" type="box" pos="0.036 0 -0.028" size="0.068 0.036 0.007"/>
                  <geom class="dark" type="cylinder" fromto="0.104 0 -0.035 0.104 0 -0.021" size="0.036"/>
                  <geom class="dark" type="cylinder" fromto="-0.03 0 -0.035 -0.03 0 -0.021" size="0.036"/>
                  <geom class="dark" type="ellipsoid" pos="0.035 0 -0.02" size="0.097 0.034 0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="waist_yaw_link">
        <inertial mass="0.214" pos="0.003494 0.000233 0.018034" fullinertia="0.00010673 0.00010422 0.0001625 2.70281e-06 -7.63112e-06 -2.00998e-07"/>
        <joint name="waist_yaw_joint" class="7520-14" axis="0 0 1" range="-2.618 2.618"/>
        <geom class="dark" type="cylinder" fromto="0 0 0 0 0 0.05" size="0.04"/>
        <body name="waist_roll_link" pos="-0.0039635 0 0.044">
          <inertial mass="0.086" pos="0 2.3e-05 0" fullinertia="7.079e-06 6.339e-06 8.245e-06 0 0 0"/>
          <joint name="waist_roll_joint" class="5020-pair" axis="1 0 0" range="-0.52 0.52"/>
          <body name="torso_link">
            <inertial mass="7.818" pos="0.00203158 0.000339683 0.184568" fullinertia="0.121698 0.109825 0.027522 3.11093e-05 -0.00374229 -1.55074e-05"/>
            <joint name="waist_pitch_joint" class="5020-pair" axis="0 1 0" range="-0.52 0.52"/>
            <site name="imu_in_torso" pos="-0.03959 -0.00224 0.14792"/>
            <geom name="torso" class="collision" fromto="0.008 0 0.1 0.008 0 0.22" size="0.09"/>
            <geom name="head" class="collision" fromto="0.008 0 0.38 0.008 0 0.415" size="0.07"/>
            <geom class="visual" fromto="0.007 -0.035 0.23 0.007 0.035 0.23" size="0.074"/>
            <geom class="visual" fromto="0.009 -0.028 0.085 0.007 -0.035 0.23" size="0.069"/>
            <geom class="visual" fromto="0.009 0.028 0.085 0.007 0.035 0.23" size="0.069"/>
            <geom class="visual" type="box" pos="0.008 0 0.16" size="0.069 0.032 0.075"/>
            <geom class="visual" fromto="0.009 -0.028 0.085 0.009 0.028 0.085" size="0.069"/>
            <geom class="dark" type="cylinder" fromto="0.004 0 0.29 0.004 0 0.35" size="0.03"/>
            <geom class="dark" type="ellipsoid" pos="0.006 0 0.405" size="0.071 0.072 0.082"/>
            <geom class="visual" type="ellipsoid" pos="0.036 0 0.405" size="0.046 0.055 0.02" material="g1_visor"/>
            <body name="left_shoulder_pitch_link" pos="0.0039563 0.10022 0.24778" quat="0.990264 0.139201 1.38722e-05 -9.86868e-05">
              <inertial mass="0.718" pos="0 0.035892 -0.011628" fullinertia="0.0004291 0.000453 0.000423 -9.20002e-06 6.39978e-06 2.26001e-05"/>
              <joint name="left_shoulder_pitch_joint" class="5020" axis="0 1 0" range="-3.0892 2.6704"/>
              <geom class="dark" type="cylinder" fromto="0 0 0 0 0.03 0" size="0.038"/>
              <body name="left_shoulder_roll_link" pos="0 0.038 -0.013831" quat="0.990268 -0.139172 0 0">
                <inertial mass="0.643" pos="-0.000227 0.00727 -0.063243" fullinertia="0.0006177 0.0006912 0.0003894 -1.00008e-06 8.7e-06 -5.30032e-06"/>
                <joint name="left_shoulder_roll_joint" class="5020" axis="1 0 0" range="-1.5882 2.2515"/>
                <geom class="visual" fromto="0 0.003 -0.005 0 0.006 -0.075" size="0.037"/>
                <body name="left_shoulder_yaw_link" pos="0 0.00624 -0.1032">
                  <inertial mass="0.734" pos="0.010773 -0.002949 -0.072009" fullinertia="0.000998804 0.0010605 0.0004354 7.89971e-06 0.000141201 -2.85999e-05"/>
                  <joint name="left_shoulder_yaw_joint" class="5020" axis="0 0 1" range="-2.618 2.618"/>
                  <geom name="left_upper_arm" class="left_limb" fromto="0 0 0.07 0.01 0 -0.07" size="0.035"/>
                  <geom class="visual" fromto="0 0 0 0.012 0 -0.06" size="0.032"/>
                  <geom class="dark" type="cylinder" fromto="0.016 -0.036 -0.0805 0.016 0.036 -0.0805" size="0.031"/>
                  <body name="left_elbow_link" pos="0.015783 0 -0.080518">
                    <inertial mass="0.6" pos="0.064956 0.004454 -0.010062" fullinertia="0.0002891 0.0004152 0.0004197 6.53002e-05 1.72001e-05 -5.60009e-06"/>
                    <joint name="left_elbow_joint" class="5020" axis="0 1 0" range="-1.0472 2.0944"/>
                    <geom name="left_forearm" class="left_hand" fromto="0.02 0 -0.01 0.15 0 -0.01" size="0.031"/>
                    <geom class="visual" fromto="0.02 0 -0.01 0.08 0 -0.01" size="0.03"/>
                    <body name="left_wrist_roll_link" pos="0.1 0.00188791 -0.01">
                      <inertial mass="0.085445" pos="0.0171394 0.000537591 4.8864e-07" fullinertia="4.82154e-05 3.7229e-05 5.48211e-05 -4.24514e-06 5.10751e-09 -1.23121e-09"/>
                      <joint name="left_wrist_roll_joint" class="5020" axis="1 0 0" range="-1.97222 1.97222"/>
                      <geom class="dark" type="cylinder" fromto="0 0 0 0.03 0 0" size="0.028"/>
                      <body name="left_wrist_pitch_link" pos="0.038 0 0">
                        <inertial mass="0.48405" pos="0.0229999 -0.00111685 -0.00111658" fullinertia="0.000165797 0.000429541 0.000429537 -1.2312e-05 1.2317e-05 8.14249e-07"/>
                        <joint name="left_wrist_pitch_joint" class="4010" axis="0 1 0" range="-1.61443 1.61443"/>
                        <geom class="visual" fromto="0.005 0 0 0.045 0 0" size="0.027"/>
                        <body name="left_wrist_yaw_link" pos="0.046 0 0">
                          <inertial mass="0.254576" pos="0.0708244 0.000191745 0.00161742" fullinertia="0.000150445 0.000643114 0.000560114 3.76029e-05 -2.95447e-06 3.77545e-06"/>
                          <joint name="left_wrist_yaw_joint" class="4010" axis="0 0 1" range="-1.61443 1.61443"/>
                          <geom name="left_hand" class="left_hand" fromto="0.06 -0.005 0 0.135 -0.012 0" size="0.035"/>
                          <geom class="dark" type="cylinder" fromto="0.015 0 0 0.05 0 0" size="0.024"/>
                          <geom class="dark" type="ellipsoid" pos="0.105 -0.004 0" size="0.066 0.019 0.04"/>
                          <geom class="dark" fromto="0.07 -0.008 0.025 0.11 -0.018 0.052" size="0.011"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="right_shoulder_pitch_link" pos="0.0039563 -0.10021 0.24778" quat="0.990264 -0.139201 1.38722e-05 9.86868e-05">
              <inertial mass="0.718" pos="0 -0.035892 -0.011628" fullinertia="0.0004291 0.000453 0.000423 9.20002e-06 6.39978e-06 -2.26001e-05"/>
              <joint name="right_shoulder_pitch_joint" class="5020" axis="0 1 0" range="-3.0892 2.6704"/>
              <geom class="dark" type="cylinder" fromto="0 0 0 0 -0.03 0" size="0.038"/>
              <body name="right_shoulder_roll_link" pos="0 -0.038 -0.013831" quat="0.990268 0.139172 0 0">
                <inertial mass="0.643" pos="-0.000227 -0.00727 -0.063243" fullinertia="0.0006177 0.0006912 0.0003894 1.00008e-06 8.7e-06 5.30032e-06"/>
                <joint name="right_shoulder_roll_joint" class="5020" axis="1 0 0" range="-2.2515 1.5882"/>
                <geom class="visual" fromto="0 -0.003 -0.005 0 -0.006 -0.075" size="0.037"/>
                <body name="right_shoulder_yaw_link" pos="0 -0.00624 -0.1032">
                  <inertial mass="0.734" pos="0.010773 0.002949 -0.072009" fullinertia="0.000998804 0.0010605 0.0004354 -7.89971e-06 0.000141201 2.85999e-05"/>
                  <joint name="right_shoulder_yaw_joint" class="5020" axis="0 0 1" range="-2.618 2.618"/>
                  <geom name="right_upper_arm" class="right_limb" fromto="0 0 0.07 0.01 0 -0.07" size="0.035"/>
                  <geom class="visual" fromto="0 0 0 0.012 0 -0.06" size="0.032"/>
                  <geom class="dark" type="cylinder" fromto="0.016 0.036 -0.0805 0.016 -0.036 -0.0805" size="0.031"/>
                  <body name="right_elbow_link" pos="0.015783 0 -0.080518">
                    <inertial mass="0.6" pos="0.064956 -0.004454 -0.010062" fullinertia="0.0002891 0.0004152 0.0004197 -6.53002e-05 1.72001e-05 5.60009e-06"/>
                    <joint name="right_elbow_joint" class="5020" axis="0 1 0" range="-1.0472 2.0944"/>
                    <geom name="right_forearm" class="right_hand" fromto="0.02 0 -0.01 0.15 0 -0.01" size="0.031"/>
                    <geom class="visual" fromto="0.02 0 -0.01 0.08 0 -0.01" size="0.03"/>
                    <body name="right_wrist_roll_link" pos="0.1 -0.00188791 -0.01">
                      <inertial mass="0.085445" pos="0.0171394 -0.000537591 4.8864e-07" fullinertia="4.82154e-05 3.7229e-05 5.48211e-05 4.24514e-06 5.10751e-09 1.23121e-09"/>
                      <joint name="right_wrist_roll_joint" class="5020" axis="1 0 0" range="-1.97222 1.97222"/>
                      <geom class="dark" type="cylinder" fromto="0 0 0 0.03 0 0" size="0.028"/>
                      <body name="right_wrist_pitch_link" pos="0.038 0 0">
                        <inertial mass="0.48405" pos="0.0229999 0.00111685 -0.00111658" fullinertia="0.000165797 0.000429541 0.000429537 1.2312e-05 1.2317e-05 -8.14249e-07"/>
                        <joint name="right_wrist_pitch_joint" class="4010" axis="0 1 0" range="-1.61443 1.61443"/>
                        <geom class="visual" fromto="0.005 0 0 0.045 0 0" size="0.027"/>
                        <body name="right_wrist_yaw_link" pos="0.046 0 0">
                          <inertial mass="0.254576" pos="0.0708244 -0.000191745 0.00161742" fullinertia="0.000150445 0.000643114 0.000560114 -3.76029e-05 -2.95447e-06 -3.77545e-06"/>
                          <joint name="right_wrist_yaw_joint" class="4010" axis="0 0 1" range="-1.61443 1.61443"/>
                          <geom name="right_hand" class="right_hand" fromto="0.06 0.005 0 0.135 0.012 0" size="0.035"/>
                          <geom class="dark" type="cylinder" fromto="0.015 0 0 0.05 0 0" size="0.024"/>
                          <geom class="dark" type="ellipsoid" pos="0.105 0.004 0" size="0.066 0.019 0.04"/>
                          <geom class="dark" fromto="0.07 0.008 0.025 0.11 0.018 0.052" size="0.011"/>
                        </body>
                      </body>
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

  <!-- Neighbours that overlap by design. -->
  <contact>
    <exclude body1="pelvis" body2="left_hip_roll_link"/>
    <exclude body1="left_elbow_link" body2="left_wrist_yaw_link"/>
    <exclude body1="pelvis" body2="right_hip_roll_link"/>
    <exclude body1="right_elbow_link" body2="right_wrist_yaw_link"/>
  </contact>

  <actuator>
    <position name="left_hip_pitch_joint" joint="left_hip_pitch_joint" class="7520-14"/>
    <position name="left_hip_roll_joint" joint="left_hip_roll_joint" class="7520-22"/>
    <position name="left_hip_yaw_joint" joint="left_hip_yaw_joint" class="7520-14"/>
    <position name="left_knee_joint" joint="left_knee_joint" class="7520-22"/>
    <position name="left_ankle_pitch_joint" joint="left_ankle_pitch_joint" class="5020-pair"/>
    <position name="left_ankle_roll_joint" joint="left_ankle_roll_joint" class="5020-pair"/>
    <position name="right_hip_pitch_joint" joint="right_hip_pitch_joint" class="7520-14"/>
    <position name="right_hip_roll_joint" joint="right_hip_roll_joint" class="7520-22"/>
    <position name="right_hip_yaw_joint" joint="right_hip_yaw_joint" class="7520-14"/>
    <position name="right_knee_joint" joint="right_knee_joint" class="7520-22"/>
    <position name="right_ankle_pitch_joint" joint="right_ankle_pitch_joint" class="5020-pair"/>
    <position name="right_ankle_roll_joint" joint="right_ankle_roll_joint" class="5020-pair"/>
    <position name="waist_yaw_joint" joint="waist_yaw_joint" class="7520-14"/>
    <position name="waist_roll_joint" joint="waist_roll_joint" class="5020-pair"/>
    <position name="waist_pitch_joint" joint="waist_pitch_joint" class="5020-pair"/>
    <position name="left_shoulder_pitch_joint" joint="left_shoulder_pitch_joint" class="5020"/>
    <position name="left_shoulder_roll_joint" joint="left_shoulder_roll_joint" class="5020"/>
    <position name="left_shoulder_yaw_joint" joint="left_shoulder_yaw_joint" class="5020"/>
    <position name="left_elbow_joint" joint="left_elbow_joint" class="5020"/>
    <position name="left_wrist_roll_joint" joint="left_wrist_roll_joint" class="5020"/>
    <position name="left_wrist_pitch_joint" joint="left_wrist_pitch_joint" class="4010"/>
    <position name="left_wrist_yaw_joint" joint="left_wrist_yaw_joint" class="4010"/>
    <position name="right_shoulder_pitch_joint" joint="right_shoulder_pitch_joint" class="5020"/>
    <position name="right_shoulder_roll_joint" joint="right_shoulder_roll_joint" class="5020"/>
    <position name="right_shoulder_yaw_joint" joint="right_shoulder_yaw_joint" class="5020"/>
    <position name="right_elbow_joint" joint="right_elbow_joint" class="5020"/>
    <position name="right_wrist_roll_joint" joint="right_wrist_roll_joint" class="5020"/>
    <position name="right_wrist_pitch_joint" joint="right_wrist_pitch_joint" class="4010"/>
    <position name="right_wrist_yaw_joint" joint="right_wrist_yaw_joint" class="4010"/>
  </actuator>
</mujoco>
