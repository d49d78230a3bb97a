import math

import pytest
from pytest import approx

from jostle_physics.vectors import Vec3
from physics.pieces import GROUND, G, crate, disc, fixture

HINGE = {"kind": "hinge", "axis": [0, 0, 1]}


def test_a_pendulum_keeps_its_period(bench, dimensions):
    bob = disc("bob", rotation=5, joint={**HINGE, "anchor": [0, 2]})
    world, crossings, side = bench(bob), [], 1
    for tick in range(900):
        if world.step()["bob"].rotation.z * side < 0:
            crossings.append(tick / 60)
            side = -side
    gyration = {2: 0.125, 3: 0.1}[dimensions]  # of a disc or a ball, squared
    period = 2 * (crossings[-1] - crossings[0]) / (len(crossings) - 1)
    assert period == approx(math.tau * math.sqrt((4 + gyration) / (2 * G)), rel=0.01)


@pytest.mark.parametrize(("kind", "speed", "limit"), [("hinge", 90, 80), ("slider", 2, 1.5)])
@pytest.mark.parametrize("substeps", [1, 3])
def test_a_motor_wakes_runs_to_its_limit_and_comes_back(bench, kind, speed, limit, substeps):
    node = crate("a", rotation=30, joint={"kind": kind, "limits": [0, limit]})
    world = bench(node, substeps=substeps).step(90)
    joint = world.get("a", "joint")
    assert world["a"].asleep
    joint._set_motor(speed)
    world.step(31)
    assert (joint.position, joint.speed) == approx((speed / 2, speed), rel=0.04)
    assert max(world.step().get("a", "joint").position for _ in range(120)) == approx(
        limit, rel=1e-4
    )
    assert world["a"].asleep
    joint.motor_speed = -speed
    assert world.step(90).get("a", "joint").position == approx(0, abs=1e-3)


def test_a_very_slow_motor_does_not_fall_asleep(bench, dimensions):
    world = bench(crate("a", joint={**HINGE, "motor_speed": 0.5})).step(241)
    ticks = {2: 240, 3: 241}[dimensions]  # the 2D engine moves bodies before it solves
    assert world.get("a", "joint").position == approx(
        ticks / 120, rel={2: 1e-6, 3: 1e-4}[dimensions]
    )


def test_a_motor_is_only_as_strong_as_its_force(bench, dimensions):
    within = {2: 1e-6, 3: 1e-4}[dimensions]
    joint = {"kind": "slider", "motor_speed": 0, "motor_force": 30}
    world = bench(
        crate("light", joint=joint), crate("heavy", (3, 0), body={"mass": 5}, joint=joint)
    )
    assert world.step(60)["light"].position.y == approx(0, abs=1e-6)
    assert world["heavy"].velocity.y == approx(6 - G, rel=within)
    world.get("light", "joint")._set_motor(None)
    assert world.step(60)["light"].velocity.y == approx(-G, rel=within)


@pytest.mark.parametrize(("kind", "goal"), [("hinge", -120), ("slider", 4)])
@pytest.mark.parametrize("mass", [1, 60])
def test_a_servo_arrives_without_overshoot(bench, kind, goal, mass):
    joint = {"kind": kind, "goal": goal, "anchor": [-0.5, 0], "axis": [1, 0]}
    world = bench(crate("a", body={"mass": mass}, joint=joint))
    shares = [world.step().get("a", "joint").position / goal for _ in range(240)]
    assert (shares[-1], max(shares)) == approx((1, 1), abs=0.01)


def test_a_fast_hinge_stops_at_its_limit(bench):
    door = crate("a", body={"angular_velocity": 20}, joint={**HINGE, "limits": [-5, 45]})
    world = bench(door)
    assert max(world.step().get("a", "joint").position for _ in range(30)) == approx(45, abs=0.5)


def test_a_slider_runs_down_its_slope_and_ignores_a_kick_across_it(bench):
    world = bench(crate("a", joint={"kind": "slider", "axis": [1, 1], "anchor": [2, 0]}))
    world.motion.apply_impulse(world["a"], Vec3(-5, 5))
    assert world.step(60).get("a", "joint").speed == approx(-G / math.sqrt(2), rel=0.01)
    assert world["a"].position.x == approx(world["a"].position.y, abs=1e-3)


def test_a_motor_between_free_bodies_keeps_momentum(bench):
    joint = {"kind": "slider", "target": "b", "axis": [1, 0], "motor_speed": 4}
    world = bench(crate("a", joint=joint), crate("b", body={"mass": 3}), gravity="zero").step(10)
    assert (world["a"].velocity.x, world["b"].velocity.x) == approx((3, -1))
    assert world.get("a", "joint").target == "handle of b"


@pytest.mark.parametrize("substeps", [1, 4])
def test_a_joint_bears_the_weight_and_breaks_once_above_its_force(bench, substeps):
    world = bench(crate("a", body={"mass": 5}, joint={"break_force": 100}), substeps=substeps)
    joint = world.step(90).get("a", "joint")
    assert (joint.force, joint.broken) == (approx(5 * G), False)
    world.get("a", "body").mass = 20
    world.step(60)
    assert [(notice.entity.name, notice.name) for notice in world.notices] == [
        ("a", "joint_broken")
    ]
    assert (joint.force, joint.broken, world["a"].position.y < -4) == (0, True, True)


@pytest.mark.parametrize("kind", ["fixed", "hinge", "slider"])
def test_a_joint_outlives_changes_to_its_bodies(bench, kind):
    joint = {"kind": kind, "target": "b", "axis": [1, 0], "motor_speed": 0, "limits": [-1, 1]}
    world = bench(crate("a", (2, 0), joint=joint), crate("b", body={"type": "static"}))
    body = world.get("a", "body")
    for changes in ({"lock_rotation": True}, {"type": "kinematic"}, {"type": "dynamic"}):
        body.update(changes)
        world.step(5)
    for enabled in (False, True):
        world.sim.set_enabled(world["a"], enabled)
    body.update({"lock_rotation": False, "center_of_mass": [0.3, 0]})
    assert world.step(60)["a"].position == approx((2, 0, 0), abs=0.01)
    world.sim.remove(world["b"])
    assert (world.get("a", "joint").broken, world.get("a", "joint").target) == (True, None)
    assert world.step(60)["a"].position.y < -4


@pytest.mark.parametrize("target", [{"name": "hook"}, fixture("hook")])
def test_a_sleeper_follows_a_target_that_is_moved(bench, target):
    world = bench(target, crate("a", (0, -2), joint={"target": "hook"})).step(60)
    world["hook"].position = Vec3(1, 0)
    assert world.step(90)["a"].position == approx((1, -2, 0), abs=0.01)


def test_a_joint_on_a_part_holds_its_body(bench):
    pin = {"name": "pin", "position": (1, 0), "joint": HINGE}
    world = bench(crate("a", (5, 5), body={"linear_damping": 3}, children=[pin])).step(500)
    assert world["a"].position == approx((6, 4, 0), abs=0.02)
    assert world.get("pin", "joint").position == approx(90, abs=1)


def test_jointed_bodies_collide_only_if_asked(bench):
    joint = {"kind": "slider", "target": "ground", "collide_connected": True}
    world = bench(GROUND, crate("a", (0, 1), joint=joint)).step(90)
    assert world["a"].position.y == approx(0.5, abs=0.02)
    world.get("a", "joint").collide_connected = False
    assert world.step(30)["a"].position.y < 0
    assert world.heard("a") == ["enter ground", "exit ground"]


def test_a_broken_joint_takes_hold_again_when_given_a_target(bench):
    world = bench(crate("a", joint={}))
    world.get("a", "joint")._break_apart()
    height = world.step(30)["a"].position.y
    world.get("a", "joint").target = None
    assert world.step(60)["a"].position.y == approx(height, abs=0.01)


@pytest.mark.parametrize("kind", ["rope", "distance", "spring"])
def test_with_only_a_target_a_span_reaches_to_the_targets_origin(bench, kind):
    hook = crate("hook", (1, 5), body={"type": "static"})
    world = bench(hook, disc("bob", (4, 5), joint={"kind": kind, "target": "hook"}))
    assert world.get("bob", "joint").length == approx(3)
    bob = world.step(50)["bob"].position
    assert bob.y < 3
    assert (bob - Vec3(1, 5)).length() == approx(3, abs=0.1)


def test_with_a_length_a_rope_is_tied_where_its_anchor_starts(bench):
    hook = crate("hook", (0, 5), body={"type": "static"})
    world = bench(hook, disc("bob", joint={"kind": "rope", "target": "hook", "length": 2}))
    assert world.step(90)["bob"].position.y == approx(-2, abs=0.05)
