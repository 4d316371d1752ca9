<!-- A table with a plate let into it. The origin is where the food starts, on the table's top. -->
<mujoco model="serving">
  <worldbody>
    <body name="serving" mocap="true" pos="0.44 0 0.25">
      <geom name="serving_table" type="box" pos="0.07 0.07 -0.01" size="0.1 0.19 0.01"
            contype="1" conaffinity="0" friction="0.3" rgba="0.76 0.62 0.44 1"/>
      <geom type="box" pos="0.07 0.07 -0.135" size="0.03 0.03 0.115" contype="0" conaffinity="0" rgba="0.76 0.62 0.44 1"/>
      <geom name="plate" type="cylinder" pos="0.052 0.1407 0" size="0.08 0.0005" contype="0" conaffinity="0" rgba="0.97 0.97 0.97 1"/>
      <site name="plate" group="5" pos="0.052 0.1407 0"/>
    </body>
  </worldbody>
</mujoco>
