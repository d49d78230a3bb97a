"""What only the pymunk back end has."""

import gc
import math
import random

import pytest

from jostle_physics.backends.chipmunk import access, exchange, private_lua
from jostle_physics.vectors import Vec3
from physics.pieces import GROUND, crate, disc, fixture


def test_the_installed_pymunk_passes_the_self_check():
    assert access.best_access() is access.DirectAccess


@pytest.mark.parametrize("offset", ["_ROOT_AT", "_IDLE_AT"])
def test_another_layout_falls_back_to_the_public_properties(monkeypatch, offset):
    monkeypatch.setattr(access, offset, getattr(access, offset) - 1)
    assert access.best_access.__wrapped__() is access.PublicAccess


@pytest.mark.parametrize("name", ["VELOCITY", "FORCE", "ANGLE", "SPIN", "TORQUE", "ORIGIN"])
def test_a_field_in_another_place_falls_back_too(monkeypatch, name):
    field = getattr(access, name)
    monkeypatch.setattr(access, name, field._replace(word=field.word - 1))
    assert access.best_access.__wrapped__() is access.PublicAccess


def test_both_ways_give_the_same_bits(plain_bench, monkeypatch):
    def run():
        heap = [
            disc(f"d{n}", (n * 0.3, 1 + n), thruster={"throttle": n % 2, "force": 5})
            for n in range(9)
        ]
        return plain_bench(GROUND, crate("sleeper", (-5, 0.5)), *heap).step(200).sim.state_bytes()

    direct = run()
    monkeypatch.setattr(access, "best_access", lambda: access.PublicAccess)
    assert run() == direct


def shoved(bench, seed):
    """The state table after each tick, with bodies of every sort pushed in every way."""
    sorts = [{}, {"lock_rotation": True}, {"lock_position": "x"}, {"type": "kinematic"}]
    nodes = [disc("", (1.1 * n, 0.5 + n % 3), body=sorts[n % 4]) for n in range(24)]
    world, rng, tables = bench(GROUND, *nodes, {"name": "bare"}), random.Random(seed), []
    motion, table, bodies = world.sim.motion, world.sim.table, [*world.sim.by_row.values()][1:-1]
    pushes = [motion.apply_force, motion.apply_torque, motion.apply_impulse, motion.set_velocity]
    for tick in range(240):
        for body in rng.sample(bodies, 6 if tick % 120 < 20 else 0):
            rng.choice(pushes)(body, Vec3(*(rng.uniform(-1, 1) for _ in range(3))))
        if tick == 230:
            motion.apply_force(bodies[0], Vec3(math.nan, 0, 0))
        world.step()
        tables.append(table.rows[: table.top].tobytes())
    assert any(body.asleep for body in bodies)
    return tables


@pytest.mark.parametrize("seed", range(3))
def test_the_courier_and_numpy_give_the_same_bits(plain_bench, monkeypatch, seed):
    carried = shoved(plain_bench, seed)
    monkeypatch.setattr(private_lua, "luajit", lambda: None)
    assert shoved(plain_bench, seed) == carried


def test_the_courier_takes_a_plain_push_by_itself(plain_bench, monkeypatch):
    pytest.importorskip("lupa.luajit21")
    monkeypatch.delattr(exchange.Exchange, "_push")
    world = plain_bench(crate("free"), crate("upright", (5, 0), body={"lock_rotation": True}))
    for name in ("free", "upright"):
        world.sim.motion.apply_force(world[name], Vec3(60, 0, 0))
    world.step(2)
    assert [world[name].velocity.x for name in ("free", "upright")] == pytest.approx([1, 1])


@pytest.mark.parametrize("fallers", [1, 9])
def test_sleepers_lie_still_among_few_or_many_that_move(plain_bench, fallers):
    falling = [crate(f"f{n}", (200 + 2 * n, -50)) for n in range(fallers)]
    sleepers = [crate(f"s{n}", (2 * n, 0.6)) for n in range(3)]
    world = plain_bench(GROUND, sleepers[0], *falling, *sleepers[1:]).step(90)
    before = [world[f"s{n}"].position for n in range(3)]
    world.step(5)
    for n, position in enumerate(before):
        sleeper = world[f"s{n}"]
        assert (sleeper.asleep, sleeper.position, sleeper.velocity) == (True, position, (0, 0, 0))
    assert world["f0"].velocity.y == pytest.approx(-9.81 * 95 / 60)


def test_native_objects(bench):
    world = bench(crate("a", (1, 2), children=[fixture("part")]), {"name": "bare"})
    assert world.sim.native(world["part"]).position == (1, 2)
    assert world.sim.native(world["a"]) in world.sim.native().bodies
    assert world.sim.native(world["bare"]) is None


@pytest.mark.filterwarnings("error")
def test_a_busy_world_is_collected_quietly(bench):
    hinged = crate("b", (1, 0.5), joint={"kind": "hinge", "motor_speed": 9})
    assert bench(GROUND, crate("a", (0, 0.5)), hinged).step(60).heard("a")
    gc.collect()


def test_a_jointed_sleeper_without_colliders_can_be_freed(bench):
    world = bench(crate("a", collider={"enabled": False}, joint={})).step(60)
    assert world["a"].asleep
    assert world.queries.overlap_sphere(world["a"].position, 5) == []
    # This is how pymunk begins to free a space, and it crashes later if a jointed body sleeps on.
    space = world.sim.native()
    space.remove(*space.shapes)
    assert not world.sim.native(world["a"]).is_sleeping
