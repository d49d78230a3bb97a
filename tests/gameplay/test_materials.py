"""Friction, bounces, rest, carrying, impacts and presets, at any size and either way up."""

import math

import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate

RULES = [{"surface": "wood", "sound": "knock", "effect": "dust"}, {"sound": "thud", "volume": 2}]


def start(*nodes, **world):
    return jostle.Host({"nodes": list(nodes), "world": world})


def listen(host, *names):
    events = []
    for name in names:
        host.on(name, events.append)
    return events


@pytest.mark.parametrize("excess", [-0.5, 2])
def test_friction_gives_way_at_the_slope_of_the_geometric_mean(excess):
    angle = math.atan(math.sqrt(0.2 * 0.8)) + math.radians(excess)
    turned = {"rotation": math.degrees(angle)}
    place = (-0.997 * math.sin(angle), 0.997 * math.cos(angle))
    slope = {"collider": {"size": [40, 1], "friction": 0.8}, **turned}
    host = start(slope, crate("a", place, collider={"friction": 0.2}, **turned))
    host.step(120)
    pull = 9.81 * (math.sin(angle) - 0.4 * math.cos(angle))
    assert host.find("a").velocity.length() == approx(max(0, 2 * pull), abs=0.01)


@pytest.mark.parametrize(("own", "floor"), [(0.8, 0), (0.3, 0.6), (0, 0.5)])
@pytest.mark.parametrize(("unit", "up"), [(1, 1), (64, -1)])
def test_a_bounce_rises_by_the_square_of_the_larger_restitution(own, floor, unit, up):
    ground = {"position": [0, -unit * up / 2], "collider": {"restitution": floor}}
    ball = crate("a", (0, 5.5 * unit * up), collider={"shape": "circle", "restitution": own})
    host = start(ground, ball, gravity=[0, -9.81 * unit * up], units_per_metre=unit, substeps=8)
    heights = []
    for _ in range(150):
        host.step()
        heights.append(host.find("a").position.y * up / unit - 0.5)
    assert max(heights[62:]) == approx(5 * max(own, floor) ** 2, abs=0.05)


def test_restitution_holds_in_a_contact_that_has_lasted():
    host = start(GROUND, {"name": "a", "preset": "ball", "position": [0, 0.497]})
    host.step(20)
    host.find("a").velocity = (0, -5)
    host.step()
    assert host.find("a").velocity.y == approx(4, abs=0.01)
    host.step(900)
    assert host.find("a").asleep


def test_a_bouncy_ball_that_is_driven_at_a_wall_does_not_sink_in():
    host = start(GROUND, {"name": "a", "preset": "ball", "position": [0, 0.497]})
    for _ in range(60):
        host.find("a").velocity = (0, -3)
        host.step()
    assert host.find("a").position.y == approx(0.5, abs=0.06)


@pytest.mark.parametrize("allow_sleep", [True, False])
def test_a_pile_settles_and_wakes_when_disturbed(allow_sleep):
    pile = [crate(f"c{at}", (0, at + 0.5), body={"settle": 0.1}) for at in range(3)]
    host = start(GROUND, *pile, allow_sleep=allow_sleep)
    exits = listen(host, "collision_exit")
    host.step(28)
    assert ([host.find(f"c{at}").asleep for at in range(3)], exits) == ([True] * 3, [])
    host.find("ground").destroy()
    host.step(60)
    assert host.find("c2").position.y < -1


def test_a_stack_of_fifteen_stands():
    host = start(GROUND, *(crate(f"c{at}", (0, at + 0.5)) for at in range(15)))
    host.step(1800)
    assert tuple(host.find("c14").position) == approx((0, 14.5, 0), abs=0.2)


def test_the_top_of_a_throw_is_not_rest():
    host = start(crate("a", body={"settle": 0.001, "velocity": [0, 0.5]}), gravity="moon")
    host.step(60)
    assert host.find("a").velocity.y == approx(0.5 - 1.62)


@pytest.mark.parametrize(("x", "y"), [(1, 0), (0, 1), (0, -1)])
def test_a_platform_carries_a_load_that_has_waited(x, y):
    lift = {"name": "lift", "preset": "platform", "collider": {"size": [4, 1]}}
    host = start(lift, crate("a", (0, 1), body={"settle": 0.2}))
    host.step(120)
    for tick in range(1, 121):
        host.find("lift").position = (x * tick / 60, y * tick / 60)
        host.step()
    assert tuple(host.find("a").position) == approx((2 * x, 2 * y + 1, 0), abs=0.11)


def impacts(speed, preset, rules=RULES):
    body = {"name": "a", "preset": preset, "position": [0, 1], "body": {"velocity": [0, -speed]}}
    host = start(GROUND, body, impacts=rules, **WEIGHTLESS)
    events = listen(host, "impact")
    host.step(60)
    return events


def test_an_impact_follows_its_surfaces_rule():
    [soft], [hard] = impacts(3, "crate"), impacts(12, "crate")
    assert (soft.sender.name, soft.data["sound"], soft.data["effect"]) == ("a", "knock", "dust")
    assert tuple(soft.data["point"]) == approx((0, 0, 0), abs=0.05)
    assert 0 < soft.data["volume"] < hard.data["volume"] < 1
    assert impacts(2.4, "crate") == []


def test_a_surface_without_a_rule_uses_the_default_one():
    [event] = impacts(5, "heavy")
    assert (event.data["sound"], event.data["volume"]) == ("thud", approx(1))
    assert impacts(5, "heavy", RULES[:1]) == []


def test_a_wrong_rule_is_named():
    with pytest.raises(jostle.SceneError, match=r"world.impacts item 1 surface .* 'wood'"):
        start(impacts=[{"surface": "wod"}])


def test_impact_rules_are_reloaded(game):
    game.save(GROUND, crate("a", (0, 3)), world={"impacts": [{"sound": "thud"}]})
    host = game.load()
    events = listen(host, "impact")
    game.edit("scene.json", "thud", "bang")
    host.reload()
    host.step(60)
    assert [event.data["sound"] for event in events] == ["bang"]


@pytest.mark.parametrize("preset", ["player", "npc"])
def test_the_walking_presets_stand_on_the_ground(preset):
    host = start(GROUND, {"name": "a", "preset": preset, "position": [0, 2]})
    host.step(90)
    assert host.find("a").grounded


@pytest.mark.parametrize(("unit", "up"), [(1, 1), (1, -1), (100, -1), (0.01, 1)])
def test_a_box_rests_at_its_height_and_sleeps(unit, up):
    nodes = ({"collider": {}}, crate("a", (0, 3 * unit * up)))
    host = start(*nodes, gravity=[0, -9.81 * unit * up], units_per_metre=unit)
    host.step(180)
    assert host.find("a").position.y * up / unit == approx(1, abs=0.02)
    assert host.find("a").asleep
