"""Contacts, one-way colliders and ccd in 3D."""

import math

import pytest
from pytest import approx

from jostle_physics.components import COMPONENTS
from jostle_physics.geometry import Heightfield, TriangleMesh
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderDef
from physics.conftest import Bench
from physics.pieces import G, crate, fixture, sensor

FLOOR = fixture("floor", (0, -1, 0), size=[400, 2, 400])
LEDGE = fixture("ledge", (0, 2, 0), size=[6, 0.2, 6], one_way=[0, 1, 0])


def start(*nodes, **world):
    return Bench(*nodes, dimensions=3, **world)


def ball(name, position, radius=0.5, **body):
    return crate(name, position, body=body, collider={"shape": "sphere", "radius": radius})


def enter(world, name):
    return next(c for c in world.contacts if c.entity.name == name and c.phase == "enter")


@pytest.mark.parametrize("gap", [0.005, 0.015, 0.03, 0.05, 0.066])
def test_a_blow_is_the_same_wherever_in_a_tick_it_falls(gap):
    wall = fixture("wall", (0, 0, -1), size=[9, 9, 2])
    shot = ball("a", (1, 2, 0.5 + gap), velocity=[0, 0, -4], mass=3)
    hit = enter(start(shot, wall, gravity="zero").step(5), "a")
    assert (hit.speed, hit.impulse) == approx((4, 12), rel=1e-4)
    assert (*hit.point, *hit.normal) == approx((1, 2, 0, 0, 0, 1), abs=1e-3)


def test_a_near_miss_is_no_contact():
    world = start(FLOOR, ball("a", (0, 0.51, 0), velocity=[0, 0, 3]), gravity="zero").step(30)
    assert world.contacts == []


def test_a_trigger_tells_where_and_how_fast():
    shot = ball("a", (0.2, 0, 3), velocity=[0, 0, -3])
    hit = enter(start(sensor("zone", size=(2, 2, 2)), shot, gravity="zero").step(40), "a")
    assert (hit.speed, hit.impulse) == approx((3, 0), abs=0.02)
    assert (*hit.point, *hit.normal) == approx((0.2, 0, 1, 0, 0, 1), abs=0.06)


@pytest.mark.parametrize(("own", "floor"), [(0.1, 0.9), (0.9, 0.1), (0, 1)])
def test_friction_is_the_geometric_mean(own, floor):
    ground = fixture("floor", (0, -1, 0), size=[400, 2, 400], friction=floor)
    box = crate("a", (0, 0.5, 0), body={"velocity": [0, 0, 6]}, collider={"friction": own})
    world = start(ground, box).step(60)
    assert world["a"].velocity.z == approx(6 - math.sqrt(own * floor) * G, abs=0.05)


@pytest.mark.parametrize("ccd", [False, True])
@pytest.mark.parametrize("speed", [8, 25])
def test_a_one_way_ledge_lets_up_and_holds(speed, ccd):
    world = start(LEDGE, ball("a", (0, 0, 0), 0.2, velocity=[0, speed, 0], ccd=ccd)).step(30)
    assert world.contacts == []
    assert world["a"].position.y == approx(speed / 2 - G / 8, abs=0.05)
    assert world.step(400).heard("a") == ["enter ledge"]
    assert (world["a"].position.y, world["a"].asleep) == (approx(2.3, abs=0.01), True)
    world.motion.wake(world["a"])
    assert world.step(20)["a"].position.y == approx(2.3, abs=0.01)


def test_what_began_to_pass_a_ledge_falls_back_through_it():
    world = start(LEDGE, ball("a", (0, 0, 0), velocity=[0, math.sqrt(2 * G * 2.57), 0])).step(120)
    assert (world.contacts, world["a"].position.y < 0) == ([], True)


def test_a_ledge_turns_with_its_node():
    world = start({**LEDGE, "rotation": [180, 0, 0]}, ball("a", (0, 4, 0))).step(90)
    assert (world.contacts, world["a"].position.y < 0) == ([], True)


@pytest.mark.parametrize("radius", [0.01, 0.05])
@pytest.mark.parametrize(
    ("speed", "wall_speed"), [(120, None), (900, None), (900, 0), (120, 30), (0, 120), (300, -30)]
)
def test_a_bullet_stays_on_its_side_of_a_wall(speed, wall_speed, radius):
    wall = fixture("wall", size=[9, 9, 0.02])
    if wall_speed is not None:
        wall["body"] = {"type": "kinematic", "velocity": [0, 0, wall_speed]}
    shot = ball("a", (0, 0, 7.3), radius, velocity=[0, 0, -speed], ccd=True)
    world = start(wall, shot, gravity="zero")
    for _ in range(12):
        assert world.step()["a"].position.z > world["wall"].position.z
    assert world.heard("a")[0] == "enter wall"


@pytest.mark.parametrize("z", [5, 5.3, 6, 6.05])
@pytest.mark.parametrize("mover", ["dynamic", "kinematic", "gate"])
def test_ccd_skips_no_trigger(mover, z):
    gate = sensor("gate", size=(4, 4, 0.1))
    if mover == "gate":
        gate["body"] = {"type": "kinematic", "velocity": [0, 0, 120]}
        shot = ball("a", (0, 0, z), 0.05, ccd=True)
    else:
        shot = ball("a", (0, 0, z), 0.05, type=mover, velocity=[0, 0, -120], ccd=True)
    world = start(gate, shot, gravity="zero").step(9)
    assert world.heard("gate") == ["enter a", "exit a"]
    assert enter(world, "a").speed == approx(120, rel=1e-3)


@pytest.mark.parametrize("ticks", [2, 90])
@pytest.mark.parametrize("other", [FLOOR, sensor("floor")])
def test_an_ignored_pair_parts_and_meets_again(other, ticks):
    world = start(other, crate("a", (0, 0.5, 0)), gravity="zero").step(ticks)
    rows = world["floor"].row, world["a"].row
    world.sim.world.ignore_pair(*rows, True)
    assert world.step(3).heard("a") == ["enter floor", "exit floor"]
    world.sim.world.ignore_pair(*rows, False)
    assert world.step(3).heard("a") == ["enter floor", "exit floor", "enter floor"]


def test_a_joint_hides_a_body_from_its_partners_trigger():
    world = start(crate("a"), sensor("zone") | {"body": {}}, gravity="zero").step(2)
    joint = COMPONENTS["joint"].parse({"kind": "fixed", "target": "a"})
    world.sim.add_component(world["zone"], "joint", joint)
    assert world.step(3).heard("a") == ["enter zone", "exit zone"]
    world.sim.remove_component(world["zone"], "joint")
    assert world.step(3).heard("a") == ["enter zone", "exit zone", "enter zone"]


def test_lifting_a_body_a_little_ends_its_contact():
    world = start(FLOOR, crate("a", (0, 0.5, 0)), gravity="zero").step(2)
    world.sim.teleport(world["a"], Vec3(0, 0.53, 0))
    assert world.step().heard("a") == ["enter floor", "exit floor"]


SQUARE = tuple(Vec3(x, 0, z) for x, z in ((-9, -9), (-9, 9), (9, 9), (9, -9)))
GROUNDS = {
    "mesh": TriangleMesh(SQUARE, ((0, 1, 2), (0, 2, 3))),
    "heightfield": Heightfield(((0.0,) * 9,) * 9, Vec3(9, 1, 9)),
}


def touches_on(ground, node, ticks=30, **fields):
    """What begins and what ends as a node moves by a ground of many triangles."""
    bench = start(fixture("far", (0, 0, 0), offset=[99, 0, 0]), node, gravity="zero")
    world = bench.sim.world
    world.add_collider(bench["far"].row, ColliderDef(GROUNDS[ground], **fields))
    steps = [world.step(1 / 60, 1) for _ in range(ticks)]
    return [t for each in steps for t in each.began], [k for each in steps for k in each.ended]


@pytest.mark.parametrize("ground", GROUNDS)
def test_many_triangles_give_one_touch(ground):
    [touch], _ = touches_on(ground, crate("a", (1, 1, 1), body={"velocity": [0, -4, 0]}))
    assert (*touch.normal, touch.speed) == approx((0, -1, 0, 4), abs=1e-3)
    assert touch.impulse == approx(4, rel=0.1)
    assert touch.point == approx((1, 0, 1), abs=0.25)


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule"])
@pytest.mark.parametrize("ground", GROUNDS)
def test_a_moving_trigger_sees_the_ground(ground, shape):
    body = {"type": "kinematic", "velocity": [0, -4, 0]}
    probe = crate("a", (1, 2, 1), body=body, collider={"shape": shape, "trigger": True})
    began, ended = touches_on(ground, probe, 90)
    assert (len(began), len(ended)) == (1, 1)


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_ground_of_triangles_can_be_one_way(ground):
    rising, falling = (ball("a", (1, -y, 1), velocity=[0, y, 0]) for y in (2, -2))
    assert touches_on(ground, rising, 120, one_way=Vec3(0, 1, 0)) == ([], [])
    assert len(touches_on(ground, falling, 120, one_way=Vec3(0, 1, 0))[0]) == 1
