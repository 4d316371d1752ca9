<!-- A handle on an upright stem. The origin is the handle's middle. It tightens clockwise from above. -->
<mujoco model="valve">
  <worldbody>
    <body name="valve" mocap="true" pos="0.44 0 0.1">
      <geom type="cylinder" fromto="0 0 0 0 0 -0.12" size="0.006" contype="0" conaffinity="0" rgba="0.7 0.7 0.72 1"/>
      <geom type="cylinder" fromto="0 0 -0.05 0 0 -0.12" size="0.025" contype="0" conaffinity="0" rgba="0.72 0.58 0.25 1"/>
      <body name="handle">
        <!-- MuJoCo's dry friction creeps the more, the lighter the joint. Hence the armature. -->
        <joint name="valve" axis="0 0 -1" armature="0.005" frictionloss="0.02" solimpfriction="0.99 0.999 0.001"/>
        <geom name="handle" type="capsule" zaxis="1 0 0" size="0.008 0.03" mass="0.05"
              contype="4" conaffinity="0" friction="0.3" rgba="0.8 0.15 0.12 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
