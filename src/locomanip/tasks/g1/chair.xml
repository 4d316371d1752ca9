<!--
  The passive five-caster chair of "Stay Seated" (arXiv 2608.28090), 3.17 kg.
  Collision bits are those of g1.xml: the chair is a prop (2) that meets the ground (1).
-->
<mujoco model="chair">
  <default>
    <default class="chair">
      <geom contype="2" conaffinity="1" material="chair_frame"/>
      <default class="chair_leg">
        <geom type="capsule" size="0.03" mass="0.1"/>
      </default>
      <default class="caster_stem">
        <geom type="cylinder" size="0.011 0.022" mass="0" group="2" contype="0" conaffinity="0"/>
      </default>
      <default class="caster">
        <joint type="ball" damping="0.01"/>
        <geom type="sphere" size="0.03" mass="0.074" friction="0.35" material="chair_caster"/>
      </default>
    </default>
  </default>

  <asset>
    <material name="chair_seat" rgba="0.9 0.4 0.13 1" specular="0.1"/>
    <material name="chair_frame" rgba="0.3 0.32 0.36 1" specular="0.8" shininess="0.8"/>
    <material name="chair_caster" rgba="0.08 0.08 0.09 1" specular="0.5"/>
  </asset>

  <worldbody>
    <body name="seat" pos="0 0 0.365" childclass="chair">
      <freejoint name="chair"/>
      <!-- Its priority makes these contact settings hold against the robot's. -->
      <geom name="seat" type="cylinder" size="0.17 0.025" mass="0.5" material="chair_seat" priority="2"
            condim="4" friction="2.5 0.1" solref="0.01 1" solimp="0.95 0.99 0.001"/>
      <body name="upper_column" pos="0 0 -0.065">
        <geom name="upper_column" type="cylinder" size="0.015 0.04" mass="0.8" contype="0" conaffinity="0"/>
        <body name="lower_column" pos="0 0 -0.11">
          <joint name="swivel" axis="0 0 1" damping="0.3" armature="0.008" frictionloss="0.02"/>
          <geom name="lower_column" type="cylinder" size="0.025 0.07" mass="1"/>
          <body name="chair_legs" pos="0 0 -0.1">
            <geom name="front_chair_leg" class="chair_leg" fromto="0.03 0 0 0.22 0 0"/>
            <geom name="left_front_chair_leg" class="chair_leg" fromto="0.009271 0.028532 0 0.067984 0.209232 0"/>
            <geom name="left_rear_chair_leg" class="chair_leg" fromto="-0.024271 0.017634 0 -0.177984 0.129313 0"/>
            <geom name="right_rear_chair_leg" class="chair_leg" fromto="-0.024271 -0.017634 0 -0.177984 -0.129313 0"/>
            <geom name="right_front_chair_leg" class="chair_leg" fromto="0.009271 -0.028532 0 0.067984 -0.209232 0"/>
            <geom class="caster_stem" pos="0.23 0 -0.025"/>
            <body name="front_caster" pos="0.23 0 -0.06" childclass="caster">
              <joint name="front_caster"/>
              <geom name="front_caster"/>
            </body>
            <geom class="caster_stem" pos="0.071074 0.218743 -0.025"/>
            <body name="left_front_caster" pos="0.071074 0.218743 -0.06" childclass="caster">
              <joint name="left_front_caster"/>
              <geom name="left_front_caster"/>
            </body>
            <geom class="caster_stem" pos="-0.186074 0.135191 -0.025"/>
            <body name="left_rear_caster" pos="-0.186074 0.135191 -0.06" childclass="caster">
              <joint name="left_rear_caster"/>
              <geom name="left_rear_caster"/>
            </body>
            <geom class="caster_stem" pos="-0.186074 -0.135191 -0.025"/>
            <body name="right_rear_caster" pos="-0.186074 -0.135191 -0.06" childclass="caster">
              <joint name="right_rear_caster"/>
              <geom name="right_rear_caster"/>
            </body>
            <geom class="caster_stem" pos="0.071074 -0.218743 -0.025"/>
            <body name="right_front_caster" pos="0.071074 -0.218743 -0.06" childclass="caster">
              <joint name="right_front_caster"/>
              <geom name="right_front_caster"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
