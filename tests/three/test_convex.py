"""Distances and sweeps between convex pieces, against brute force."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from jostle_physics.backends.rapier import convex
from jostle_physics.backends.rapier.forms import form_of
from jostle_physics.backends.rapier.frames import Frame
from jostle_physics.geometry import Box, Capsule, Cylinder, Hull, Sphere
from jostle_physics.vectors import ZERO, Vec3

WEDGE = Hull((Vec3(-1, -1, -1), Vec3(1, -1, -1), Vec3(0, 1, 0), Vec3(0, -1, 1)))
SHAPES = [Box(Vec3(1, 2, 3)), Box(Vec3(400, 2, 400)), Sphere(), Capsule(), Cylinder(), WEDGE]
NUMBERS = st.integers(-3, 3) | st.integers(-300, 300).map(lambda n: n / 100)
VECTORS = st.builds(Vec3, NUMBERS, NUMBERS, NUMBERS)
PIECES = st.builds(
    lambda shape, at, turn: Frame.at(at, turn).piece(form_of(shape).pieces()[0]),
    st.sampled_from(SHAPES),
    VECTORS,
    st.just(ZERO) | VECTORS,
)


@given(PIECES, PIECES)
def test_the_normal_is_a_separating_axis_and_no_other_is_better(fixed, moving):
    distance, normal, _ = convex.separation(fixed, moving)
    ways = np.vstack([normal, np.random.default_rng(0).normal(size=(200, 3))])
    ways /= np.linalg.norm(ways, axis=1)[:, None]
    gaps = -moving.reaches(-ways) - fixed.reaches(ways) - fixed.radius - moving.radius
    assert gaps[0] == approx(distance, abs=1e-3)
    if distance > 0 or not (fixed.rim or moving.rim):
        assert gaps.max() <= distance + 1e-6


@given(PIECES, PIECES, VECTORS.filter(any))
def test_a_sweep_stops_at_the_first_touch(fixed, moving, direction):
    heading, start = direction.normalized(), convex.separation(fixed, moving)
    if start.distance > 0:
        met = convex.entry(fixed, moving, start, heading, 9.0)
        path = np.linspace(0, max(met[0] - 1e-4, 0) if met else 9.0, 12)
        gaps = [convex.separation(fixed, moving, heading * far).distance for far in path]
        assert min(gaps) > -2e-5
        assert met is None or gaps[-1] < 2e-4
