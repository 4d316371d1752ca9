<!--
  A refrigerator with two doors, of which the right one opens. Its handle is 0.42 m from the hinge,
  whose friction takes 10 N there. The seal is an event of the task.
-->
<mujoco model="fridge">
  <compiler angle="radian"/>

  <default>
    <default class="fridge">
      <geom type="box" contype="2" conaffinity="0" rgba="0.82 0.85 0.88 1"/>
      <default class="fridge_trim">
        <geom type="capsule" size="0.01" contype="0" mass="0" rgba="0.25 0.26 0.28 1"/>
      </default>
    </default>
  </default>

  <worldbody>
    <body name="fridge" pos="0.57 -0.51 0" childclass="fridge">
      <geom name="cabinet" pos="0.36 0.45 0.9" size="0.32 0.45 0.9" rgba="0.95 0.96 0.97 1"/>
      <geom name="left_door" pos="0.01 0.677 1.25" size="0.025 0.223 0.55"/>
      <geom name="drawer" pos="0.01 0.45 0.37" size="0.025 0.45 0.32"/>
      <geom class="fridge_trim" fromto="-0.06 0.484 1.05 -0.06 0.484 1.5"/>

      <body name="door">
        <joint name="door" axis="0 0 1" range="0 2" frictionloss="4.2" damping="0.3"/>
        <geom name="door" pos="0.01 0.223 1.25" size="0.025 0.223 0.55" mass="12"/>
        <geom class="fridge_trim" fromto="-0.06 0.416 1.05 -0.06 0.416 1.5"/>
        <geom class="fridge_trim" fromto="-0.06 0.416 1.05 0 0.416 1.05"/>
        <geom class="fridge_trim" fromto="-0.06 0.416 1.5 0 0.416 1.5"/>
        <site name="handle" pos="-0.06 0.416 1.27" group="5"/>
      </body>
    </body>
  </worldbody>
</mujoco>
