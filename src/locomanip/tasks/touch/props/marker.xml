<!--
  A marker, with its tip along x. What is drawn can be longer or shorter than what collides.
  Like every object for the gripper, it has collision bit 4, and meets whatever has bit 1.
-->
<mujoco model="marker">
  <worldbody>
    <body name="marker" pos="0.8 -0.6 0.009">
      <freejoint name="marker"/>
      <geom name="marker" type="capsule" group="3" zaxis="1 0 0" size="0.009 0.051" mass="0.02"
            contype="4" conaffinity="1" friction="0.3"/>
      <geom name="marker_look" type="capsule" zaxis="1 0 0" size="0.009 0.051" mass="0"
            contype="0" conaffinity="0" rgba="0.1 0.4 0.9 1"/>
      <site name="marker_tip" group="5" pos="0.06 0 0"/>
    </body>
  </worldbody>
</mujoco>
