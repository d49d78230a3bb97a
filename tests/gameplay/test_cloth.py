import numpy as np
import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, texts


def sheet(position=(0, 0), node=(), **cloth):
    return {"name": "sheet", "position": list(position), "cloth": cloth, **dict(node)}


def grid(host):
    cloth = host.find("sheet").cloth
    columns, rows = cloth.resolution
    return np.array(cloth.points).reshape(rows, columns, 3)


def after(game, ticks, *nodes, **world):
    host = game.start(*nodes, world=world)
    host.step(ticks)
    return grid(host)


def test_points_run_row_by_row_from_the_top_left(game):
    host = game.start(sheet((10, 5), resolution=[3, 2]))
    expected = [(x, y, 0) for y in (6.5, 3.5) for x in (9, 10, 11)]
    assert list(host.find("sheet").cloth.points) == expected
    with pytest.raises(ValueError, match="read-only"):
        host.find("sheet").cloth.points = []


def test_scripts_read_and_write_it(game):
    source = "function start() node.cloth.resolution = {2, 3} local p = node.cloth.points "
    game.write("s.lua", source + "log(#p, p[1].x) end")
    host = game.start(sheet(node={"scripts": ["s.lua"]}))
    host.step()
    assert texts(host) == ["6 -1"]


@pytest.mark.parametrize(("pin", "held"), [("top", 10), ("left", 14), ("corners", 2), ("none", 0)])
def test_only_pins_keep_their_places_on_a_moving_node(game, pin, held):
    body = {"body": {"type": "kinematic", "velocity": [2, 0]}}
    host = game.start(sheet(node=body, pin=pin))
    before = grid(host)
    host.step(30)
    assert (abs(grid(host) - before - (1, 0, 0)).max(axis=2) < 1e-9).sum() == held


def test_a_teleport_carries_it(game):
    host = game.start(sheet())
    host.step(60)
    before = grid(host)
    host.api.teleport("sheet", (500, 0))
    host.step(2)
    assert grid(host) - (500, 0, 0) == approx(before, abs=0.02)


def test_stiffness_gravity_and_damping_have_their_effects(game):
    def hem(**cloth):
        return after(game, 60, sheet(**cloth))[-1, 0, 1]

    assert hem(stiffness=1) == approx(-1.5, abs=0.01)
    assert hem(stiffness=0) < hem() - 0.1
    assert hem(pin="none", gravity_scale=0) == approx(-1.5)
    assert hem(pin="none", damping=0) < hem(pin="none", damping=0.3) - 1


@pytest.mark.parametrize("unit", [1, 50])
def test_it_streams_downwind_unless_it_ignores_the_wind(game, unit):
    world = {"wind": [-15 * unit, 0], "gravity": [0, -9.81 * unit], "units_per_metre": unit}
    assert after(game, 120, sheet(), **world)[-1, :, 0].mean() < -2.5 * unit
    assert after(game, 120, sheet(wind=0), **world)[-1, :, 0].mean() == approx(0, abs=0.01 * unit)


@pytest.mark.parametrize(("affects", "moves"), [(True, True), (False, False)])
def test_fields_push_it(game, affects, moves):
    fan = {"field": {"direction": [1, 0], "radius": 20, "affects_cloth": affects}}
    assert (after(game, 90, sheet(), fan, **WEIGHTLESS)[-1, :, 0].mean() > 1) == moves


@pytest.mark.parametrize(
    "floor", [GROUND, {"collider": {"shape": "segment", "points": [[-20, 0], [20, 0]]}}]
)
def test_it_lands_on_colliders(game, floor):
    assert after(game, 180, sheet((0, 4), pin="none"), floor)[..., 1].min() == approx(0, abs=0.05)
    assert after(game, 180, sheet((0, 4), pin="none", collide=False), floor)[..., 1].max() < 0


def test_a_passing_ball_parts_it_and_a_trigger_does_not(game):
    def nearest(trigger):
        body = {"type": "kinematic", "velocity": [3, 0]}
        ball = {"position": [-3, -1], "body": body}
        ball["collider"] = {"shape": "sphere", "trigger": trigger}
        return np.linalg.norm(after(game, 60, sheet(), ball) - (0, -1, 0), axis=2).min()

    assert nearest(True) < 0.2 < 0.49 < nearest(False)


@pytest.mark.parametrize("pin", ["top", "left", "corners"])
@pytest.mark.parametrize("wind", ["storm", [1e6, 0]])
def test_the_finest_cloth_holds_in_a_storm(game, pin, wind):
    points = after(game, 90, sheet(resolution=[48, 48], pin=pin), wind=wind, gust=1)
    assert np.linalg.norm(points - points[0, 0], axis=2).max() < 1.05 * (2 + 3)
    assert not points[..., 2].any()


@pytest.mark.parametrize(
    ("cloth", "words"),
    [
        ({"resolution": [49, 2]}, "cloth.resolution must be at most 48"),
        ({"resolution": [1, 2]}, "cloth.resolution must be at least 2"),
        ({"size": [0, 1]}, "cloth.size x must be more than 0"),
        ({"pin": "corner"}, "did you mean 'corners'"),
        ({"stiffness": 2}, "cloth.stiffness must be at most 1"),
    ],
)
def test_a_wrong_cloth_is_refused(game, cloth, words):
    with pytest.raises(jostle.SceneError, match=words):
        game.start(sheet(**cloth))


def test_its_points_are_in_the_state_hash(game):
    def hashed(first_scale):
        host = game.start(sheet(pin="none", gravity_scale=first_scale))
        host.step(5)
        host.find("sheet").cloth.gravity_scale = 1
        return host.state_hash()

    assert hashed(1) == hashed(1) != hashed(2)


@pytest.mark.parametrize("rotation", [0, 180])
def test_its_top_is_up_in_a_y_down_game(game, rotation):
    points = after(game, 60, sheet(node={"rotation": rotation}), gravity=[0, 9.81])
    assert points[0, :, 1] == approx(-1.5)
    assert points[-1, :, 1] == approx(1.5, abs=0.1)
