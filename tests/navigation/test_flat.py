"""The 2D mesh, against answers that are worked out without it."""

import heapq
import math
import random

import numpy as np
import pytest
import shapely
from pytest import approx
from shapely import affinity

from jostle_physics.errors import BadValueError
from jostle_physics.geometry import Box, Capsule, Heightfield, Hull, Outline, Polyline, Sphere
from jostle_physics.navigation import flat_graph
from jostle_physics.navigation.flat import FlatMesh
from jostle_physics.navigation.mesh import MeshSettings, Obstacle
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3

RADIUS = 0.4


def mesh(*obstacles, reach=10, radius=RADIUS):
    bounds = reach and (Vec3(-reach, -reach, 0), Vec3(reach, reach, 0))
    return FlatMesh(obstacles, MeshSettings(radius, 1.8, 0.4, 45, None, bounds, UNIT_Y, 1))


def box(x, y, width, height, angle=0):
    return Obstacle(Box(Vec3(width, height, 1)), Vec3(x, y, 0), Vec3(0, 0, angle))


def at(x, y, z=0):
    return Vec3(x, y, z)


def step(level, start, end):
    return level.confine(np.array([start], float), np.array([end], float))[0].tolist()


def random_level(rng):
    """A mesh, and what is solid in it."""
    obstacles, shapes = [], []
    for _ in range(rng.randint(3, 12)):
        x, y, angle = rng.uniform(-9, 9), rng.uniform(-9, 9), rng.choice([0, rng.uniform(0, 3)])
        w, h = rng.uniform(0.1, 2), rng.uniform(0.5, 12)
        if rng.random() < 0.2:
            obstacles.append(Obstacle(Sphere(w), at(x, y), ZERO))
            shapes.append(shapely.Point(x, y).buffer(w, quad_segs=8))
        else:
            obstacles.append(box(x, y, w, h, angle))
            upright = shapely.box(x - w / 2, y - h / 2, x + w / 2, y + h / 2)
            shapes.append(affinity.rotate(upright, angle, use_radians=True))
    return mesh(*obstacles), shapely.union_all(shapes)


def free_space(solid, radius):
    edge = 10 - RADIUS
    return shapely.box(-edge, -edge, edge, edge) - solid.buffer(radius, quad_segs=5)


def shortest(free, start, goal):
    """Dijkstra over every pair of vertices that see each other."""
    points = np.vstack([start, goal, shapely.get_coordinates(free)])
    roomy = free.buffer(1e-7, join_style="mitre")
    shapely.prepare(roomy)
    queue, left = [(0.0, 0)], np.ones(len(points), bool)
    while queue:
        cost, here = heapq.heappop(queue)
        if here == 1:
            return cost
        if left[here]:
            left[here] = False
            others = np.flatnonzero(left)
            pairs = np.stack(np.broadcast_arrays(points[here], points[others]), axis=1)
            for other in others[shapely.contains_properly(roomy, shapely.linestrings(pairs))]:
                heapq.heappush(queue, (cost + math.dist(points[here], points[other]), other))
    return None


def spots(rng, area, count):
    tries = iter(lambda: (rng.uniform(-10, 10), rng.uniform(-10, 10)), None)
    inside = (point for point in tries if shapely.contains_xy(area, *point))
    return [next(inside) for _ in range(count)]


@pytest.mark.parametrize("seed", range(12))
def test_routes_keep_clear_and_are_nearly_the_shortest(seed):
    rng = random.Random(seed)
    level, solid = random_level(rng)
    for _ in range(2):
        start, goal = spots(rng, free_space(solid, RADIUS * 1.1), 2)
        route = level.route(at(*start), at(*goal))
        line = shapely.LineString([point[:2] for point in route.points])
        assert line.distance(solid) > RADIUS * 0.99
        assert route.length == approx(line.length)
        best = shortest(free_space(solid, RADIUS), start, goal)
        assert route.reachable == (best is not None)
        if route.reachable:
            assert (route.points[0], route.points[-1]) == (at(*start), at(*goal))
            assert best * 0.995 <= route.length <= best * 1.05


@pytest.mark.parametrize("seed", range(6))
def test_no_step_leaves_the_mesh_or_its_island(seed):
    rng = random.Random(seed)
    level, solid = random_level(rng)
    starts = np.array([(*spot, 0) for spot in spots(rng, free_space(solid, RADIUS * 1.1), 100)])
    rooms = shapely.get_parts(free_space(solid, RADIUS * 0.98).buffer(1e-4))
    homes = [shapely.contains_xy(room, *starts.T[:2]).tolist() for room in rooms]
    moves = np.random.default_rng(seed)
    for size in [0.1, 1, 30] * 10:
        starts = level.confine(starts, starts + moves.normal(0, size, starts.shape))
        assert [shapely.contains_xy(room, *starts.T[:2]).tolist() for room in rooms] == homes


def test_a_step_slides_along_a_wall_and_keeps_its_z():
    level = mesh(box(0, 0, 1, 10))
    assert step(level, (-2, 0, 7), (5, 3, 7)) == approx([-0.9, 3, 7], abs=1e-3)
    assert step(level, (-0.7, 0, 0), (-0.7, 1, 0)) == approx([-0.9, 1, 0], abs=1e-3)
    assert step(level, (8, 8, 0), (50, 30, 0)) == approx([9.6, 9.6, 0], abs=1e-3)
    assert level.confine(np.empty((0, 3)), np.empty((0, 3))).shape == (0, 3)


def test_a_route_can_be_walked_corner_to_corner():
    level = mesh(box(0, 0, 1, 10, 0.3))
    points = np.array(level.route(at(-5, 0, 2), at(5, 0)).points)
    assert len(points) > 3
    assert (points[:, 2] == 2).all()
    assert level.confine(points[:-1], points[1:]) == approx(points[1:])


def test_a_line_stops_an_agent_with_no_radius():
    level = mesh(Obstacle(Polyline((at(0, -20), at(0, 20))), ZERO, ZERO), radius=0)
    assert step(level, (-1, 0, 0), (900, 0, 0)) == approx([0, 0, 0], abs=0.01)
    assert not level.route(at(-1, 0), at(1, 0)).reachable


def test_a_partial_route_ends_nearest_the_goal():
    route = mesh(box(0, 0, 1, 30)).route(at(-5, 0), at(5, 2))
    assert not route.reachable
    assert route.points[-1] == approx(at(-0.9, 2), abs=1e-3)


@pytest.mark.parametrize(("x", "reachable"), [(-2.9, True), (-0.5, False)])
def test_only_a_goal_just_off_the_mesh_is_reached(x, reachable):
    route = mesh(box(0, 0, 6, 8)).route(at(-8, 0), at(x, 0))
    assert (route.reachable, route.length) == (reachable, approx(4.6, abs=1e-3))


def test_an_empty_level_without_bounds_is_endless():
    level = mesh(reach=None)
    assert level.route(at(0, 0), at(3e4, 4e4)) == ([at(0, 0), at(3e4, 4e4)], 5e4, True)
    assert (step(level, (0, 0, 0), (1e6, 0, 1)), level.polygons()) == ([1e6, 0, 1], [])


def test_default_bounds_leave_a_way_round():
    assert 14.5 < mesh(box(0, 0, 1, 10), reach=None).route(at(-5, 0), at(5, 0)).length < 16


def test_polygons_tile_the_walkable_area():
    polygons = mesh(box(0, 0, 1, 30)).polygons()
    assert sum(shapely.Polygon(each).area for each in polygons) == approx(19.2 * 17.4, abs=0.01)


@pytest.mark.parametrize(("obstacles", "reach"), [([box(0, 0, 30, 30)], 10), ([], 0.3)])
def test_nothing_walkable_is_an_error(obstacles, reach):
    with pytest.raises(BadValueError, match="nothing is walkable"):
        mesh(*obstacles, reach=reach)


CUP = tuple(at(*point) for point in [(-2, 2), (-2, -2), (2, -2), (2, 2), (0, -1)])


@pytest.mark.parametrize(
    ("geometry", "top"),
    [
        (Capsule(1, 6), 3),
        (Outline(CUP), -1 + RADIUS * (math.sqrt(13) / 2 - 1)),
        (Hull(CUP), 2),
        (Hull((at(0, 1),)), 1),
        (Heightfield(((0, 2, 0),), Vec3(4, 1, 1)), 2),
    ],
)
def test_each_geometry_takes_its_own_room(geometry, top):
    level = mesh(Obstacle(geometry, ZERO, ZERO))
    end = level.route(at(0, 8), at(0, top + RADIUS - 0.05)).points[-1]
    assert end.y == approx(top + RADIUS, abs=0.04)


def test_a_level_with_thousands_of_corners_is_crossed():
    posts = [box(3 * x, 3 * y, 1, 1) for x in range(-7, 8) for y in range(-7, 8)]
    route = mesh(*posts, reach=25).route(at(-23, -20), at(23, 15))
    assert route.reachable
    assert 57.8 < route.length < 61


@pytest.mark.parametrize("seed", range(5))
def test_a_route_is_the_same_however_much_is_linked_already(monkeypatch, seed):
    rng = random.Random(seed)
    ends = [at(rng.uniform(-9, 9), rng.uniform(-9, 9)) for _ in range(40)]
    trips = list(zip(ends[::2], ends[1::2], strict=True)) * 2
    linked, _ = random_level(random.Random(seed))
    expected = [linked.route(*trip) for trip in trips]
    monkeypatch.setattr(flat_graph, "_LINKED_AT_ONCE", 0)
    monkeypatch.setattr(flat_graph, "_BATCH", 2)
    unlinked, _ = random_level(random.Random(seed))
    assert [unlinked.route(*trip) for trip in trips] == expected
