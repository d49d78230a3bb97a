"""Joints and assemblies in three dimensions, against closed-form answers."""

import math

import numpy as np
import pytest
from pytest import approx

import jostle
from jostle_physics import assemblies
from jostle_physics.vectors import UNIT_X, UNIT_Y, Vec3, radians, rotate
from kit import crate

G = 9.81
TILT = [20, 50, -35]


def start(*nodes, **world):
    return jostle.Host({"world": {"dimensions": 3, **world}, "nodes": list(nodes)}, strict=True)


def adrift(*nodes):
    return start(*nodes, gravity="zero")


def pointing(node, axis):
    return rotate(axis, radians(node.rotation))


def trace(host, read, ticks):
    readings = []
    for _ in range(ticks):
        host.step()
        readings.append(read())
    return readings


@pytest.mark.parametrize("kind", ["fixed", "hinge", "ball", "slider", "wheel"])
def test_a_joint_on_a_turned_part_starts_at_rest(kind):
    part = {"name": "pin", "position": [1, 0, 2], "rotation": [70, 10, 25]}
    part["joint"] = {"kind": kind, "target": "b", "axis": [1, 2, 3]}
    post = crate("b", (5, 1, 0), rotation=[-40, 100, 15], body={"type": "static"})
    host = adrift(crate("a", rotation=TILT, children=[part]), post)
    host.step(20)
    assert (*host.find("a").position, *host.find("a").rotation) == approx(
        (0, 0, 0, *TILT), abs=0.01
    )
    assert host.find("pin").joint.position == approx(0, abs=0.01)


@pytest.mark.parametrize("limits", [None, [-10, 700]])
def test_a_hinge_counts_whole_turns_about_its_own_axis_through_an_edit(limits):
    host = adrift(crate("a", rotation=TILT, joint={"kind": "hinge", "limits": limits}))
    node = host.find("a")
    axis = pointing(node, UNIT_Y)
    node.joint.motor_speed = 240
    host.step(120)
    assert node.angular_velocity == approx(axis * math.radians(240), abs=0.01)
    node.joint.collide_connected = True
    host.step(120)
    assert node.joint.position == approx(700 if limits else 960, abs=2)


@pytest.mark.parametrize("spin", [(3, 0, 0), (2, 0, -2)])
def test_a_ball_swings_inside_a_cone(spin):
    joint = {"kind": "ball", "swing_limit": 40}
    host = adrift(crate("a", body={"angular_velocity": spin}, joint=joint))
    lowest = min(trace(host, lambda: pointing(host.find("a"), UNIT_Y).y, 60))
    assert math.degrees(math.acos(lowest)) == approx(40, abs=1)


def test_a_ball_twists_as_far_as_its_limit():
    joint = {"kind": "ball", "swing_limit": 40, "twist_limit": 25}
    host = adrift(crate("a", body={"angular_velocity": [0, -3, 0]}, joint=joint))
    host.step(60)
    assert (host.find("a").joint.position, host.find("a").rotation.y) == approx((-25, -25), abs=0.5)


def test_a_wheel_turns_about_its_axle_and_sags():
    joint = {"kind": "wheel", "axle": [1, 0, 0], "motor_speed": 180, "damping": 100}
    host = start(crate("a", body={"mass": 10}, joint=joint))
    host.step(200)
    assert host.find("a").angular_velocity == approx(UNIT_X * math.pi, abs=0.01)
    assert host.find("a").position == approx((0, -10 * G / 400, 0), abs=0.005)
    with pytest.raises(ValueError, match=r"axle.*across"):
        host.find("a").joint.axle = (0, 2, 0)


@pytest.mark.parametrize(("height", "reach"), [(2, 3), (-2, 1)])
def test_a_rod_telescopes_to_either_limit(height, reach):
    joint = {"kind": "distance", "target_anchor": [0, height, 0], "limits": [1, 3]}
    host = start(crate("a", joint=joint))
    host.step(60)
    assert host.find("a").joint.position == approx(reach, abs=0.01)
    assert host.find("a").joint.force == approx(G, rel=0.02)


@pytest.mark.parametrize(("strength", "breaks"), [(100, True), (2000, False)])
@pytest.mark.parametrize("gap", [3, 3.04, 3.08, 3.12, 12])
def test_a_joint_notices_a_blow_at_any_moment_even_asleep(strength, breaks, gap):
    shot = crate("shot", (0, 0, gap * 3), body={"velocity": [0, 0, -10]})
    host = adrift(crate("a", joint={"break_force": strength}), shot)
    host.step(240)
    assert host.find("a").joint.broken == breaks


@pytest.mark.parametrize("strength", [0, 1000])
@pytest.mark.parametrize(
    "joint",
    [
        {"kind": "fixed"},
        {"kind": "hinge", "limits": [-20, 20]},
        {"kind": "hinge", "goal": 30},
        {"kind": "ball", "swing_limit": 20, "twist_limit": 10},
        {"kind": "slider", "limits": [-0.1, 0.1]},
    ],
)
def test_a_joint_off_the_centre_of_mass_bears_the_weight_and_sleeps(joint, strength):
    joint = {"anchor": [-1, 0.3, 0.4], "axis": [0, 0.3, 1], "break_force": strength, **joint}
    host = start(crate("a", body={"linear_damping": 4, "angular_damping": 4}, joint=joint))
    host.step(400)
    assert host.find("a").joint.force == approx(G, rel=0.02)
    assert host.find("a").asleep


@pytest.mark.parametrize("substeps", [1, 2, 3])
def test_a_joint_near_its_strength_survives_sleeping_and_waking(substeps):
    host = start(crate("a", joint={"break_force": G * 1.1}), substeps=substeps)
    for _ in range(3):
        host.step(50)
        assert host.find("a").asleep
        host.api.set_velocity("a", (0, 0.001, 0))
    assert not host.find("a").joint.broken


def test_a_motor_holds_a_long_arm_still():
    joint = {"kind": "hinge", "axis": [0, 0, 1], "anchor": [-2, 0, 0], "motor_speed": 0}
    host = start(crate("a", joint=joint))
    host.step(300)
    assert host.find("a").joint.position == approx(0, abs=0.1)


def test_a_hinge_that_starts_outside_its_limits_goes_to_them():
    host = adrift(crate("a", joint={"kind": "hinge", "limits": [200, 300]}))
    host.step(90)
    assert 199 < host.find("a").joint.position < 301


def test_a_joint_is_idle_until_an_end_is_dynamic():
    host = start(crate("a", body={"type": "kinematic", "velocity": [0, 0, 1]}, joint={}))
    host.step(30)
    assert (host.find("a").z, host.find("a").joint.force) == approx((0.5, 0), abs=1e-4)
    host.find("a").body.type = "dynamic"
    host.step(60)
    assert host.find("a").position == approx((0, 0, 0), abs=0.01)


def momentum(host, *names):
    """Linear, then angular about the origin."""
    simulation, total = host.find(names[0])._game.physics, np.zeros(6)
    for name in names:
        lump = assemblies.lump_of(simulation, host.find(name)._entity)
        linear = lump.velocity * lump.mass
        total += [*linear, *(lump.angular_momentum + lump.center.cross(linear))]
    return total.tolist()


def tumbler(name, position, spin, **fields):
    body = {"mass": 4, "velocity": Vec3(*spin).cross((1, 1, 1)), "angular_velocity": spin}
    return crate(name, position, rotation=TILT, body=body, collider={"size": [1, 2, 3]}, **fields)


def test_a_split_keeps_momentum_and_places():
    tank = {"name": "tank", "position": [2, 1, -3], "rotation": [30, 0, 60]}
    tank["collider"] = {"mass": 7, "size": [0.5, 2, 1]}
    host = adrift(tumbler("a", (1, 2, 3), (1, -2, 0.5), children=[tank]))
    before, place = momentum(host, "a"), host.find("tank").world_position
    host.api.assembly.split("a", ["tank"])
    assert momentum(host, "a", "a_split") == approx(before, abs=1e-3)
    assert host.find("a_split").angular_velocity == approx((1, -2, 0.5), abs=1e-4)
    assert host.find("tank").world_position == approx(place, abs=1e-4)


def test_a_merge_keeps_momentum_and_goes_on_keeping_it():
    host = adrift(tumbler("a", (1, 2, 3), (1, -2, 0.5)), tumbler("b", (4, 0, 1), (0, 1, 3)))
    before = momentum(host, "a", "b")
    host.api.assembly.merge("a", "b")
    assert momentum(host, "a") == approx(before, abs=1e-3)
    host.step(60)
    assert momentum(host, "a") == approx(before, abs=0.01 * math.hypot(*before))


def test_a_teleport_carries_what_is_gripped():
    host = adrift(crate("a"), crate("b", (2, 0, 0), rotation=[30, 0, 0]))
    host.api.assembly.grip("a", "b")
    host.api.assembly.teleport("a", (0, 5, 0), (0, 90, 0))
    host.step(10)
    assert (*host.find("b").position, *host.find("b").rotation) == approx(
        (0, 5, -2, 30, 90, 0), abs=0.01
    )
