<!-- A lit, flat floor. Its collision bit is 1. -->
<mujoco model="ground">
  <statistic center="0 0 0.6" extent="1.6"/>
  <visual>
    <global azimuth="135" elevation="-14" offwidth="1280" offheight="960"/>
    <headlight ambient="0.38 0.38 0.4" diffuse="0.35 0.35 0.35" specular="0.1 0.1 0.1"/>
    <map haze="0.25" shadowclip="1.3" zfar="25"/>
    <quality shadowsize="2048"/>
    <rgba haze="0.87 0.9 0.94 1"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.62 0.74 0.9" rgb2="1 1 1" width="32" height="192"/>
    <texture name="floor" type="2d" builtin="checker" mark="edge" width="128" height="128"
             rgb1="0.56 0.6 0.66" rgb2="0.52 0.56 0.62" markrgb="0.68 0.71 0.76"/>
    <material name="floor" texture="floor" texuniform="true" texrepeat="2 2" specular="0"/>
  </asset>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 0.1" material="floor" contype="1" conaffinity="0"/>
  </worldbody>
</mujoco>
