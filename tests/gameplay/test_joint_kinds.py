"""Joints against closed-form answers."""

import math
from itertools import pairwise

import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate

G = 9.81


@pytest.fixture(params=[2, 3])
def dimensions(request):
    return request.param


@pytest.fixture
def start(dimensions):
    def start(*nodes, **world):
        world["dimensions"] = dimensions
        return jostle.Host({"world": world, "nodes": list(nodes)}, strict=True)

    return start


def bob(position=(0, 0), mass=1, **joint):
    return crate("bob", position, body={"mass": mass}, joint={"target_anchor": [0, 2], **joint})


def trace(host, read, ticks):
    readings = []
    for _ in range(ticks):
        host.step()
        readings.append(read())
    return readings


def period(readings):
    rising = [i + a / (a - b) for i, (a, b) in enumerate(pairwise(readings)) if a < 0 <= b]
    return (rising[-1] - rising[0]) / (len(rising) - 1) / 60


@pytest.mark.parametrize("kind", ["rope", "distance"])
def test_a_pendulums_period(start, kind):
    host = start(bob((2 * math.sin(0.1), 2 - 2 * math.cos(0.1)), kind=kind))
    swing = trace(host, lambda: host.find("bob").x, 600)
    assert period(swing) == approx(2 * math.pi * math.sqrt(2 / G), rel=0.01)


def test_a_springs_period(start):
    host = start(bob(mass=10, kind="spring", length=1.8, damping=0), **WEIGHTLESS)
    heights = trace(host, lambda: host.find("bob").y - 0.2, 300)
    assert period(heights) == approx(2 * math.pi * math.sqrt(10 / 400), rel=0.01)
    assert max(heights[-70:]) == approx(0.2, rel=0.02)


@pytest.mark.parametrize("stiffness", [400, 20_000, 500_000])
@pytest.mark.parametrize("joint", [{"kind": "spring"}, {"kind": "wheel", "target_anchor": None}])
def test_a_spring_sags_by_its_load_and_sleeps(start, joint, stiffness):
    host = start(bob(mass=10, stiffness=stiffness, damping=60, **joint))
    host.step(400)
    node = host.find("bob")
    assert node.y == approx(-10 * G / stiffness, rel=0.02)
    assert node.joint.force == approx(10 * G, rel=0.02)
    assert node.asleep


@pytest.mark.parametrize("stiffness", [2e3, 1e4, 1e5, 1e9])
def test_a_string_of_stiff_springs_is_stable(start, stiffness):
    spring = {"kind": "spring", "stiffness": stiffness, "damping": 0, "target_anchor": [0, 0]}
    beads = [
        crate(f"b{i}", (1.5 * i, 0), joint={**spring, "target": f"b{i - 1}" if i > 1 else None})
        for i in range(1, 7)
    ]
    host = start(*beads)
    assert max(trace(host, lambda: host.find("b6").position.length(), 400)) < 9.6


@pytest.mark.parametrize("kind", ["fixed", "hinge", "ball", "slider", "rope", "distance"])
@pytest.mark.parametrize(("margin", "breaks"), [(0.95, True), (1.05, False)])
def test_a_joint_breaks_at_its_load(start, kind, margin, breaks):
    above = [0, 2] if kind in ("rope", "distance") else None
    joint = {"axis": [1, 0], "target_anchor": above, "break_force": 10 * G * margin}
    host = start(bob(mass=10, kind=kind, **joint))
    host.step(60)
    assert host.api.joint_broken("bob") == breaks
    assert (host.find("bob").y < -1) == breaks


@pytest.mark.parametrize("kind", ["spring", "wheel"])
def test_a_spring_breaks_when_stretched_to_its_force(start, kind):
    host = start(bob(mass=10, kind=kind, break_force=50))
    node = host.find("bob")
    while not node.joint.broken and host.tick < 60:
        host.step()
    assert node.joint.broken
    assert -0.125 < node.y < -0.05


def test_a_rope_is_slack_and_a_rod_is_not(start):
    for kind, height in (("rope", 1), ("distance", 0)):
        host = start(bob(kind=kind), **WEIGHTLESS)
        host.api.set_velocity("bob", (0, 1))
        host.step(60)
        assert host.find("bob").y == approx(height, abs=0.02)


def test_a_rod_telescopes_between_its_limits_until_a_motor_holds_it(start):
    host = start(bob(kind="distance", limits=[1, 3]))
    joint = host.find("bob").joint
    host.step(120)
    assert joint.position == approx(3, abs=0.01)
    host.api.set_joint_motor("bob", -1)
    host.step(60)
    assert (joint.position, joint.speed) == approx((2, -1), abs=0.1)
    host.step(120)
    assert joint.position == approx(1, abs=0.01)


def test_a_winch_reaches_its_goal_unless_the_load_is_too_heavy(start):
    for mass, height in ((10, 1), (200, 0)):
        host = start(bob(mass=mass, kind="rope", goal=-1))
        host.step(180)
        assert host.find("bob").y == approx(height, abs=0.03)


def test_a_length_can_be_edited(start):
    host = start(bob(kind="rope"))
    joint = host.find("bob").joint
    assert joint.length == 2
    joint.length = 3
    host.step(120)
    assert (host.find("bob").y, joint.position) == approx((-1, 1), abs=0.01)
    with pytest.raises(ValueError, match="length"):
        joint.length = -1


def test_a_swing_limit_bounds_a_balls_angle(start, dimensions):
    host = start(bob(kind="ball", anchor=[-1, 0], target_anchor=None, swing_limit=30))
    host.step(120)
    node = host.find("bob")
    assert node.rotation.z == approx(-30, abs=0.5)
    assert node.joint.position == approx({2: -30, 3: 0}[dimensions], abs=0.5)  # in 3D, the twist


def test_a_car_goes_at_its_wheels_speed(start):
    axle = {"kind": "wheel", "target": "car", "stiffness": 5000, "damping": 400}
    tyre = {"body": {"mass": 10}, "collider": {"shape": "sphere", "friction": 1}}
    joint = {**axle, "motor_speed": -360, "motor_force": 100}
    wheels = [crate(f"w{x}", (x, 0.5), **tyre, joint=joint) for x in (-1, 1)]
    car = crate("car", (0, 1), body={"mass": 100}, collider={"size": [3, 0.4]})
    host = start(GROUND, car, *wheels)
    host.step(300)
    assert host.find("car").velocity.x == approx(2 * math.pi * 0.5, rel=0.01)
    assert host.find("w1").joint.speed == approx(-360, rel=0.01)
    assert host.find("car").y == approx(1 - 50 * G / 5000, abs=0.01)


def test_a_wheels_limits_bound_its_travel(start):
    host = start(bob(mass=100, kind="wheel", target_anchor=None, limits=[-0.2, 0.2]))
    host.step(120)
    assert host.find("bob").y == approx(-0.2, abs=0.01)


@pytest.mark.parametrize("load", [50, 500])
def test_a_chain_does_not_stretch_under_a_heavy_swinging_load(start, load):
    hinge = {"kind": "hinge", "anchor": [-0.25, 0], "axis": [0, 0, 1]}
    links = [
        crate(
            f"l{i}",
            (0.5 * i + 0.25, 0),
            body={"mass": load if i == 10 else 1},
            collider={"size": [0.5, 0.1]},
            joint={**hinge, "target": f"l{i - 1}" if i else None},
        )
        for i in range(11)
    ]
    host = start(*links)
    assert max(trace(host, lambda: host.find("l10").position.length(), 300)) < 5.25 * 1.01
