"""What scripts hear of contacts, and what edits to a body do, through the public interface."""

import pytest
from pytest import approx

from kit import GROUND, WEIGHTLESS, crate, texts

WATCH = """
    function on_collision_enter(node, other) log("enter", node.name, other.name) end
    function on_collision_exit(node, other) log("exit", node.name, other.name) end
    on_trigger_enter, on_trigger_exit = on_collision_enter, on_collision_exit"""
LEDGE = {"size": [9, 2], "one_way": [0, 1]}
OUTLINE = {"shape": "mesh", "points": [[-4, -1], [4, -1], [4, 1], [-4, 1]]}


@pytest.fixture
def watch(game):
    return [game.write("watch.lua", WATCH)]


@pytest.mark.parametrize("ground", [GROUND["collider"], LEDGE, OUTLINE])
def test_a_contact_outlasts_sleep_reloads_and_edits_until_it_is_disabled(game, watch, ground):
    host = game.start({**GROUND, "collider": ground}, crate("a", (0, 3), scripts=watch))
    box = host.find("a")
    host.step(150)
    assert box.asleep
    game.edit("watch.lua", "on_trigger_enter,", "\non_trigger_enter,")
    host.reload()
    for edit in (
        lambda: box.collider.update({"friction": 1, "surface": "glass", "size": (2, 1)}),
        lambda: box.body.update({"mass": 9, "ccd": True, "settle": 0.1}),
        lambda: host.find("ground").collider.update({"restitution": 0.1}),
        lambda: host.api.teleport("ground", (0.5, -1)),
    ):
        edit()
        host.step(30)
    assert (texts(host), box.position.y) == (["enter a ground"], approx(0.5, abs=0.02))
    box.enabled = False
    host.step(2)
    assert texts(host)[1:] == ["exit a ground"]


def test_a_part_hears_only_what_touches_it(game, watch):
    parts = [
        {"name": name, "position": [0, y], "collider": {}, "scripts": watch}
        for name, y in (("foot", 0), ("head", 1))
    ]
    host = game.start({**GROUND, "scripts": watch}, crate("a", (0, 1), children=parts))
    host.step(60)
    assert texts(host) == ["enter ground a", "enter foot ground"]


@pytest.mark.parametrize(("body", "sees"), [(None, False), ({"type": "kinematic"}, True)])
def test_a_trigger_needs_a_body_to_see_what_is_static(game, watch, body, sees):
    host = game.start(GROUND, {"name": "t", "preset": "trigger", "body": body, "scripts": watch})
    host.step(3)
    assert texts(host) == ["enter t ground"] * sees


def test_a_kept_hit_stays_valid(game):
    source = """
        function on_collision_enter(node, other, hit) kept = hit; other:destroy() end
        function on_collision_exit(node)
          log(string.format("%.1f %.1f %.1f %s", kept.ny, kept.speed, kept.impulse, kept.part.name))
        end"""
    body = {"mass": 3, "velocity": [0, -4]}
    box = crate("a", (0, 1), body=body, scripts=[game.write("keep.lua", source)])
    host = game.start(GROUND, box, world=WEIGHTLESS)
    host.step(30)
    assert texts(host) == ["1.0 4.0 12.0 a"]


def test_a_parts_mass_moves_the_centre_unless_that_is_given(game):
    head = {"position": [2, 0], "collider": {"mass": 3}}
    host = game.start(crate("a", collider={}, children=[head]), world=WEIGHTLESS)
    body = host.find("a").body
    host.api.apply_impulse("a", (0, 4), (1.5, 0))
    assert (body.total_mass, body.velocity.y, body.angular_velocity.z) == approx((4, 1, 0))
    body.center_of_mass = (-1, 0)
    host.api.apply_impulse("a", (0, 4), (-1, 0))
    assert (body.velocity.y, body.angular_velocity.z) == approx((2, 0))


def test_a_collider_is_placed_and_scaled_with_its_node(game):
    plank = {"scale": 2, "collider": {"size": [3, 1], "offset": [1, 0], "rotation": 90}}
    disc = {"position": [20, 0], "scale": [1, 3], "collider": {"shape": "circle"}}
    api = game.start(plank, disc).api
    assert api.raycast((2.9, 9), (0, -1), 20).point.y == approx(3)
    assert api.raycast((30, 0), (-1, 0), 20).point.x == approx(21.5)
