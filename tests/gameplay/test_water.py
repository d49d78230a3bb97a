"""Buoyancy, drag, currents and waves, against closed forms."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

from jostle_physics.media.bulk import _PIECE, Pieces
from jostle_physics.media.submersion import submerged
from jostle_physics.turns import matrices
from jostle_physics.vectors import Vec3, rotate
from kit import crate


def pool(**water):
    """Its surface is at y = 0."""
    return {"name": "pool", "position": [0, -50], "water": {"size": [200, 100], **water}}


def raft(mass, position=(0, 0), **fields):
    return crate("raft", position, body={"mass": mass}, collider={"size": [4, 1]}, **fields)


@pytest.mark.parametrize("mass", [4, 100, 1000, 3000])
def test_a_box_floats_at_its_draught(game, mass):
    host = game.start(pool(drag=3), raft(mass, (0, 1), rotation=10))
    host.step(600)
    node = host.find("raft")
    assert node.position.y == approx(0.5 - mass / 4000, abs=0.005)
    assert node.rotation.z == approx(0, abs=0.5)
    assert host.api.in_water("raft")


@pytest.mark.parametrize(
    ("collider", "area"),
    [
        ({"shape": "circle"}, math.pi / 4),
        ({"shape": "capsule", "rotation": 90}, 1 + math.pi / 4),
        ({"shape": "convex", "points": [[-2, 0], [0, -0.5], [2, 0], [0, 0.5]]}, 2),
    ],
)
def test_a_shape_of_half_the_density_floats_half_under(game, collider, area):
    host = game.start(
        pool(drag=6), crate("a", (0, 0.3), body={"mass": 500 * area}, collider=collider)
    )
    host.step(300)
    assert host.find("a").position.y == approx(0, abs=0.01)


def test_a_catamaran_rights_itself(game):
    hulls = [{"position": [x, 0], "collider": {}} for x in (-2, 2)]
    host = game.start(pool(drag=3), crate("a", body={"mass": 500}, rotation=40, children=hulls))
    host.step(480)
    assert host.find("a").rotation.z == approx(0, abs=1)
    assert host.find("a").position.y == approx(0.25, abs=0.01)


@pytest.mark.parametrize("start", [-5, 8])
@pytest.mark.parametrize("collider", [{}, {"shape": "circle"}])
def test_a_very_light_body_comes_calmly_to_the_surface(game, start, collider):
    host = game.start(pool(), crate("a", (0, start), rotation=20, collider=collider))
    rises = []
    for _ in range(420):
        host.step()
        rises.append(host.find("a").velocity.y)
    assert max(rises) < 4
    assert host.find("a").position.y == approx(0.495, abs=0.01)


def test_a_light_raft_carries_a_heavy_load_and_is_not_thrown_when_it_goes(game):
    host = game.start(pool(), raft(10, (0, 0.5)), crate("load", (0, 1.5), body={"mass": 390}))
    host.step(600)
    assert host.find("raft").position.y == approx(0.4, abs=0.01)
    host.api.destroy("load")
    for _ in range(60):
        host.step()
        assert host.find("raft").position.y < 0.9


def test_a_light_raft_tilts_under_a_load_to_one_side(game):
    host = game.start(pool(), raft(10, (0, 0.5)), crate("load", (1, 1.5), body={"mass": 100}))
    host.step(300)
    wedge = 3 * (2 - 100 / 110)  # its centre lies under the centre of mass
    tilt = math.degrees(2 * 0.11 / wedge**2)
    assert host.find("raft").rotation.z == approx(-tilt, abs=0.2)


def test_a_character_stands_on_a_light_raft(game):
    hero = {"name": "hero", "position": [0.5, 2], "character": {}}
    host = game.start(pool(), raft(10, (0, 0.5)), hero)
    host.step(300)
    assert host.find("hero").position.y == approx(1.9, abs=0.06)


def test_a_stone_sinks_at_its_terminal_speed_with_the_current(game):
    host = game.start(pool(drag=4, current=[2, 0]), crate("a", (0, -2), body={"mass": 2000}))
    host.step(180)
    assert tuple(host.find("a").velocity) == approx((2, -9.81 / 2 / 4, 0), abs=0.01)
    assert host.api.water_depth("a") == approx(-host.find("a").position.y)


def test_water_follows_up_and_units(game):
    water = {"position": [0, 500], "water": {"size": [2000, 400], "drag": 3}}
    body = crate("a", (0, 250), body={"mass": 1000}, collider={"size": [200, 50]})
    host = game.start(water, body, world={"gravity": [0, 490], "units_per_metre": 50})
    host.step(480)
    assert host.find("a").position.y == approx(300 - 12.5, abs=0.5)


def test_only_endless_water_reaches_past_its_box(game):
    host = game.start(pool(), {"name": "far", "position": [900, -3]})
    assert (host.api.in_water("far"), host.api.water_depth("far")) == (False, 0)
    host.find("pool").water.endless = True
    assert (host.api.in_water("far"), host.api.water_depth("far")) == (True, 3)


def test_waves_travel_and_lift_what_floats(game):
    waves = {"height": 1, "length": 24, "speed": 6}
    probe = {"name": "probe", "position": [6, -2]}
    host = game.start(pool(waves=waves), probe, crate("a", body={"mass": 100}))
    assert host.api.water_depth("probe") == approx(2.5)
    host.step(120)
    assert host.api.water_depth("probe") == approx(1.5)
    heights = []
    for _ in range(240):
        host.step()
        heights.append(host.find("a").position.y)
    assert np.ptp(heights) == approx(1, abs=0.2)


def test_a_sleeper_falls_when_its_water_goes(game):
    host = game.start(pool(drag=5), raft(2000))
    host.step(60)
    assert host.find("raft").body._entity.asleep
    host.api.destroy("pool")
    host.step(60)
    assert host.find("raft").velocity.y == approx(-9.81, abs=0.2)


def test_a_body_splashes_once(game):
    stones = [
        crate(name, (x, y), body={"mass": 3000}) for name, x, y in (("a", 0, 3), ("b", 5, -9))
    ]
    host = game.start(pool(), *stones, world={"impacts": [{"surface": "water", "sound": "plop"}]})
    heard = []
    host.on("impact", heard.append)
    host.step(120)
    assert len(heard) == 1


@pytest.mark.parametrize("waves", [{"height": -1}, {"hight": 1}, [1, 0], [1, 2, 3, 4], "big"])
def test_bad_waves_are_refused_by_name(game, waves):
    water = game.start(pool(waves=[1, 5])).find("pool").water
    with pytest.raises((ValueError, TypeError), match=r"water\.waves"):
        water.waves = waves
    assert water.waves == {"height": 1, "length": 5, "speed": 2}


def test_a_solid_is_cut_in_three_dimensions():
    facets = [
        np.diag(signs)[:: int(np.prod(signs))] for signs in itertools.product((1.0, -1.0), repeat=3)
    ]
    records = [(0, (0, 0, 0), 1, 4 / 3, 0, 8), (0, (0, 0, 0), 1, 4 / 3 * math.pi, 8, 0)]
    octahedron_and_ball = Pieces(np.array(records, _PIECE), np.array(facets))
    under = submerged(octahedron_and_ball, np.array([[0.0, 1, 0]] * 2), np.array([-0.5, 0]))
    assert under.volume == approx([0.5 * 0.5 / 3, 2 / 3 * math.pi])
    assert under.waterline == approx([0.5, math.pi])
    assert under.center == approx(np.array([[0, -0.625, 0], [0, -3 / 8, 0]]))


def test_rotation_matrices_agree_with_rotate():
    euler, vector = Vec3(0.3, -1.1, 2.0), Vec3(1, 2, 3)
    assert matrices(np.array([euler]))[0] @ vector == approx(tuple(rotate(vector, euler)))
