<!--
  A socket of eight boxes, 21 mm across and 40 mm deep, with a whiteboard 60 mm behind it.
  The origin is the middle of its mouth.
-->
<mujoco model="socket">
  <default>
    <default class="socket">
      <geom type="box" contype="1" conaffinity="0" friction="0.3" rgba="0.3 0.32 0.36 1"/>
      <default class="socket_wall"><geom size="0.01 0.0126 0.02" rgba="0.9 0.55 0.1 1"/></default>
    </default>
  </default>
  <worldbody>
    <body name="socket" mocap="true" childclass="socket" pos="0.575 0 0.19">
      <geom name="socket_1" class="socket_wall" pos="0.0205 0 -0.02" xyaxes="1 0 0 0 1 0"/>
      <geom name="socket_2" class="socket_wall" pos="0.014496 0.014496 -0.02" xyaxes="1 1 0 -1 1 0"/>
      <geom name="socket_3" class="socket_wall" pos="0 0.0205 -0.02" xyaxes="0 1 0 -1 0 0"/>
      <geom name="socket_4" class="socket_wall" pos="-0.014496 0.014496 -0.02" xyaxes="-1 1 0 -1 -1 0"/>
      <geom name="socket_5" class="socket_wall" pos="-0.0205 0 -0.02" xyaxes="-1 0 0 0 -1 0"/>
      <geom name="socket_6" class="socket_wall" pos="-0.014496 -0.014496 -0.02" xyaxes="-1 -1 0 1 -1 0"/>
      <geom name="socket_7" class="socket_wall" pos="0 -0.0205 -0.02" xyaxes="0 -1 0 1 0 0"/>
      <geom name="socket_8" class="socket_wall" pos="0.014496 -0.014496 -0.02" xyaxes="1 -1 0 1 1 0"/>
      <geom name="socket_stand" pos="0 0 -0.14" size="0.03 0.03 0.1"/>
      <body name="whiteboard">
        <geom name="whiteboard" pos="0.07 0 0.24" size="0.01 0.3 0.45" rgba="0.96 0.96 0.96 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
