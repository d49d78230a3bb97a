import math

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from jostle_physics.poses import Pose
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
def test_a_local_pose_undoes_a_parent(parent, child):
    for found, expected in zip(parent.local_pose(parent.then(child)), child, strict=True):
        assert found == approx(expected, abs=1e-9)


def test_a_turned_child_is_stretched_along_its_parents_axis():
    child = Pose(UNIT_X, Vec3(0, 0, math.pi / 2))
    assert Pose(scale=Vec3(3, 1, 1)).then(child).scale == approx((1, 3, 1))
    assert Pose(scale=Vec3(-1, 1, 1)).then(child)[:2] == ((-1, 0, 0), (0, 0, -math.pi / 2))
