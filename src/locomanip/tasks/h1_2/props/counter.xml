<!-- A kitchen counter, 0.9 m high, and a full pot of 3 kg that is carried by its bail. -->
<mujoco model="counter">
  <default>
    <default class="counter"><geom contype="2" conaffinity="3"/></default>
    <default class="counter_trim">
      <geom type="capsule" size="0.006" contype="0" conaffinity="0" mass="0" rgba="0.2 0.2 0.22 1"/>
    </default>
  </default>

  <worldbody>
    <body name="counter">
      <geom name="worktop" class="counter" type="box" pos="0.64 -0.1 0.88" size="0.3 0.6 0.02" rgba="0.9 0.88 0.84 1"/>
      <geom name="cabinet" class="counter" type="box" pos="0.66 -0.1 0.43" size="0.27 0.58 0.43" rgba="0.55 0.4 0.28 1"/>
    </body>

    <body name="pot" pos="0.46 -0.21 0.9">
      <joint name="pot" type="free" damping="0.3"/>  <!-- As a grip would, it calms the swinging. -->
      <inertial mass="3" pos="0 0 0.075" diaginertia="0.0104 0.0104 0.0096"/>
      <geom name="pot" class="counter" type="box" pos="0 0 0.075" size="0.06 0.06 0.075" group="3"/>
      <geom class="counter_trim" type="cylinder" pos="0 0 0.075" size="0.08 0.075" rgba="0.8 0.22 0.15 1"/>
      <geom class="counter_trim" fromto="0 -0.08 0.14 0 -0.04 0.25"/>
      <geom class="counter_trim" fromto="0 -0.04 0.25 0 0.04 0.25"/>
      <geom class="counter_trim" fromto="0 0.04 0.25 0 0.08 0.14"/>
      <site name="handle" pos="0 0 0.25" group="5"/>
    </body>
  </worldbody>
</mujoco>
