"""Bodies in three dimensions, through the `World` contract."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from jostle_physics import state
from jostle_physics.backends import create_world
from jostle_physics.backends.rapier import rotations
from jostle_physics.errors import BadValueError
from jostle_physics.extras import MissingExtraError
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Heightfield,
    Hull,
    Polyline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.vectors import ONE, UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3, rotate
from jostle_physics.world import BodyDef, ColliderDef

CUBE = tuple(Vec3(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5))
SQUARE = (Vec3(-9, 0, -9), Vec3(-9, 0, 9), Vec3(9, 0, 9), Vec3(9, 0, -9))
SLAB = ColliderDef(Box(Vec3(40, 1, 40)), Vec3(0, -0.5))


class Yard:
    def __init__(self, **settings):
        self.table = StateTable(64)
        parsed = WorldSettings.parse({"dimensions": 3, **settings})
        self.world = create_world(WorldSettings(parsed), self.table)

    def add(self, *colliders, at=ZERO, turn=ZERO, mass=1.0, velocity=ZERO, spin=ZERO, **body):
        row = self.table.take_row()
        for column, vector in (
            (state.VX, velocity),
            (state.WX, spin),
            (state.FREE_X, [axis not in body.get("lock_position", "") for axis in "xyz"]),
            (state.TURN_X, [axis not in body.get("lock_rotation", "") for axis in "xyz"]),
        ):
            self.table.set_vector(row, column, vector)
        self.world.add_body(row, BodyDef(**body), at, turn)
        for each in colliders:
            self.world.add_collider(row, each if type(each) is ColliderDef else ColliderDef(each))
        self.world.set_mass(row, mass, None)
        return row

    def step(self, ticks=1):
        for _ in range(ticks):
            self.world.step(1 / 60, 1)
        return self

    def read(self, row, column=state.X):
        return self.table.vector(row, column)

    def asleep(self, row):
        return bool(self.table.rows[row, state.ASLEEP])


angles = st.floats(-4, 4) | st.sampled_from([0, math.pi / 2, -math.pi / 2, math.pi])


def euler_of(rotation):
    return Vec3(*rotations.eulers(np.array([rotation.quaternion]))[0].tolist())


@given(st.builds(Vec3, angles, angles, angles))
def test_angles_survive_a_trip_through_the_engine(euler):
    turn = rotations.to_rotation(euler)
    for axis in (UNIT_X, UNIT_Y, UNIT_Z):
        expected = approx(rotate(axis, euler), abs=1e-5)
        assert turn.transform_vector(axis).to_tuple() == expected
        assert rotate(axis, euler_of(turn)) == expected
        assert tuple(rotations.matrices(np.array(turn.quaternion)) @ axis) == expected


@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
@pytest.mark.parametrize("parts", [1, 40])
def test_the_table_shows_what_the_engines_getters_do(kind, parts):
    yard = Yard()
    moving = {"velocity": Vec3(4, 5, 6), "spin": Vec3(1, 2, 3), "type": kind}
    row = yard.add(*[Sphere()] * parts, at=Vec3(7, 8, 9), **moving)
    native = yard.step(3).world.native_body(row)
    assert yard.read(row) == native.translation.to_tuple() != (7, 8, 9)
    assert yard.read(row, state.VX) == approx(native.linvel.to_tuple())
    assert yard.read(row, state.WX) == approx(native.angvel.to_tuple())
    assert yard.read(row, state.PITCH) == approx(euler_of(native.rotation), abs=1e-6)


every_ground = pytest.mark.parametrize(
    "ground",
    [SLAB, TriangleMesh(SQUARE, ((0, 1, 2), (0, 2, 3))), Heightfield(((0,) * 21,) * 21, ONE * 20)],
    ids=["box", "mesh", "heightfield"],
)


@every_ground
def test_a_box_slides_over_the_edges_within_flat_ground(ground):
    yard = Yard()
    yard.add(ground, type="static")
    row = yard.add(ColliderDef(Box(), friction=0), at=Vec3(-6, 0.5, 0.3), velocity=Vec3(8))
    assert yard.step(90).read(row, state.VX) == approx((8, 0, 0), abs=0.01)


@every_ground
@pytest.mark.parametrize(
    ("shape", "height"),
    [
        (Box(), 0.5),
        (Sphere(), 0.5),
        (ColliderDef(Capsule(), rotation=Vec3(math.pi / 2)), 0.5),
        (Cylinder(1, 0.5), 0.25),
        (Hull(CUBE), 0.5),
    ],
)
def test_every_shape_rests_on_every_ground(ground, shape, height):
    yard = Yard()
    yard.add(ground, type="static")
    row = yard.add(shape, at=Vec3(3, 2, 1))
    assert yard.step(300).read(row).y == approx(height, abs=0.02)
    assert (yard.asleep(row), yard.read(row, state.VX)) == (True, ZERO)


@pytest.mark.parametrize(("size", "height"), [(Vec3(20, 2, 20), 6), (Vec3(-20, 2, 20), 4)])
def test_a_heightfields_rows_run_along_z(size, height):
    yard = Yard()
    rows = ((0, 0, 1, 1),) * 2 + ((2, 2, 3, 3),) * 2
    yard.add(Heightfield(rows, size), type="static")
    row = yard.add(Box(), at=Vec3(7, 8, 7))
    assert yard.step(120).read(row).y == approx(height + 0.5, abs=0.02)


@pytest.mark.parametrize(
    "shape", [Hull(SQUARE), Hull(CUBE[:2]), Hull(CUBE[:1]), Polyline(CUBE[:2]), Polyline(SQUARE)]
)
def test_a_shape_without_volume_still_has_mass(shape):
    yard = Yard()
    row = yard.add(shape, spin=ONE)
    assert yard.step(60).read(row, state.VX) == approx((0, -9.81, 0), abs=1e-3)
    assert np.isfinite(yard.table.rows[row]).all()


def test_a_bad_mesh_index_is_refused_before_the_engine_sees_it():
    with pytest.raises(BadValueError, match="indices from 0 to 3"):
        Yard().add(TriangleMesh(SQUARE, ((0, 1, 4),)), type="static")


@pytest.mark.parametrize(
    ("shape", "moments"),
    [
        (Box(Vec3(1, 2, 3)), (13, 10, 5)),
        (Sphere(1), (4.8, 4.8, 4.8)),
        (Cylinder(1, 2), (7, 6, 7)),
        (Hull(CUBE), (2, 2, 2)),
        (ColliderDef(Box(Vec3(1, 2, 3)), rotation=Vec3(0, math.pi / 2)), (5, 10, 13)),
    ],
)
def test_inertia_is_that_of_the_solid(shape, moments):
    yard = Yard()
    [tensor] = yard.world.inertias(np.array([yard.add(shape, mass=12)]))
    assert tensor == approx(np.diag(moments), abs=1e-4)


def test_the_engine_turns_a_lopsided_body_as_its_tensor_says():
    yard = Yard(gravity="zero")
    weight = ColliderDef(Sphere(), Vec3(1, 2, 3), mass=1)
    row = yard.add(Box(), weight, turn=Vec3(0.3, 1, 2), mass=3)
    assert yard.world.center_of_mass(row) == approx(rotate(Vec3(1, 2, 3) / 4, Vec3(0.3, 1, 2)))
    expected = yard.world.spin_from(row, Vec3(0.01, 0.02, -0.01))
    yard.table.set_vector(row, state.TX, (0.6, 1.2, -0.6))
    yard.table.rows[row, state.PUSHED] = 1
    assert yard.step().read(row, state.WX) == approx(expected, abs=1e-4)


def test_a_push_at_the_origin_turns_a_body_about_its_centre_of_mass():
    yard = Yard(gravity="zero")
    row = yard.add(ColliderDef(Box(), UNIT_Y), turn=Vec3(0, math.pi / 2))
    yard.world.push_locally(np.array([row, row]), np.array([UNIT_X, UNIT_X]), np.zeros((2, 3)))
    assert (*yard.read(row, state.FX), *yard.read(row, state.TX)) == approx((0, 0, -2, 2, 0, 0))


def test_locked_axes_hold_through_a_fall():
    yard = Yard()
    yard.add(SLAB, type="static")
    locks = {"lock_position": "z", "lock_rotation": "xz"}
    row = yard.add(Box(), at=Vec3(0, 2), turn=Vec3(0.4, 0, 0.2), velocity=ONE, spin=ONE, **locks)
    pitch, yaw, roll = yard.step(90).read(row, state.PITCH)
    assert (pitch, roll, yard.read(row).z) == approx((0.4, 0.2, 0), abs=1e-4)
    assert yaw > 0.3


def test_a_pose_reads_as_it_was_given_until_it_changes():
    yard = Yard(gravity="zero")
    row = yard.add(Box(), at=Vec3(0.1, 0.2, 0.3), turn=Vec3(2, 4.7, 0), velocity=Vec3(0.1))
    assert yard.step(9).read(row)[1:] == (0.2, 0.3)
    assert (yard.read(row, state.PITCH), yard.read(row, state.VX)) == ((2, 4.7, 0), (0.1, 0, 0))


def test_neither_great_speeds_nor_slow_spins_are_cut_short():
    yard = Yard(gravity="zero")
    quick = yard.add(Sphere(), at=Vec3(9), velocity=Vec3(3000), spin=Vec3(500))
    slow = yard.add(Sphere(), spin=Vec3(0, 0.02))
    assert yard.step(120).read(slow, state.PITCH) == approx((0, 0.04, 0), abs=1e-4)
    assert (yard.read(quick, state.VX).x, yard.read(quick, state.WX).x) == approx((3000, 500), 1e-3)


@pytest.mark.parametrize(("mark", "sleeps"), [(state.STEADILY, True), (1, False)])
def test_a_body_sleeps_only_under_a_steady_force(mark, sleeps):
    yard = Yard()
    row = yard.add(Box())
    for _ in range(60):
        if not yard.asleep(row):
            yard.table.rows[row, [state.FY, state.PUSHED]] = (9.81, mark)
        yard.step()
    assert yard.asleep(row) == sleeps


def test_a_turntable_that_glides_carries_its_load_round():
    yard = Yard()
    table, load = yard.add(SLAB, type="kinematic"), yard.add(Box(), at=Vec3(2, 0.5))
    assert yard.step(90).asleep(load)
    for tick in range(1, 241):
        yard.world.glide(table, ZERO, Vec3(0, tick / 240 * math.pi / 2))
        yard.step()
    assert yard.read(table, state.PITCH) == (0, math.pi / 2, 0)
    assert yard.read(load) == approx((0, 0.5, -2), abs=0.15)


def test_a_pile_settles_whole_or_not_at_all_and_wakes_when_it_is_hit():
    yard = Yard(allow_sleep=False)
    yard.add(SLAB, type="static")
    low, high = (yard.add(Box(), at=Vec3(0, y)) for y in (0.5, 1.5))
    yard.step(90).world.settle(np.array([low]))
    assert not yard.step().asleep(low)
    yard.world.settle(np.array([low, high]))
    assert yard.step(5).asleep(low) and yard.asleep(high)
    yard.add(Sphere(), at=Vec3(-2, 1.8), velocity=Vec3(9))
    assert not yard.step(20).asleep(low) and yard.read(high).x > 0.1


@pytest.mark.parametrize("kind", ["static", "kinematic"])
@pytest.mark.parametrize("ticks", [2, 90])
def test_a_body_that_changes_type_keeps_its_load(kind, ticks):
    yard = Yard()
    yard.add(SLAB, type="static")
    shelf, load = yard.add(Box(), at=Vec3(0, 3), type=kind), yard.add(Box(), at=Vec3(0, 4))
    for now, height in (("dynamic", 1.5), (kind, 1.5), ("dynamic", 1.5)):
        yard.step(ticks).world.change_body(shelf, BodyDef(now))
        yard.world.set_mass(shelf, 1, None)
        assert yard.step(300).read(load).y == approx(height, abs=0.02)
        assert yard.asleep(load)


def test_what_is_done_to_the_engines_own_body_is_read_back():
    yard = Yard(gravity="zero")
    row = yard.add(Box(), mass=2)
    assert yard.step(60).asleep(row)
    yard.world.native_body(row).apply_impulse((0, 0, 6))
    assert (yard.step().asleep(row), yard.read(row, state.VX)) == (False, (0, 0, 3))


def test_a_body_put_to_sleep_on_an_awake_one_does_not_sink():
    yard = Yard()
    yard.add(SLAB, type="static")
    _, high = (yard.add(Box(), at=Vec3(0, y)) for y in (0.5, 1.5))
    yard.step(3).world.sleep(high)
    assert yard.step(20).read(high).y == approx(1.5, abs=0.01)


@pytest.mark.parametrize("count", [1, 3])
def test_a_pile_that_starts_asleep_stays_asleep(count):
    yard = Yard()
    yard.add(SLAB, type="static")
    rows = [yard.add(Box(), at=Vec3(0, 0.499 + n * 0.999)) for n in range(count)]
    for row in rows:
        yard.world.sleep(row)
    for _ in range(5):
        assert all(map(yard.step().asleep, rows))
    assert not yard.world.native.active_bodies()
    assert yard.world.center_of_mass(rows[0]) == approx((0, 0.499, 0), abs=0.002)
    yard.world.wake(rows[-1])
    assert yard.step(30).read(rows[-1]).y == approx(count - 0.5, abs=0.01)


def test_a_body_whose_numbers_overflow_stays_in_the_world():
    yard = Yard()
    row = yard.add(Box(), mass=1e-9)
    yard.table.rows[row, [state.TX, state.PUSHED]] = (1e15, 1)
    yard.step(3).table.set_vector(row, state.WX, ZERO)
    yard.table.rows[row, state.PUSHED] = 1
    assert yard.step(60).read(row).y < -4
    assert np.isfinite(yard.table.rows).all()


def test_layers_that_do_not_meet_pass_through_each_other():
    yard = Yard()
    yard.add(SLAB._replace(layer=2**31), type="static")
    held = yard.add(Box(), at=Vec3(0, 1))
    fallen = yard.add(ColliderDef(Box(), meets=1), at=Vec3(3, 1))
    assert yard.step(60).read(fallen).y < -3 and yard.read(held).y > 0.48


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapier3d", None)
    with pytest.raises(MissingExtraError, match=r"pip install .*\[3d\]"):
        Yard()


def tumble():
    yard = Yard()
    yard.add(SLAB, type="static")
    for n in range(30):
        shape = (Box(), Sphere(), Hull(CUBE), Cylinder(0.5, 1))[n % 4]
        yard.add(shape, at=Vec3(n % 3 * 0.4, 1 + n, n % 2 * 0.3), spin=Vec3(n % 5, 1, 2))
    return yard.step(200).table.rows.tobytes().hex()


def test_another_process_gets_the_same_bits():
    program = "import runpy, sys; print(runpy.run_path(sys.argv[1])['tumble']())"
    command = [sys.executable, "-c", program, str(Path(__file__))]
    assert subprocess.run(command, capture_output=True, text=True).stdout.strip() == tumble()
