<!--
  An open trough in which a marker leans, tip along x. It tilts about its origin, which is on the
  marker's axis. Its floor is narrower than the marker, so that the fingers can pass.
-->
<mujoco model="cradle">
  <default>
    <default class="cradle">
      <geom type="box" contype="1" conaffinity="0" friction="0.3" rgba="0.3 0.32 0.36 1"/>
    </default>
  </default>
  <worldbody>
    <body name="cradle" mocap="true" childclass="cradle" pos="0.55 -0.12 0.44" quat="0.887 0 0.462 0">
      <geom name="cradle_floor" pos="0.04 0 -0.012" size="0.04 0.005 0.003"/>
      <geom name="cradle_end" pos="0.0825 0 -0.003" size="0.005 0.016 0.012"/>
      <geom name="cradle_left" pos="0.064 0.013 -0.004" size="0.014 0.003 0.011"/>
      <geom name="cradle_right" pos="0.064 -0.013 -0.004" size="0.014 0.003 0.011"/>
      <geom pos="0.11 0 -0.003" size="0.025 0.008 0.008" contype="0"/>
    </body>
  </worldbody>
</mujoco>
