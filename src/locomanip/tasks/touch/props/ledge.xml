<!-- A table with a 50 mm ledge. The origin is the middle of the ledge's near top edge. -->
<mujoco model="ledge">
  <default>
    <default class="ledge">
      <geom type="box" contype="1" conaffinity="0" friction="0.3" rgba="0.76 0.62 0.44 1"/>
    </default>
  </default>
  <worldbody>
    <body name="ledge" mocap="true" childclass="ledge" pos="0.6 0 0.39">
      <geom name="ledge" pos="0.02 0 -0.025" size="0.02 0.05 0.025" rgba="0.75 0.25 0.2 1"/>
      <geom name="ledge_table" pos="0.05 0 -0.06" size="0.15 0.18 0.01"/>
      <geom pos="0.05 0 -0.26" size="0.03 0.03 0.19" contype="0"/>
    </body>
  </worldbody>
</mujoco>
