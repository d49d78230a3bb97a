"""Many bodies in contact: every way of following touches tells the same, and costs follow need."""

import gc
import math
import random
import weakref

import numpy as np
import pymunk
import pytest
from pytest import approx

from jostle_physics.backends.chipmunk import ledger, private_lua, structs
from jostle_physics.vectors import Vec3
from physics.pieces import GROUND, crate, disc, fixture, sensor
from physics.test_chaos import meddle

WALLS = [GROUND, *(fixture(f"wall {x}", (x, 9), size=[2, 20]) for x in (-5, 5))]


def polygon(corners):
    turns = (math.tau * corner / corners for corner in range(corners))
    return {"shape": "convex", "points": [[math.cos(a) / 2, math.sin(a) / 2] for a in turns]}


KINDS = [
    {"collider": {"shape": "circle"}},
    {"collider": {}},
    {"collider": {"shape": "capsule", "radius": 0.3, "height": 1}},
    {"collider": polygon(5)},
    {"collider": {"shape": "circle", "restitution": 0.4}},
    {"collider": polygon(8)},
    {"collider": {"size": [0.5, 0.5]}, "children": [fixture("part", (0.3, 0), size=[0.4, 0.4])]},
]


def heap(count, kinds=KINDS):
    places = ((1.1 * (n % 7 - 3) + 0.1 * math.sin(n), 1 + 1.1 * (n // 7)) for n in range(count))
    return [crate(f"n{n}", at, **kinds[n * n % 11 % len(kinds)]) for n, at in enumerate(places)]


@pytest.fixture
def follow(monkeypatch):
    """Chooses how the worlds made from now on follow their touches."""
    are_readable, luajit = structs.are_readable, private_lua.luajit

    def choose(way):
        monkeypatch.setattr(structs, "are_readable", lambda: way != "public" and are_readable())
        monkeypatch.setattr(private_lua, "luajit", lambda: luajit() if way == "ledger" else None)
        monkeypatch.setattr(ledger, "LEAST_SHAPES", 0)

    return choose


def play(bench, seed):
    """Who was told what, the numbers of that, and the state at the end."""
    rng = random.Random(seed)
    world = bench(*WALLS, sensor("zone", (0, 2)), *heap(28), substeps=1 + seed % 2 * 3)
    for _ in range(30):
        if seed > 1:
            meddle(world, rng)
        world.step(rng.choice([1, 1, 20]))
        asked = rng.choice(list(world.sim.by_row.values()))
        world.contacts += world.sim.contacts.blows(asked) + world.sim.staying([asked])
    told = [(c.phase, c.trigger, *(each.id for each in c[2:6])) for c in world.contacts]
    numbers = [(*c.point, *c.normal, c.speed, c.impulse) for c in world.contacts]
    return told, np.array(numbers), world.sim.state_bytes()


@pytest.mark.parametrize("seed", range(6))
def test_every_way_of_following_touches_tells_the_same(plain_bench, follow, seed):
    follow("public")
    told, numbers, state = play(plain_bench, seed)
    assert sum(phase == "exit" for phase, *_ in told) > 50
    follow("direct")
    direct = play(plain_bench, seed)
    assert (direct[0], direct[2]) == (told, state)
    assert np.allclose(direct[1], numbers, rtol=1e-9, atol=1e-9)
    # To the bit: a look at a body's stays moves it from one to the other, and must not show.
    follow("ledger")
    listed = play(plain_bench, seed)
    assert (listed[0], listed[1].tobytes(), listed[2]) == (told, direct[1].tobytes(), state)


def test_the_installed_engine_is_read_in_place():
    assert structs.are_readable()


def test_another_layout_is_noticed(monkeypatch):
    monkeypatch.setattr(structs, "OUTLINE_AT", structs.OUTLINE_AT - 1)
    assert not structs.are_readable.__wrapped__()


def test_a_heap_of_lone_colliders_is_told_in_rows_alone(plain_bench):
    pytest.importorskip("lupa.luajit21")
    world = plain_bench(*WALLS, *heap(70, KINDS[:4]))
    steps = [world.sim.step().contacts for _ in range(90)]
    assert not any(changes.records for changes in steps)
    assert sum(len(changes.rows) for changes in steps if changes.rows is not None) > 200


def test_bullets_stay_out_of_the_ledger_until_many_things_touch(plain_bench, follow):
    pytest.importorskip("lupa.luajit21")
    follow("ledger")
    world, as_rows = plain_bench(GROUND), []
    for count in (1, 1, 1, 100):
        bullets = world.add(*(disc("", (1.5 * n, 0.49)) for n in range(count)))
        as_rows.append(world.sim.step().contacts.rows is not None)
        for bullet in bullets:
            world.sim.remove(bullet)
    assert as_rows == [True, False, False, True]


@pytest.mark.parametrize("way", ["public", "direct", "ledger"])
@pytest.mark.parametrize("kind", KINDS[:4])
def test_a_contact_lasts_across_a_gap_of_the_slop(plain_bench, follow, way, kind):
    follow(way)
    world = plain_bench(GROUND, crate("a", (0, 0.6), **kind)).step(300)
    world.sim.gravity = Vec3(0, 0)
    [shape] = world.sim.native(world["a"]).shapes
    for gap, heard in ((0.004, []), (-0.001, []), (0.004, []), (0.006, ["exit ground"])):
        world.contacts.clear()
        world["a"].position += Vec3(0, gap - shape.bb.bottom)
        assert world.step(3).heard("a") == heard


@pytest.mark.parametrize("way", ["direct", "ledger"])
def test_a_world_is_freed_with_its_contacts(plain_bench, follow, way):
    follow(way)
    space = weakref.ref(plain_bench(*WALLS, *heap(14)).step(60).sim.native())
    gc.collect()
    assert space() is None


def rebound(world, name):
    """The share of its speed that a ball keeps, when it is thrown at what is below it."""
    world.motion.set_velocity(world[name], Vec3(0, -6))
    speeds = [world.step() and world[name].velocity.y for _ in range(12)]
    return max(speeds) / -min(speeds)


def test_a_bouncy_crowd_needs_no_callbacks_and_the_larger_restitution_still_holds(plain_bench):
    def ball(name, at, restitution, **fields):
        return disc(name, at, collider={"shape": "circle", "restitution": restitution}, **fields)

    crowd = [ball("", (-2 * n - 10, 0.5), 0.5) for n in range(40)]
    world = plain_bench(GROUND, *crowd, allow_sleep=False).step(30)
    calls = world.sim.world._touches.attended
    assert world.step(30).sim.world._touches.attended == calls
    world.sim.gravity = Vec3(0, 0)
    world.add(fixture("trampoline", (20, 2), restitution=0.9))
    world.add(crate("block", (30, 2), body={"type": "kinematic", "mass": 1e6}))
    world.get("block", "body").type = "dynamic"
    space = world.sim.native()
    space.add(pymunk.Circle(space.static_body, 0.5, (40, 2)))
    cases = [(0, 1, 0.5, 0.5), (4, 1, 0, 0), (8, 1, 0.8, 0.8), (20, 3.5, 0.5, 0.9)]
    cases += [(30, 3.5, 0, 0), (40, 3.5, 0.5, 0.5)]
    for x, y, own, kept in cases:
        world.add(ball(f"at {x}", (x, y), own))
        assert rebound(world, f"at {x}") == approx(kept, abs=1e-3)


def passes_in_a_step(world):
    space, seen = world.sim.native(), set()
    space.on_collision(0, post_solve=lambda *_: seen.add(space.iterations))
    world.step()
    space.on_collision(0, post_solve=pymunk.empty_callback)
    return seen


@pytest.mark.parametrize(
    ("contacts", "named", "passes"), [(190, None, 30), (1200, None, 10), (9, 7, 7), (300, 25, 25)]
)
def test_solver_passes_are_the_engines_own_once_many_things_touch(
    plain_bench, contacts, named, passes
):
    floor = fixture("floor", (0, -1), size=[3000, 2])
    row = [disc("", (1.2 * n, 0.499)) for n in range(contacts)]
    world = plain_bench(floor, *row, iterations=named).step(12)
    assert passes_in_a_step(world) == {passes}
    world.step(60).add(disc("late", (-9, 0.499)))
    assert passes_in_a_step(world) == {named or 30}  # the sleepers do not count
