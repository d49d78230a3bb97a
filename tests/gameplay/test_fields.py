"""Fields, wind and hovering, against closed forms."""

import math

import pytest
from pytest import approx

from kit import GROUND, WEIGHTLESS, crate


def zone(position=(0, 0), rotation=0, **field):
    given = {"radius": 100, "falloff": False, **field}
    return {"name": "zone", "position": list(position), "rotation": rotation, "field": given}


@pytest.mark.parametrize(
    ("field", "acceleration"),
    [
        (zone(), (0, 12)),
        (zone(rotation=90), (-12, 0)),
        (zone(kind="radial", strength=-6), (-6, 0)),
        (zone(kind="vortex"), (0, 12)),
        (zone(kind="gravity"), (-12, 0)),
        (zone(radius=4, falloff=True), (0, 3)),
        (zone(radius=2.9), (0, 0)),
        (zone(radius=1, offset=[3, 0]), (0, 12)),
        (zone(shape="box", size=[12, 1], falloff=True), (0, 6)),
        (zone(shape="box", size=[12, 1], rotation=90), (0, 0)),
        (zone(affects_bodies=False), (0, 0)),
        (zone(tag="iron"), (0, 0)),
    ],
)
def test_a_field_accelerates_whatever_the_mass(game, field, acceleration):
    host = game.start(field, crate("a", (3, 0), body={"mass": 40}), world=WEIGHTLESS)
    host.step()
    assert tuple(host.find("a").velocity * 60)[:2] == approx(acceleration, abs=1e-9)


def test_a_wind_field_blows_light_things_but_no_faster_than_the_air(game):
    bodies = crate("light", body={"mass": 0.01}), crate("heavy", (0, 5), body={"mass": 5000})
    host = game.start(zone(kind="wind", direction=[1, 0]), *bodies, world=WEIGHTLESS)
    host.step(60)
    assert 11.9 < host.find("light").velocity.x <= 12
    assert host.find("heavy").velocity.x == approx(0.6125 * 144 / 5000, rel=0.01)


def test_a_conveyor_carries_against_friction(game):
    host = game.start(
        GROUND, zone(kind="conveyor", direction=[1, 0], strength=3), crate("a", (0, 0.5))
    )
    host.step(90)
    assert host.find("a").velocity.x == approx(3, abs=0.11)


def test_a_gravity_field_replaces_gravity_and_sets_up(game):
    planet = {**zone(kind="gravity", radius=20), "collider": {"shape": "circle", "radius": 5}}
    host = game.start(planet, crate("a", (7, 0)))
    host.step(180)
    assert tuple(host.find("a").position) == approx((5.5, 0, 0), abs=0.02)
    assert tuple(host.find("a").up) == approx((1, 0, 0), abs=0.01)
    host.api.set_field_enabled("zone", False)
    host.step(10)
    assert tuple(host.find("a").up) == (0, 1, 0)
    assert host.find("a").velocity.y < -1


def test_a_pad_launches_once_for_each_entry(game):
    pad = zone(launch=True, radius=3, strength=5)
    host = game.start(pad, crate("a", body={"velocity": [0.5, -9]}))
    host.step(30)
    assert tuple(host.find("a").velocity) == approx((0.5, 5 - 9.81 / 2, 0))
    for place in ((0, 50), (0, 0)):
        host.api.teleport("a", place)
        host.step()
    assert host.find("a").velocity.y == approx(5 - 9.81 / 60)


@pytest.mark.parametrize("field", [zone(launch=True), zone(strength=30)])
@pytest.mark.parametrize("affected", [True, False])
def test_fields_lift_characters(game, field, affected):
    field = {**field, "field": {**field["field"], "affects_characters": affected}}
    host = game.start(GROUND, field, {"name": "hero", "position": [0, 0.9], "character": {}})
    host.step(30)
    assert (host.find("hero").position.y > 2) == affected


def test_a_body_sleeps_in_a_steady_field_and_wakes_when_it_changes_or_arrives(game):
    bodies = crate("a", (0, 0.5)), crate("b", (20, 0.5))
    host = game.start(GROUND, zone(radius=5, strength=2), *bodies)
    host.step(90)
    assert host.find("a").body._entity.asleep
    host.api.set_field_strength("zone", 20)
    host.step(20)
    assert host.find("a").position.y > 0.9 > host.find("b").position.y
    host.find("zone").position = (20, 0)
    host.step(20)
    assert host.find("b").position.y > 0.9


def test_a_plate_falls_at_its_terminal_speed_and_drifts_with_the_wind(game):
    host = game.start(crate("leaf", body={"aero": 1}), crate("stone", (0, -9)))
    host.step(180)
    assert host.find("leaf").velocity.y == approx(-math.sqrt(9.81 / 0.6125), abs=0.01)
    host.api.set_wind("breeze")
    host.step(180)
    assert (host.find("leaf").velocity.x, host.find("stone").velocity.x) == approx((4, 0), abs=0.02)


def test_gusts_follow_the_seed(game):
    def drift(seed):
        world = {**WEIGHTLESS, "wind": "windy", "gust": 0.8, "seed": seed}
        host = game.start(crate("leaf", body={"aero": 1}), world=world)
        host.step(60)
        return host.find("leaf").position.x

    assert drift(1) == drift(1) != drift(2)


def drone(position=(0, 1), rotation=0, **thruster):
    return crate("a", position, rotation=rotation, thruster={"force": 40, "hover": 3, **thruster})


@pytest.mark.parametrize(
    "craft",
    [
        drone(),
        drone((0, 30)),
        drone((0, 9), 180),
        drone(offset=[0.4, 0]),
        drone(hover_stiffness=20),
    ],
)
@pytest.mark.parametrize("below", [GROUND, {"position": [0, -2], "water": {"endless": True}}])
def test_a_thruster_hovers_upright(game, craft, below):
    host = game.start(below, craft)
    host.step(600)
    assert host.find("a").position.y == approx(3, abs=0.02)
    assert math.cos(math.radians(host.find("a").rotation.z)) == approx(1, abs=1e-4)


def test_thrusters_share_the_load(game):
    thruster = {"force": 100, "hover": 2}
    pods = [{"name": f"pod{x}", "position": [x, 0], "thruster": thruster} for x in (-1, 1)]
    host = game.start(GROUND, crate("a", (0, 1), body={"mass": 15}, children=pods))
    host.step(300)
    assert host.find("a").position.y == approx(2, abs=0.02)
    assert [host.api.thrust(pod["name"]) for pod in pods] == approx([15 * 9.81 / 200] * 2, abs=0.01)


def test_a_scene_reload_edits_wind_fields_and_water(game):
    game.save(zone(), {"name": "sea", "water": {}}, crate("a", (0, 50)), world=WEIGHTLESS)
    host = game.load()
    sea = {"name": "sea", "water": {"waves": [1, 4]}}
    leaf = crate("a", (0, 50), body={"aero": 1})
    game.save(zone(strength=0), sea, leaf, world={**WEIGHTLESS, "wind": [5, 0], "gust": 0.1})
    host.reload()
    host.step(60)
    assert host.find("sea").water.waves["length"] == 4
    assert tuple(host.find("a").velocity) == approx((3.8, 0, 0), abs=0.6)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("rotation", [0, 180])
def test_an_unaimed_thruster_hovers_as_it_was_placed_in_a_y_down_game(game, dimensions, rotation):
    craft = crate("a", (0, -1), rotation=rotation, thruster={"hover": 3})
    world = {"gravity": [0, 9.81], "dimensions": dimensions}
    host = game.start({**GROUND, "position": [0, 1]}, craft, world=world)
    host.step(300)
    assert host.find("a").position == approx((0, -3, 0), abs=0.02)
