"""Queries in space, and the components that stand on them."""

import math

import numpy as np
import pytest
from pytest import approx

import jostle
from jostle_physics.geometry import Box, Capsule, Cylinder, Sphere
from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3
from jostle_physics.world import Probe, QueryFilter
from kit import GROUND, crate
from physics.conftest import Bench

STANDING = 0.905  # half a character's height, and its skin
ANY = QueryFilter()
CORNERS = [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
HILLS = [[0, 1, 0.2, 0], [0.5, 0, 1, 0.3], [1, 0.4, 0, 0.9]]


def slab(position, size, name="slab", **fields):
    return {"name": name, "position": position, "collider": {"size": size}, **fields}


def hero(position=(0, STANDING, 0), **fields):
    return {"name": "hero", "position": list(position), "character": fields}


def terrain(heights, size, **fields):
    return {"collider": {"shape": "heightfield", "heights": heights, "size": size}, **fields}


def world_of(*nodes):
    bench = Bench(*nodes, dimensions=3, gravity="zero")
    bench.sim.sync()
    return bench.sim.world


def start(*nodes, root=".", prefabs=None, **world):
    scene = {"world": {"dimensions": 3, **world}, "nodes": list(nodes), "prefabs": prefabs or {}}
    return jostle.Host(scene, root, strict=True)


def stroll(host, direction, ticks):
    """Walk the hero, and give it, and whether it was always grounded."""
    node, grounded = host.find("hero"), True
    for _ in range(ticks):
        host.api.walk(node, direction)
        host.step()
        grounded &= node.grounded
    return node, grounded


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "cylinder", "convex", "heightfield"])
def test_casts_from_inside_hit_at_zero(shape):
    world = world_of({"collider": {"shape": shape, "points": CORNERS, "heights": [[1, 1], [1, 1]]}})
    origin = Vec3(0.1, 0.2, 0.1)
    assert world.raycast(origin, UNIT_Z, 9, ANY)[1:] == (origin, -UNIT_Z, 0)
    assert [hit.distance for hit in world.raycast_all(origin, UNIT_Z, 9, ANY)] == [0]
    assert world.sweep(Probe(Sphere(0.1), origin), UNIT_Z, 9, ANY).distance == 0
    assert [gap for _, gap in world.overlap_sphere(origin, 0, ANY)] == [0]


@pytest.mark.parametrize(
    ("shape", "reach"), [(Sphere(), 0.5), (Box(), 0.5), (Capsule(), 1), (Cylinder(), 1)]
)
def test_a_sweep_lands_under_its_middle(shape, reach):
    hit = world_of(GROUND).sweep(Probe(shape, Vec3(3, 30, -7)), -UNIT_Y, 1e9, ANY)
    assert (*hit.point, *hit.normal) == approx((3, 0, -7, 0, 1, 0), abs=1e-5)
    assert hit.distance == approx(30 - reach)


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 2, 1], [1, 1, -1]])
def test_rays_sweeps_and_overlaps_agree_on_a_terrain(scale):
    world = world_of(terrain(HILLS, [6, 1, 4], scale=scale, rotation=[0, 10, 0]))
    for x, z in np.random.default_rng(1).uniform(-1.4, 1.4, (20, 2)).tolist():
        ray = world.raycast(Vec3(x, 9, z), -UNIT_Y, 20, ANY)
        swept = world.sweep(Probe(Sphere(0.001), Vec3(x, 9, z)), -UNIT_Y, 20, ANY)
        assert (swept.distance, *swept.normal) == approx((ray.distance, *ray.normal), abs=0.004)
        [(_, gap)] = world.overlap_sphere(ray.point + ray.normal * 0.01, 50, ANY)
        assert gap == approx(0.01, abs=0.002)
        assert world.raycast(ray.point, UNIT_Y, 20, ANY) is None


def test_a_one_way_collider_stops_casts_only_from_its_side():
    world = world_of({"collider": {"one_way": [0, 1, 0]}})
    for way in (UNIT_Y, -UNIT_Y, UNIT_X, UNIT_Z):
        ray = world.raycast(way * -3, way, 9, ANY)
        swept = world.sweep(Probe(Sphere(), way * -3), way, 9, ANY)
        assert (ray is not None, swept is not None) == (way == -UNIT_Y,) * 2
    assert world.raycast(ZERO, -UNIT_Y, 9, ANY) is None


def test_points_stop_outside_a_thin_wall_and_leave_a_ball():
    ball = {"position": [0, 9, 0], "collider": {"shape": "sphere"}}
    world = world_of(slab([0, 0, 0], [4, 4, 0.02]), ball)
    starts = np.array([[0, 0, 1], [0, 9.3, 0], [5, 0, 1]], float)
    ends = np.array([[1, 0, -1], [0, 9.3, 0], [5, 0, -1]], float)
    expected = np.array([[1, 0, 0.06], [0, 9.55, 0], [5, 0, -1]])
    assert world.stop_points(starts, ends, 0.05, ANY) == approx(expected, abs=1e-4)


@pytest.mark.parametrize("ground", [GROUND, terrain([[0] * 21] * 21, [20, 1, 20])])
@pytest.mark.parametrize("way", [(1, 0, 0), (0, 0, -1), (0.6, 0, 0.8), (0.5**0.5, 0, -(0.5**0.5))])
def test_a_character_keeps_its_pace_over_seams(ground, way):
    node, grounded = stroll(start(ground, hero()), way, 60)
    assert node.position == approx(Vec3(*way) * 5 + (0, STANDING, 0), abs=1e-3)
    assert grounded


@pytest.mark.parametrize(("angle", "climbs"), [(30, True), (60, False)])
def test_a_character_climbs_only_gentle_slopes(angle, climbs):
    ramp = slab([0, 0, -2], [8, 0.01, 20], rotation=[angle, 0, 0])
    host = start(GROUND, ramp, hero())
    node, grounded = stroll(host, (0, 0, -1), 60)
    assert grounded and (node.y > 2, node.z < -4.9) == (climbs, climbs)
    rested = node.position
    host.step(30)
    assert node.position == approx(rested, abs=1e-4)


@pytest.mark.parametrize(("height", "climbs"), [(0.25, True), (0.6, False)])
def test_a_character_takes_a_low_step_at_an_angle(height, climbs):
    step = slab([0, height / 2, 11], [40, height, 20])
    node, grounded = stroll(start(GROUND, step, hero()), (0.6, 0, 0.8), 60)
    assert grounded and node.y == approx(STANDING + height * climbs, abs=1e-3)
    assert node.x == approx(3, abs=0.05)


def test_a_character_slides_along_a_wall_into_a_corner():
    walls = slab([1.5, 1, 0], [1, 2, 20]), slab([0, 1, 3.5], [20, 2, 1], "end")
    node, grounded = stroll(start(GROUND, *walls, hero(radius=0.4)), (0.8, 0, 0.6), 90)
    assert grounded and node.position == approx((0.595, STANDING, 2.595), abs=1e-3)


def test_a_character_walks_a_mesh_room(tmp_path):
    lines = [f"v {3 * x} {2 * y + 2} {3 * z}" for x, y, z in CORNERS]
    lines += [f"f {face}" for face in ("1 2 6 5", "5 6 8 7", "2 4 8 6")]
    (tmp_path / "room.obj").write_text("\n".join(lines) + "\n")
    room = {"collider": {"shape": "mesh", "mesh": "room.obj"}}
    node, grounded = stroll(start(room, hero(radius=0.4), root=tmp_path), (0.8, 0, 0.6), 90)
    assert grounded and node.position == approx((2.595, STANDING, 2.595), abs=1e-3)


def test_a_character_rides_a_lift_and_a_turntable():
    body = {"type": "kinematic", "velocity": [0, 1, 0], "angular_velocity": [0, math.pi / 2, 0]}
    host = start(slab([0, -0.5, 0], [8, 1, 8], body=body), hero((2, STANDING, 0)))
    node, grounded = stroll(host, (0, 0, 0), 60)
    assert grounded and node.position == approx((0, 1 + STANDING, -2), abs=0.02)


def test_a_character_pushes_a_crate():
    host = start(GROUND, crate("crate", (0, 0.5, 2)), hero())
    stroll(host, (0, 0, 1), 60)
    assert host.find("crate").z > 4 and host.find("crate").y == approx(0.5, abs=0.05)


def test_a_crate_sleeps_under_a_character():
    host = start(GROUND, crate("crate", (0, 0.5, 0), body={"mass": 25}), hero((0.2, 3, 0.1)))
    host.step(240)
    assert host.find("crate").asleep and host.find("hero").grounded


@pytest.mark.parametrize("body", ["static", "kinematic"])
def test_a_trigger_finds_a_character_that_has_long_stood_still(body):
    zone = {"name": "zone", "position": [0, 1, 9], "collider": {"trigger": True}}
    bench = Bench(GROUND, hero(), {**zone, "body": {"type": body}}, dimensions=3).step(300)
    bench.sim.teleport(bench["zone"], Vec3(0, 1, 0))
    [entered] = bench.step(2).heard("zone")
    assert entered.endswith("enter hero")


def test_a_character_swims_at_the_surface():
    host = start({"position": [0, -5, 0], "water": {"size": [40, 10, 40]}}, hero((0, -2, 0)))
    node, _ = stroll(host, (0, 0, 1), 300)
    assert (node.y, node.z) == approx((-0.45, 15), abs=0.15)


def test_a_character_turns_to_face_its_way():
    host = start(GROUND, hero(turn_speed=360))
    node, _ = stroll(host, (1, 0, 0), 30)
    assert host.api.forward(node) == approx(UNIT_X, abs=1e-4)


def test_a_character_walks_round_a_planet_upright_and_facing_ahead():
    planet = {"collider": {"shape": "sphere", "radius": 4}}
    planet["field"] = {"kind": "gravity", "shape": "sphere", "radius": 20, "strength": 10}
    host = start(planet, hero((0, 4 + STANDING, 0), turn_speed=720), gravity="zero")
    node, pole = host.find("hero"), Vec3(0.6, 0, 0.8)
    for tick in range(370):
        way = pole.cross(node.position.normalized())
        stroll(host, way, 1)
        assert node.position.length() == approx(4 + STANDING, abs=0.01)
        assert tick < 20 or (node.grounded and host.api.forward(node).dot(way) > 0.99)
    assert node.y > 4.8


@pytest.mark.parametrize("ground", [GROUND, terrain([[0] * 21] * 21, [20, 1, 20])])
@pytest.mark.parametrize("shape", ["box", "sphere", "cylinder"])
def test_a_resting_body_is_grounded(ground, shape):
    host = start(ground, crate("a", (0.49, 1.2, 0.2), collider={"shape": shape}))
    assert not host.find("a").grounded
    host.step(90)
    assert host.find("a").grounded


@pytest.mark.parametrize(
    ("collider", "volume", "height"),
    [
        ({"size": [2, 1, 3]}, 6, 0.5),
        ({"shape": "convex", "points": [[2 * x, y / 2, 2 * z] for x, y, z in CORNERS]}, 16, 0.5),
        ({"shape": "cylinder", "radius": 2, "height": 1}, 4 * math.pi, 0.5),
        ({"shape": "sphere", "radius": 1}, 4 / 3 * math.pi, 1),
    ],
)
def test_a_floating_body_displaces_its_weight(collider, volume, height):
    sea = {"position": [0, -5, 0], "water": {"size": [40, 10, 40]}}
    share = 0.25 if height < 1 else 5 / 32  # that is under water when a quarter of its height is
    host = start(sea, crate("a", collider=collider, body={"mass": 1000 * volume * share}))
    host.step(600)
    assert host.find("a").y == approx(height / 2, abs=0.01)


def test_a_hull_rights_itself():
    sea = {"position": [0, -5, 0], "water": {"size": [40, 10, 40]}}
    hull = crate("a", collider={"size": [2, 0.6, 5]}, body={"mass": 2000}, rotation=[20, 30, 40])
    host = start(sea, hull)
    host.step(600)
    pitch, _, roll = host.find("a").rotation
    assert (pitch, roll, host.find("a").y) == approx((0, 0, 0.1), abs=0.5)


def test_a_drone_rights_itself_from_any_tilt():
    drone = crate("a", (0, 2, 0), rotation=[40, 70, -30], thruster={"force": 40, "hover": 3})
    host = start(GROUND, drone)
    host.step(400)
    pitch, _, roll = host.find("a").rotation
    assert (pitch, roll, host.find("a").y) == approx((0, 0, 3), abs=0.05)


def test_a_vortex_turns_about_its_direction():
    field = {"kind": "vortex", "shape": "sphere", "radius": 9, "strength": 6, "falloff": False}
    host = start({"field": field}, crate("a", (3, 0, 0)), gravity="zero")
    host.step()
    assert host.find("a").velocity == approx((0, 0, -0.1), abs=1e-4)


def test_a_spawner_scatters_in_depth():
    spawner = {"prefab": "bit", "rate": 60, "area": [40, 0, 40], "speed": 0}
    host = start({"spawner": spawner}, prefabs={"bit": {"body": {}, "tags": ["bit"]}})
    host.step(30)
    depths = [node.z for node in host.api.find_all("bit")]
    assert -20 <= min(depths) < -5 and 5 < max(depths) <= 20


def test_cloth_streams_along_a_wind_in_depth_and_stays_off_a_wall():
    flag = {"name": "flag", "position": [0, 3, 0], "cloth": {"pin": "left", "size": [2, 1]}}
    host = start(flag, slab([0, 3, 1.5], [20, 20, 1]), wind=[0, 0, 10])
    host.step(180)
    assert 0.8 < max(point[2] for point in host.find("flag").cloth.points) < 1
