<!-- A potato chip, and the post that it lies on. It can be wider or narrower than it is drawn. -->
<mujoco model="chip">
  <worldbody>
    <body name="post" mocap="true" pos="0.44 0 0.25">
      <geom name="post" type="box" pos="0 0 0.01" size="0.014 0.012 0.01"
            contype="1" conaffinity="0" friction="0.3" rgba="0.3 0.32 0.36 1"/>
    </body>
    <body name="chip" pos="0.8 -0.8 0.003">
      <!-- With no damping it would rock for ever. -->
      <joint name="chip" type="free" damping="2e-5"/>
      <geom name="chip" type="ellipsoid" group="3" size="0.025 0.0225 0.003" mass="0.002"
            contype="4" conaffinity="1" friction="0.3" solref="0.01 1" solmix="100"/>
      <geom type="ellipsoid" size="0.025 0.02 0.003" mass="0" contype="0" conaffinity="0" rgba="0.95 0.78 0.3 1"/>
    </body>
  </worldbody>
</mujoco>
