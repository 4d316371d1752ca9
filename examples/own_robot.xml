<!-- A small quadruped as such files usually come: with a floor and torque motors. -->
<mujoco model="pup">
  <option timestep="0.005" integrator="implicitfast"/>
  <default>
    <joint axis="0 1 0" range="-120 120" armature="0.005"/>
    <geom type="capsule" size="0.015" conaffinity="0"/>
    <motor ctrlrange="-8 8"/>
    <default class="limb"><geom fromto="0 0 0 0 0 -0.12"/></default>
  </default>
  <worldbody>
    <light pos="0 0 3" directional="true"/>
    <geom name="floor" type="plane" size="0 0 0.1" conaffinity="1" rgba="0.8 0.8 0.85 1"/>
    <body name="trunk" pos="0 0 0.22">
      <freejoint/>
      <geom size="0.055" fromto="-0.12 0 0 0.12 0 0" rgba="0.9 0.5 0.2 1"/>
      <body pos="0.12 -0.08 0"><joint name="FR_hip"/><geom class="limb"/>
        <body pos="0 0 -0.12"><joint name="FR_knee"/><geom class="limb"/></body>
      </body>
      <body pos="0.12 0.08 0"><joint name="FL_hip"/><geom class="limb"/>
        <body pos="0 0 -0.12"><joint name="FL_knee"/><geom class="limb"/></body>
      </body>
      <body pos="-0.12 -0.08 0"><joint name="RR_hip"/><geom class="limb"/>
        <body pos="0 0 -0.12"><joint name="RR_knee"/><geom class="limb"/></body>
      </body>
      <body pos="-0.12 0.08 0"><joint name="RL_hip"/><geom class="limb"/>
        <body pos="0 0 -0.12"><joint name="RL_knee"/><geom class="limb"/></body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="FR_hip"/><motor joint="FR_knee"/><motor joint="FL_hip"/><motor joint="FL_knee"/>
    <motor joint="RR_hip"/><motor joint="RR_knee"/><motor joint="RL_hip"/><motor joint="RL_knee"/>
  </actuator>
</mujoco>
