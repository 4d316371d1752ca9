<!-- A round fruit, which can be larger or smaller than it is drawn. Rolling friction brings it to rest. -->
<mujoco model="fruit">
  <worldbody>
    <body name="fruit" pos="0.8 -1 0.03">
      <freejoint name="fruit"/>
      <geom name="fruit" type="sphere" group="3" size="0.0295" mass="0.1"
            contype="4" conaffinity="1" condim="6" friction="0.3 0.005 0.002"/>
      <geom name="fruit_look" type="sphere" size="0.0265" mass="0" contype="0" conaffinity="0" rgba="0.88 0.3 0.15 1"/>
    </body>
  </worldbody>
</mujoco>
