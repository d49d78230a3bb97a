"""The `World` contract itself, with no entities."""

import pytest
from pytest import approx

from jostle_physics import state
from jostle_physics.backends import create_world
from jostle_physics.geometry import Sphere
from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.vectors import ONE, UNIT_X, ZERO, Vec3
from jostle_physics.world import BodyDef, ColliderDef, JointDef, Motor, QueryFilter


@pytest.fixture
def table():
    return StateTable(8)


@pytest.fixture
def world(engine, table):
    return create_world(WorldSettings({"gravity": ZERO}), table)


@pytest.fixture
def add_ball(world, table):
    def add(x, speed=0.0):
        row = table.take_row()
        table.set_vector(row, state.VX, (speed, 0.0, 0.0))
        table.set_vector(row, state.FREE_X, ONE)
        world.add_body(row, BodyDef(), Vec3(x), ZERO)
        collider = world.add_collider(row, ColliderDef(Sphere()))
        world.set_mass(row, 2.0, None)
        return row, collider

    return add


def test_a_step_takes_forces_from_the_table_and_writes_motion_back(world, table, add_ball):
    row, _ = add_ball(1.0, speed=3.0)
    table.rows[row, state.FY] = 8
    world.step(0.25, 1)
    assert table.vector(row, state.VX) == approx((3, 1, 0))
    assert table.rows[row, [state.X, state.FY, state.PUSHED]] == approx((1.75, 0, 0))


def test_touches_are_records_and_a_removal_ends_them(world, add_ball):
    (_, first), (_, second) = add_ball(0.0, speed=1.0), add_ball(1.005)
    [touch] = world.step(0.01, 1).began
    assert touch[:2] == (first, second)
    assert (touch.normal, touch.speed, touch.impulse) == (approx(UNIT_X), approx(1), approx(1))
    world.remove_collider(first)
    assert world.step(0.01, 1) == ([], [(first, second)], [])
    assert world.raycast(Vec3(-5), UNIT_X, 9, QueryFilter()).collider == second


def test_a_broken_joint_is_reported_once(world, add_ball):
    row, _ = add_ball(0.0, speed=1.0)
    joint = world.add_joint(JointDef("fixed", row, None, break_force=10), Motor())
    assert world.step(0.01, 1).broken == [(joint, approx(200))]
    assert world.step(0.01, 1).broken == []
