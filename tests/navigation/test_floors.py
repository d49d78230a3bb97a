"""The 3D navigation mesh, over each kind of ground."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from jostle_physics.errors import BadValueError
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Heightfield,
    Hull,
    Outline,
    Polyline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.navigation.floors import FloorMesh
from jostle_physics.navigation.mesh import MeshSettings, Obstacle
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3

USUAL = MeshSettings(0.4, 1.8, 0.4, 45, None, None, UNIT_Y, 1.0)
WEST, EAST = Vec3(-5, 0, 0), Vec3(5, 0, 0)


def box(position, size, rotation=ZERO):
    return Obstacle(Box(Vec3(*size)), Vec3(*position), Vec3(*rotation))


def points(*rows):
    return tuple(Vec3(*row) for row in rows)


def mesh(*obstacles, **changes):
    return FloorMesh(list(obstacles), USUAL._replace(**changes))


def step(level, start, end):
    return level.confine(np.array([start], float), np.array([end], float))[0]


FLOOR = box((0, -0.5, 0), (16, 1, 16))
WALL = box((0, 1.5, 0), (1, 3, 10))
DECK = box((5, 2.9, 0), (6, 0.2, 16))


def ramp(run):
    """It rises along X to the deck's edge."""
    corners = [(x, y, z) for x, y in ((2 - run, 0), (2, 0), (2, 3)) for z in (4, 7)]
    return Obstacle(Hull(points(*corners)), ZERO, ZERO)


def test_a_line_over_open_floor_is_exact():
    start, goal = Vec3(-6.03, 0, 1.7), Vec3(5, 0, -4.21)
    route = mesh(FLOOR, box((0, 1, 6), (1, 2, 1))).route(start, goal)
    assert np.array(route.points) == approx(np.array([start, goal]))
    assert (route.length, route.reachable) == (approx(math.dist(start, goal)), True)


def test_a_route_round_a_wall_is_taut():
    assert mesh(FLOOR, WALL).route(WEST, EAST).length == approx(15.2, abs=0.2)


@pytest.mark.parametrize(("gap", "passable"), [(0.7, False), (1.05, True)])
def test_a_doorway_must_fit(gap, passable):
    walls = [box((0, 1.5, side * (5 + gap / 2)), (1, 3, 10)) for side in (-1, 1)]
    route = mesh(FLOOR, *walls).route(WEST, EAST)
    assert (route.reachable, route.points[-1].x > 0) == (passable, passable)


@pytest.mark.parametrize(("run", "passable"), [(6, True), (3, True), (2.5, False)])
def test_a_ramp_leads_to_the_floor_above_unless_it_is_steep(run, passable):
    route = mesh(FLOOR, DECK, ramp(run)).route(EAST, Vec3(5, 3, 0))
    assert (route.reachable, route.points[-1].y) == (passable, approx(3 * passable, abs=0.3))


@pytest.mark.parametrize(("riser", "passable"), [(0.2, True), (0.4, True), (0.45, False)])
def test_stairs_are_climbed_up_to_the_step_height(riser, passable):
    stairs = [box((4 + n * 0.15, riser * (n + 0.5), 0), (8 - n * 0.3, riser, 3)) for n in range(6)]
    assert mesh(FLOOR, *stairs).route(WEST, Vec3(5, riser * 6, 0)).reachable == passable


@pytest.mark.parametrize(("room", "passable"), [(1.7, False), (1.8, True)])
def test_a_beam_needs_headroom(room, passable):
    level = mesh(FLOOR, box((0, room + 0.5, 0), (1, 1, 16)))
    assert level.route(WEST, EAST).reachable == passable


def test_a_route_follows_a_heightfield():
    hill = Heightfield(((0, 0, 2, 0, 0),) * 2, Vec3(16, 1, 16))
    route = mesh(Obstacle(hill, ZERO, ZERO)).route(WEST, EAST)
    assert max(point.y for point in route.points) == approx(2, abs=0.06)
    assert route.length == approx(2 + 2 * math.hypot(4, 2), abs=0.1)


def test_a_triangle_mesh_is_a_floor_and_a_wall_of_no_thickness():
    ground = [(-8, -2, -8), (8, 2, -8), (8, 2, 8), (-8, -2, 8)]
    fence = [(0, 0, -3), (0, 0, 3), (0, 3, 3), (0, 3, -3)]
    shape = TriangleMesh(points(*ground, *fence), ((0, 2, 1), (0, 3, 2), (4, 5, 6), (4, 6, 7)))
    route = mesh(Obstacle(shape, ZERO, ZERO)).route(Vec3(-4, -1, 0), Vec3(4, 1, 0))
    assert route.reachable and max(abs(point.z) for point in route.points) > 3.3
    assert [point.y for point in route.points] == approx([point.x / 4 for point in route.points])


@pytest.mark.parametrize(
    "shape",
    [
        Sphere(2),
        Capsule(2, 6),
        Cylinder(2, 6),
        Hull(points(*product((-2, 0, 2), (-3, 3), (-2, 2)))),
        Hull(points(*product([0], (-3, 3), (-2, 2)))),
        Polyline(points((0, 0, -2), (0, 0, 2))),
    ],
)
def test_every_shape_is_walked_round_and_not_in(shape):
    level = mesh(FLOOR, Obstacle(shape, Vec3(0, 1, 0), ZERO))
    assert 2.3 < max(abs(point.z) for point in level.route(WEST, EAST).points) < 2.7
    assert level.route(ZERO, EAST).points[0].length() > 0.3


def test_an_outline_laid_flat_is_a_floor():
    shape = Outline(points((-8, -8, 0), (8, -8, 0), (8, 8, 0), (-8, 8, 0)))
    level = mesh(Obstacle(shape, ZERO, Vec3(math.pi / 2, 0, 0)))
    assert level.route(WEST, EAST).length == approx(10)


def test_ends_snap_to_their_own_storey_and_far_goals_are_not_reached():
    level = mesh(FLOOR, DECK)
    for height, storey in ((-0.1, 0), (0.9, 0), (2.9, 3), (3.9, 3)):
        route = level.route(Vec3(5, height, 0), Vec3(8, height, 3))
        assert route.reachable and [point.y for point in route.points] == approx([storey] * 2)
    route = level.route(WEST, Vec3(-50, 0, 0))
    assert (route.reachable, route.points[-1].x) == (False, approx(-7.6, abs=0.11))
    assert level.route(WEST, WEST).length == 0


def test_steps_slide_keep_their_storey_and_jump_no_wall():
    level = mesh(FLOOR, WALL, DECK)
    assert step(level, WEST, (6, 0, 2)) == approx([-0.9, 0, 2], abs=0.11)
    assert step(level, (5, 3.9, 0), (-9, 0, 1)) == approx([2.4, 3, 1], abs=0.11)
    assert step(level, (5, 0.9, 0), (6, 3, 1)) == approx([6, 0, 1])
    assert step(level, (-0.6, 0, 0), (-0.6, 0, 0)) == approx([-0.9, 0, 0], abs=0.11)
    assert level.confine(np.zeros((0, 3)), np.zeros((0, 3))).shape == (0, 3)


def test_polygons_are_few_and_cover_the_floor():
    (only,) = mesh(FLOOR).polygons()
    assert np.abs(only) == approx(np.array([(7.6, 0, 7.6)] * 4), abs=0.11)
    assert len(mesh(FLOOR, DECK, ramp(6)).polygons()) < 60


@pytest.mark.parametrize("up", [(0, 0, 1), (-1, 0, 0), (0, -1, 0)])
def test_up_may_be_any_axis(up):
    level = mesh(box(ZERO, (4, 4, 4)), up=Vec3(*up))
    assert level.polygons()[0].mean(axis=0) == approx(np.multiply(up, 2), abs=0.1)


def test_bounds_cut_the_level():
    level = mesh(FLOOR, WALL, bounds=points((-8, -1, -4), (8, 1, 4)))
    assert not level.route(WEST, EAST).reachable


def test_a_huge_floor_gets_larger_cells_unless_they_are_given():
    huge = box((0, -0.5, 0), (2000, 1, 2000))
    assert mesh(huge).route(Vec3(-900, 0, 0), Vec3(900, 0, 0)).length == approx(1800)
    with pytest.raises(BadValueError, match="cell_size"):
        mesh(huge, cell_size=0.1)


@pytest.mark.parametrize(
    "obstacles",
    [[], [box(ZERO, (0.5, 1, 9))], [Obstacle(Polyline(points(ZERO, UNIT_Y)), ZERO, ZERO)]],
)
def test_nothing_walkable_is_an_error(obstacles):
    with pytest.raises(BadValueError, match="walkable"):
        mesh(*obstacles)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10**6))
def test_random_routes_can_be_walked_and_are_as_long_both_ways(seed):
    random = np.random.default_rng(seed).uniform
    walls = [
        box((random(-7, 7), 2, random(-7, 7)), (random(0.1, 5), 4, 0.5), (0, random(0, 3), 0))
        for _ in range(10)
    ]
    level = mesh(FLOOR, *walls, cell_size=0.2)
    for _ in range(5):
        route = level.route(*(Vec3(random(-7, 7), 0, random(-7, 7)) for _ in range(2)))
        assert level.route(route.points[-1], route.points[0]).length == approx(route.length)
        for a, b in pairwise(route.points):
            assert step(level, a, b) == approx(b, abs=1e-6)


def test_a_route_along_a_wall_on_a_hill_never_touches_the_edge():
    hill = Obstacle(Heightfield(((0, 0, 1.5, 0, 0),) * 2, Vec3(16, 1, 16)), ZERO, ZERO)
    level = mesh(hill, box((0, 2, 1), (7, 6, 3)))
    route = level.route(WEST, EAST)
    top = max(route.points, key=lambda point: point.y)
    assert top.y == approx(1.5, abs=0.05)
    assert step(level, top, top + Vec3(0, 0, 1))[2] - top.z > 1e-4


def test_the_inside_of_a_solid_is_no_floor():
    level = mesh(FLOOR, box((0, 4, 0), (6, 8, 6)))
    ground = [corners for corners in level.polygons() if corners[0, 1] < 1]
    assert min(np.abs(corners.mean(axis=0)).max() for corners in ground) > 3
    assert not level.route(WEST, ZERO).reachable


def test_a_ramp_is_boarded_from_the_side_a_radius_short_of_where_it_is_too_high():
    route = mesh(FLOOR, DECK, ramp(6)).route(EAST, Vec3(5, 3, 0))
    assert min(point.x for point in route.points) == approx(-3.2 - 0.4, abs=0.11)
