"""What only the pymunk back end has."""

import gc

import pytest

from jostle_physics.backends.chipmunk import access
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
