import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from jostle_physics import turns
from jostle_physics.bulk_poses import local_places, world_poses
from jostle_physics.poses import FlatPose, Pose
from jostle_physics.state import PARENT_ROW, StateTable
from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3, rotate

vectors = st.builds(Vec3, *[st.floats(-3, 3)] * 3)
factors = st.floats(0.2, 3) | st.floats(-3, -0.2)
poses = st.builds(Pose, vectors, vectors, st.builds(Vec3, factors, factors, factors))


def test_vectors_do_arithmetic():
    v = Vec3(1, 2, 2)
    assert (v + Vec3(1, 1), 2 * v, v / 2, -v) == ((2, 3, 2), (2, 4, 4), (0.5, 1, 1), (-1, -2, -2))
    assert (v.length(), v.dot(v), UNIT_X.cross(UNIT_Y)) == (3, 9, UNIT_Z)
    assert (ZERO.normalized(), v.lerp(ZERO, 0.5)) == (ZERO, (0.5, 1, 1))


def test_roll_comes_first_then_pitch_then_yaw():
    quarter = math.pi / 2
    assert rotate(-UNIT_Z, Vec3(0, quarter, 0)) == approx((-1, 0, 0))
    assert rotate(UNIT_X, Vec3(quarter, 0, quarter)) == approx((0, 0, 1))
    assert rotate(UNIT_X, Vec3(quarter, quarter, quarter)) == approx((1, 0, 0))


@given(poses, poses)
def test_a_local_pose_undoes_a_flat_parent(parent, child):
    parent = FlatPose(*parent)
    for found, expected in zip(parent.local_pose(parent.then(child)), child, strict=True):
        assert found == approx(expected, abs=1e-9)


@pytest.mark.parametrize("kind", [Pose, FlatPose])
def test_a_turned_child_is_stretched_along_its_parents_axis(kind):
    child = kind(UNIT_X, Vec3(0, 0, math.pi / 2))
    assert kind(scale=Vec3(3, 1, 1)).then(child).scale == approx((1, 3, 1))
    assert kind(scale=Vec3(-1, 1, 1)).then(child)[:2] == ((-1, 0, 0), (0, 0, -math.pi / 2))


def assert_alike(*both):
    """Two poses may differ in which angles spell their rotation."""
    found, expected = (np.ravel([at, *turns.axes(Vec3(*turn)), size]) for at, turn, size in both)
    assert found == approx(expected, abs=1e-6)


@given(poses, poses)
def test_a_local_pose_undoes_a_parent_in_space(parent, child):
    assert_alike(parent.local_pose(parent.then(child)), child)
    placed = parent.then(child)
    [position], [rotation] = local_places(parent, *(np.array([each]) for each in placed[:2]))
    assert_alike((position, rotation, child.scale), child)


@given(poses, poses, vectors)
def test_a_point_goes_through_both_frames(parent, child, point):
    parent = parent._replace(scale=Vec3(*(math.copysign(2, each) for each in parent.scale)))
    assert parent.then(child).point(point) == approx(parent.point(child.point(point)), abs=1e-6)


@pytest.mark.parametrize("kind", [Pose, FlatPose])
@given(poses, poses)
def test_poses_compose_alike_in_bulk(kind, parent, child):
    table = StateTable(2)
    table.pose_type, table.rows[0, PARENT_ROW] = kind, -1
    found = world_poses(table, np.reshape([parent, child], (2, 9)))[1].reshape(3, 3)
    assert_alike(found, kind(*parent).then(child))


@given(vectors, vectors)
def test_a_spin_is_found_again_from_its_ends(rotation, spin):
    start, spin = np.array([rotation]), spin / 2
    end = turns.all_spun(start, np.array([spin]))
    assert_alike((ZERO, end[0], ZERO), (ZERO, turns.spun(rotation, spin), ZERO))
    assert turns.spins_between(start, end)[0] == approx(spin, abs=1e-6)
