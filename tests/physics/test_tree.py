import math

import pytest
from pytest import approx

from jostle_physics.errors import BadValueError, FieldError
from jostle_physics.vectors import ZERO, Vec3
from physics.pieces import GROUND, crate, fixture

DOWN = Vec3(0, -1)


@pytest.mark.parametrize("count", [1, 9])
def test_a_nested_body_falls_in_world_space(bench, count):
    children = [crate(f"c{n}", (0, n + 1), scale=0.25) for n in range(count)]
    group = {"name": "group", "position": (5, 3), "rotation": 90, "scale": 2, "children": children}
    world = bench(GROUND, group).step(200)
    assert world["c0"].world_position == approx((3, 0.25, 0), abs=0.02)
    assert world["c0"].position == approx((-1.375, 1, 0), abs=0.02)


def test_a_dynamic_child_stays_behind_and_others_ride(bench):
    children = [
        crate(kind, (0, y), body={"type": kind})
        for kind, y in (("dynamic", -5), ("kinematic", 2), ("static", 4))
    ]
    car = crate("car", body={"velocity": [2, 0]}, children=children)
    world = bench(car, gravity="zero").step(120)
    assert world["dynamic"].world_position == approx((0, -5, 0))
    assert (world["kinematic"].position, world["static"].position) == ((0, 2, 0), (0, 4, 0))
    hits = world.queries.raycast_all(Vec3(4, 9), DOWN, 20)
    assert [hit.entity.name for hit in hits] == ["static", "kinematic", "car"]


def test_moving_a_parent_takes_everything_under_it(bench):
    inner = {"name": "inner", "children": [fixture("wall", (2, 0)), crate("a", (4, 0))]}
    world = bench({"name": "group", "children": [inner]}, gravity="zero").step()
    world["group"].position = Vec3(100, 0)
    world["group"].scale = Vec3(2, 2, 2)
    assert world.queries.raycast(Vec3(104, 5), DOWN, 9).distance == approx(4)
    assert world.step()["a"].world_position == approx((108, 0, 0))


def test_a_collider_joins_and_leaves_a_body(bench):
    world = bench(crate("a", rotation=90), fixture("plank", (3, 0), mass=2), gravity="zero")
    plank = world["plank"]
    world.sim.set_parent(plank, world["a"])
    assert plank.position == approx((0, -3, 0))
    assert (world.get("a", "body").total_mass, plank.layer) == (3, "default")
    world.motion.set_velocity(plank, Vec3(0, 1))
    world.step(60).sim.set_parent(plank, None)
    assert world.step(60)["plank"].position == approx((3, 1, 0))
    assert world.queries.raycast(Vec3(3, 5), DOWN, 9).entity is plank
    assert (world.get("a", "body").total_mass, plank.layer) == (1, "static")


def test_a_node_cannot_be_its_own_ancestor(bench):
    world = bench({"name": "a", "children": [{"name": "b"}]})
    with pytest.raises(BadValueError, match="child of itself"):
        world.sim.set_parent(world["a"], world["b"])


def test_components_come_and_go(bench):
    world = bench(fixture("a", (0, 5)) | {"children": [fixture("b", (1, 0))]})
    world.sim.add_component(world["a"], "body", {"mass": 2.0})
    assert world.step(30)["b"].world_position.y < 4
    world.sim.remove_component(world["a"], "body")
    height = world["a"].position.y
    assert (world.step(30)["a"].position.y, world["a"].velocity) == (height, ZERO)
    assert world.queries.raycast(Vec3(1, 9), DOWN, 9).entity is world["b"]


def test_disabling_a_parent_freezes_its_children(bench):
    world = bench({"name": "group", "children": [crate("a")]}).step(10)
    world.sim.set_enabled(world["group"], False)
    before = (world["a"].position, world["a"].velocity)
    assert (world.step(10)["a"].position, world["a"].velocity) == before
    assert (world["a"].enabled, world["a"].active) == (True, False)
    world.sim.set_enabled(world["group"], True)
    assert world.step(10)["a"].velocity.y == approx(2 * before[1].y)


@pytest.mark.parametrize("fault", [{"joint": {"target": "nobody"}}, {"body": {"mass": 0}}])
def test_a_failed_activation_leaves_nothing_behind(bench, fault):
    world = bench(crate("old"))
    with pytest.raises(FieldError) as raised:
        world.add(fixture("part", mass=5), crate("bad", **fault), parent=world["old"])
    assert raised.value.entity.name == "bad"
    assert (list(world.sim.by_row), world["old"].children) == ([0], {})
    assert (world.get("old", "body").total_mass, world.table.rows[1:].any()) == (1, False)


def test_rows_are_used_again_and_ids_are_not(bench, dimensions):
    world = bench(crate("a", thruster={"throttle": 1}), capacity=1).step(5)
    old = world["a"]
    old.position = Vec3(4, 4)
    world.sim.remove(old)
    [new] = world.add(crate("b"))
    assert (new.row, new.id, old.alive) == (old.row, 2, False)
    # Only in 3D does a body start to fall within its first step.
    assert world.step()["b"].position == (ZERO if dimensions == 2 else approx(ZERO, abs=0.003))
    with pytest.raises(BadValueError, match="limit of 1 nodes"):
        world.add(crate("c"))


def test_the_state_covers_fields_and_poses(bench):
    def state(edit):
        world = bench(GROUND, crate("a", (0, 1), joint={"target": "ground"})).step(3)
        edit(world)
        return world.sim.state_bytes()

    edits = [
        lambda world: None,
        lambda world: world.queries.raycast(ZERO, DOWN, 1),
        lambda world: setattr(world.get("a", "collider"), "friction", 1),
        lambda world: setattr(world["a"], "rotation", Vec3(0, math.pi, 0)),
        lambda world: world.get("a", "joint")._break_apart(),
    ]
    states = [state(edit) for edit in edits]
    assert (states[0] == states[1], len(set(states))) == (True, 4)
