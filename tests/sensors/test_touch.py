"""Tactile pads against known geometry and loads, on a user's own gripper."""

import warnings

import mujoco
import numpy as np
import pytest
import torch
from gripper import HALF_SIZE, MARKER, Grip, grid_at
from scipy.optimize import brentq

from locomanip.sensors import TactilePad
from locomanip.sensors.touch import difference, shapes

SPHERE = 'type="sphere" size="0.025"', 0.05
THINGS = {
    "capsule": (MARKER, 0.017),
    "sphere": SPHERE,
    "ellipsoid": ('type="ellipsoid" size="0.025 0.02 0.003"', 0.04),
    "box": ('type="box" size="0.004 0.008 0.009"', 0.016),
    "cylinder": ('type="cylinder" size="0.0085 0.06"', 0.017),
}
U, V = np.meshgrid((np.arange(32) - 15.5) * 0.066 / 32, (np.arange(12) - 5.5) * 0.025 / 12)


def poses(count, low=0, high=180):
    random = np.random.default_rng(0)
    centres = random.uniform(-1, 1, (count, 2)) * (0.015, 0.004)
    return {"angles": np.linspace(low, high, count), "centres": centres}


@pytest.mark.parametrize("thing", THINGS)
def test_taxels_add_up_to_the_grip_and_centre_on_the_thing(thing):
    grip = Grip(*THINGS[thing], angles=[90] * 3, centres=(0.004, 0.0)).squeeze([2, 5, 15])
    assert grip.maps.sum((2, 3)) == pytest.approx(grip.finger_forces, rel=0.002)
    assert grip.maps.min() == 0
    assert abs(grip.touch[..., 2:] * HALF_SIZE - (0.004, 0.0)).max() < 0.0005


@pytest.mark.parametrize("thing", ["capsule", "sphere", "ellipsoid"])
def test_area_rises_with_force(thing):
    grip = Grip(*THINGS[thing], angles=[70] * 5, centres=(0.004, 0.002))
    assert (np.diff(grip.squeeze([0.5, 1, 2, 5, 15]).touch[..., 0], axis=0) > 0).all()


@pytest.mark.parametrize("newtons", [0.3, 5, 15])
def test_a_sphere_presses_as_into_a_bed_of_springs(newtons):
    grip = Grip(*SPHERE, centres=(-0.01, 0.003)).squeeze(newtons)
    gaps = np.sqrt((U + 0.01) ** 2 + (V - 0.003) ** 2 + 0.025**2) - 0.025
    force = grip.finger_forces[0, 0]
    depth = brentq(lambda depth: 300 * (depth - gaps).clip(0).sum() - force, 0, 0.002)
    assert grip.maps[0, 0] == pytest.approx(300 * (depth - gaps).clip(0), abs=0.008)
    assert grip.touch[0, 0, 0] * 96 == pytest.approx((grip.maps[0, 0] > 0.02).sum())
    assert grip.touch[0, 0, 1] == 0 or newtons < 1  # It is round.


def test_a_box_presses_evenly_on_its_own_outline():
    size = 3 * 0.066 / 32, 4 * 0.025 / 12
    grip = Grip(f'type="box" size="{size[0]} 0.008 {size[1]}"', 0.016).squeeze(5)
    under = (abs(U) < size[0]) & (abs(V) < size[1])
    assert grip.maps[0, 0] == pytest.approx(under * grip.finger_forces[0, 0] / 48, abs=0.002)


@pytest.mark.parametrize("newtons", [2, 5])
def test_a_held_markers_angle_and_centre_are_right_at_every_angle(newtons):
    angle, centre = Grip(**poses(181)).squeeze(newtons).line_errors()
    assert angle.max() < 2
    assert centre.max() < 0.5


def test_a_marker_along_the_finger_reads_steadily():
    def one_contact_per_pair(spec):
        spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MULTICCD)

    grip = Grip(**poses(41, -40, 40), edit=one_contact_per_pair).squeeze(5)
    assert max(grip.squeeze(5, steps=1).line_errors()[1].max() for _ in range(25)) < 0.5


def test_a_twist_shifts_the_two_centres_by_its_lever():
    grip = Grip().squeeze(5)
    state, about_u = grip.env.loop.state, grip.env.loop.state.model.body("hand").quat
    torque = np.zeros(3)
    mujoco.mju_rotVecQuat(torque, np.array([0.03, 0, 0]), about_u)
    state.data("xfrc_applied")[:, state.model.body("thing").id, 3:] = torque
    v = grip.squeeze(5).touch[0, :, 3] * HALF_SIZE[1]
    assert v[0] * v[1] < 0
    # Friction carries a part of the twist, and the normal forces cannot carry more than all of it.
    lever = 0.03 / grip.finger_forces.sum()
    assert (0.05 * lever < abs(v)).all()
    assert (abs(v) < 1.01 * lever).all()


def test_a_models_own_defaults_leave_its_pads_alone():
    def as_from_urdf(spec):
        spec.default.mesh.scale = [0.001] * 3
        spec.compiler.fusestatic = True
        finger, old = spec.body("left"), spec.geom("left")
        fields = {n: np.copy(getattr(old, n)) for n in ("size", "friction", "solref", "solimp")}
        spec.delete(old)
        tip = finger.add_body(pos=(0.1, 0.2, 0.3))
        tip.add_geom(name="left", type=mujoco.mjtGeom.mjGEOM_BOX, pos=(-0.1, -0.2, -0.3), **fields)

    grip = Grip(**poses(5, 40, 140), edit=as_from_urdf).squeeze(5)
    assert grip.line_errors()[1].max() < 0.5
    assert grip.maps.sum((2, 3)) == pytest.approx(grip.finger_forces, rel=0.01)


def test_two_things_show_as_two_patches():
    balls = "".join(f'<geom mass="0.01" size="0.01" pos="{x} 0 0"/>' for x in (-0.02, 0.02))
    grip = Grip(balls, 0.02).squeeze(6)
    half = grip.finger_forces[0, 0] / 2
    assert [part.sum() for part in np.split(grip.maps[0, 0], [12, 20], 1)] == pytest.approx(
        [half, 0, half], rel=0.01
    )
    named = balls.replace("<geom", '<geom name="near"', 1)
    one = Grip(named, 0.02, pad={"objects": "near"}).squeeze(6)
    assert one.maps[0, 0].sum() == pytest.approx(half, rel=0.01)


def test_pads_feel_each_other():
    grip = Grip('type="sphere" size="0.001" pos="0 0 -0.2"', width=0.0).squeeze(15)
    assert grip.maps.sum((2, 3)) == pytest.approx(grip.finger_forces, rel=0.002)
    assert grip.touch[0, :, 0] == pytest.approx([4, 4])


def test_no_contact_reads_zero_even_with_noise():
    grip = Grip(angles=(90, 90), noise=1.0)
    assert not grip.observation.any()
    grip.squeeze([5, -5])
    assert grip.observation[0].any()
    assert not grip.observation[1].any()
    grip.reset()
    assert not grip.observation.any()


def test_noise_is_fresh_in_each_step_and_gains_last_for_an_episode():
    flat = 'type="box" size="0.04 0.008 0.02"', 0.016
    noisy = Grip(*flat, angles=[90] * 8, noise=1.0, pad={"gain_spread": 0}).squeeze(15)
    change = noisy.maps - noisy.squeeze(15, steps=1).maps
    assert change.std() == pytest.approx(0.004 * 2**0.5, rel=0.05)

    uneven = Grip(*flat, angles=[90] * 8, noise=1.0, pad={"noise": 0}).squeeze(15)
    gains = uneven.maps / (uneven.finger_forces[..., None, None] / 384)
    assert (gains.min(), gains.max()) == pytest.approx((0.85, 1.15), abs=0.01)
    assert uneven.maps == pytest.approx(uneven.squeeze(15, steps=1).maps, abs=1e-4)
    before = uneven.maps
    uneven.reset(seed=100)
    assert abs(uneven.squeeze(15).maps - before).mean() > 0.002


def test_each_episode_draws_a_delay_of_whole_steps():
    late = Grip(angles=[90] * 30, noise=1.0, pad={"noise": 0, "gain_spread": 0})
    prompt = Grip()
    seen, truth = (
        np.array([grip.squeeze(2 + step, 1).maps[:, 0].sum((1, 2)) for step in range(8)])
        for grip in (late, prompt)
    )
    fits = np.array([np.isclose(seen[2:], truth[2 - lag : 8 - lag]).all(0) for lag in range(3)])
    assert (fits.sum(0) == 1).all()
    assert fits.any(1).all()


def test_a_pad_with_a_period_holds_every_fifth_reading():
    every, held = (Grip(angles=[90] * 9, noise=1.0, pad={"period": own}) for own in (0, 0.1))
    for step in range(1, 13):
        fresh, maps = (grip.squeeze(2 + step, 1).maps.copy() for grip in (every, held))
        if step == 1 or step % 5 == 0:
            expected = fresh * (step > 1)
        np.testing.assert_array_equal(maps, expected)
    assert maps.sum((2, 3)).min() > 1


def test_a_pad_follows_each_worlds_own_sizes():
    grip = Grip(*SPHERE, angles=(90, 90))
    sizes = grip.env.loop.state.field("geom_size")
    sizes[1, 2, 0] = 0.0235
    grip.squeeze([5, 8])
    assert grip.finger_forces[1] == pytest.approx(grip.finger_forces[0], abs=0.1)
    assert grip.maps[1].max() > 1.01 * grip.maps[0].max()


def test_another_grid_reads_the_same_marker():
    grip = Grip(**poses(9), pad={"shape": (24, 50), "stiffness": 96, "threshold": 0.006}).squeeze(5)
    assert grip.maps.shape == (9, 2, 24, 50)
    assert grip.line_errors()[1].max() < 0.5


def test_both_backends_feel_the_same_and_can_be_captured():
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        cpu, warp = (
            Grip(width=0.0168, **poses(7, 5, 170), noise=1.0, device=device).squeeze(5, 10)
            for device in ("cpu", "warp-cpu")
        )
    assert warp.maps == pytest.approx(cpu.maps, abs=0.01)
    assert warp.touch[..., 1:] == pytest.approx(cpu.touch[..., 1:], abs=0.01)


def test_a_world_feels_the_same_in_any_batch():
    many = Grip(**poses(5), noise=1.0).squeeze([5, 0, -1, 5, 5])
    one = Grip(angles=[135], centres=many.centres[3], noise=1.0)
    one.reset(seed=3)
    np.testing.assert_equal(one.squeeze(5).observation[0], many.observation[3])


@pytest.mark.parametrize("xp", [np, torch])
@pytest.mark.parametrize("kind", ["sphere", "capsule", "cylinder", "box"])
def test_distances_are_mujocos(kind, xp):
    size, random = np.array([0.02, 0.03, 0.01]), np.random.default_rng(0)
    spec = mujoco.MjSpec()
    spec.worldbody.add_geom(type=getattr(mujoco.mjtGeom, f"mjGEOM_{kind.upper()}"), size=size)
    spec.worldbody.add_body(mocap=True).add_geom(size=[0.001] * 3)
    model, points, truth = spec.compile(), random.uniform(-0.05, 0.05, (200, 3)), []
    data = mujoco.MjData(model)
    for data.mocap_pos in points:
        mujoco.mj_forward(model, data)
        truth.append(mujoco.mj_geomDistance(model, data, 0, 1, 1.0, None) + 0.001)
    got = getattr(shapes, kind)(grid_at(xp, points), xp.asarray(size[None, :, None]))
    assert np.asarray(got[:, 0]) == pytest.approx(truth, abs=1e-6)


def test_an_ellipsoids_distance_is_right_near_its_surface():
    size, random = np.array([0.025, 0.02, 0.01]), np.random.default_rng(0)
    rays = random.normal(size=(500, 3))
    surface = size * rays / np.linalg.norm(rays, axis=1, keepdims=True)
    normals, heights = surface / size**2, random.uniform(-0.0005, 0.001, 500)
    points = surface + normals / np.linalg.norm(normals, axis=1, keepdims=True) * heights[:, None]
    got = shapes.ellipsoid(grid_at(np, points), size[None, :, None])[:, 0]
    assert got == pytest.approx(heights, rel=0.05)


def test_angles_differ_the_short_way_round():
    gap = difference(np, np.array([0.5, 0.01, 0.9, 0.0]), np.array([0.2, 0.99, -0.9, 0.1]))
    assert gap == pytest.approx([0.3, 0.02, 1.8, -0.1])


def hills(spec):
    spec.add_hfield(name="hills", size=[1] * 4, nrow=2, ncol=2, userdata=[0, 0, 0, 1])
    spec.worldbody.add_geom(name="hills", type=mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname="hills")


def round_pad(spec):
    spec.geom("left").type = mujoco.mjtGeom.mjGEOM_ELLIPSOID


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"edit": round_pad}, "must be a box, but 'left' has the type ellipsoid"),
        (
            {"edit": lambda spec: setattr(spec.geom("left"), "name", "a")},
            "no geom 'left'.*a, right",
        ),
        ({"edit": hills}, "cannot feel 'hills'.*objects="),
        ({"pad": {"objects": "pen"}}, "No geom that can touch left matches 'pen'"),
        ({"pad": {"delay": 0.02}}, "delay must be a range"),
        ({"pad": {"shape": (500, 500)}}, "at most 16384 taxels"),
        ({"pad": {"noise": -1}}, "noise must be zero or more"),
    ],
)
def test_a_wrong_pad_is_refused_with_the_cause(kwargs, message):
    with pytest.raises(ValueError, match=message):
        Grip(**kwargs)


def test_a_wrong_face_lists_the_right_ones():
    with pytest.raises(ValueError, match=r"one of \+x, -x"):
        TactilePad("left", "z")
