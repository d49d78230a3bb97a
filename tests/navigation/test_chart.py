"""The mesh's settings, its obstacles, and how it follows them."""

import pymunk
import pytest
from pytest import approx

import jostle
from jostle_physics.navigation import chart
from jostle_physics.navigation.chart import Chart, mesh_of
from kit import WEIGHTLESS

pytest.importorskip("shapely")

BOUNDS = [[-10, -10], [10, 10]]
ENDS = (-5, 0), (5, 0)
WALL = {"name": "wall", "collider": {"size": [1, 30]}}


def world(**fields):
    return {**WEIGHTLESS, "navigation": {"bounds": BOUNDS, **fields}}


def is_open(host):
    return host.api.path_length(*ENDS) is not None


@pytest.mark.parametrize(
    ("node", "blocks"),
    [
        (WALL, True),
        ({"body": {"type": "static"}, "children": [WALL]}, True),
        ({"rotation": 90, "scale": 2, "children": [{"collider": {"size": [15, 1]}}]}, True),
        ({**WALL, "body": {}}, False),
        ({**WALL, "body": {"type": "kinematic"}}, False),
        ({**WALL, "enabled": False}, False),
        ({**WALL, "nav_agent": {}}, False),
        ({"collider": {"size": [1, 30], "trigger": True}}, False),
        ({"collider": {"size": [1, 30], "enabled": False}}, False),
        ({"tags": ["nav_ignore"], "children": [WALL]}, False),
        ({"body": {"type": "static"}, "children": [{**WALL, "tags": ["nav_ignore"]}]}, False),
        ({"body": {}, "children": [{**WALL, "body": {"type": "static"}}]}, False),
    ],
)
def test_what_is_in_the_way(game, node, blocks):
    assert is_open(game.start(node, world=world())) != blocks


CHANGES = {
    "moved": lambda wall: setattr(wall, "position", (8, 0)),
    "parent moved": lambda wall: setattr(wall.parent, "position", (8, 0)),
    "scaled": lambda wall: setattr(wall, "scale", (1, 0.1)),
    "resized": lambda wall: setattr(wall.collider, "size", (1, 1)),
    "made a trigger": lambda wall: setattr(wall.collider, "trigger", True),
    "destroyed": lambda wall: wall.destroy(),
    "disabled": lambda wall: setattr(wall, "enabled", False),
    "tagged": lambda wall: wall.add_tag("nav_ignore"),
    "parent tagged": lambda wall: wall.parent.add_tag("nav_ignore"),
    "reparented": lambda wall: setattr(wall, "parent", "ignored"),
}


@pytest.mark.parametrize("holder", [{}, {"body": {"type": "static"}}])
@pytest.mark.parametrize("change", CHANGES)
def test_it_follows_a_change(game, holder, change):
    ignored = {"name": "ignored", "tags": ["nav_ignore"]}
    host = game.start({**holder, "children": [WALL]}, ignored, world=world())
    assert not is_open(host)
    CHANGES[change](host.find("wall"))
    host.step()
    assert is_open(host)


def test_it_follows_a_spawn_and_a_change_of_type(game):
    host = game.start(world=world(), prefabs={"wall": {**WALL, "body": {"type": "static"}}})
    assert is_open(host)
    wall = host.spawn("wall")
    for kind in ("static", "kinematic", "static"):
        wall.body.type = kind
        assert is_open(host) == (kind != "static")


def test_a_door_is_built_once_open_and_once_shut(game):
    host = game.start(WALL, world=world())
    meshes = []
    for shut in (True, False) * 3:
        host.find("wall").enabled = shut
        meshes.append(mesh_of(host._game.physics))
    assert len(set(map(id, meshes))) == 2


def test_moving_bodies_cause_no_work(game, monkeypatch):
    host = game.start(WALL, {"name": "a", "body": {}, "collider": {}}, world=world())
    mesh = mesh_of(host._game.physics)
    monkeypatch.delattr(chart, "obstacles_of")
    host.find("a").position = (3, 3)
    host.step(3)
    assert mesh_of(host._game.physics) is mesh


def test_the_bounds_move_with_the_origin(game):
    source = "function update() physics.shift_origin(vec2(100, 0)) end"
    host = game.run(source, {"collider": {"size": [1, 4]}}, world=world(), ticks=0)
    before = host.api.path_length(*ENDS)
    host.step()
    assert host.api.path_length((-105, 0), (-95, 0)) == approx(before, abs=0.01)


def test_a_saved_radius_applies_at_once(game):
    gap = {"position": [0, 1.5], "collider": {"size": [1, 20]}}
    game.save(gap, world=world(agent_radius=0.25))
    host = game.load()
    assert is_open(host)
    game.edit("scene.json", "0.25", "1.25")
    host.reload()
    assert not is_open(host)


def test_defaults_scale_and_given_lengths_do_not(game):
    host = game.start(world={**world(max_climb=3), "units_per_metre": 10})
    assert host._game.physics.system(Chart).settings[:4] == (4, 18, 3, 45)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"radius": 1}, "agent_radius"),
        ({"agent_radius": -1}, "agent_radius"),
        ({"max_slope": 120}, "max_slope"),
        ({"cell_size": 0}, "cell_size"),
        ({"bounds": [[0, 0]]}, "two corners"),
        ({"bounds": [[5, 5], [0, 9]]}, "max greater"),
    ],
)
def test_bad_settings_are_named(game, fields, message):
    with pytest.raises(jostle.JostleError, match=message):
        game.start(world=world(**fields))


def test_a_script_reads_a_partial_path(game):
    source = """
        function start()
          local way = nav_path(vec2(-5, 0), vec2(5, 0))
          local last = way.points[#way.points].x
          log(way.reachable, last < -0.5 and last > -1, path_length(vec2(-5, 0), vec2(5, 0)))
        end
    """
    assert game.run(source, WALL, world=world()).log[0].text.split() == ["false", "true", "nil"]


def test_nothing_walkable_is_an_error_until_there_is_room(game):
    host = game.start({"name": "rock", "collider": {"size": [50, 50]}}, world=world())
    with pytest.raises(jostle.JostleError, match="walkable"):
        is_open(host)
    host.find("rock").enabled = False
    assert is_open(host)


def test_a_games_own_static_shapes_count(game):
    space = pymunk.Space()
    wall = pymunk.Poly.create_box(space.static_body, (1, 30))
    space.add(wall)
    host = game.start(world={"navigation": {"bounds": BOUNDS}}, space=space)
    host.adopt(wall)
    host.step()
    assert not is_open(host)
    space.remove(wall)
    host.step()
    assert is_open(host)


@pytest.mark.parametrize(
    ("fields", "warns"),
    [({}, True), ({"tags": ["nav_ignore"]}, False), ({"body": {"type": "kinematic"}}, False)],
)
def test_a_turret_that_keeps_the_mesh_changing_gets_one_warning(game, fields, warns):
    host = game.start({"name": "turret", "collider": {}, **fields}, world=world())
    for tick in range(chart.RESTLESS_TICKS + 5):
        host.find("turret").rotation = tick
        assert is_open(host)
        host.step()
    assert [("'turret'" in each.message, each.count) for each in host.warnings] == [
        (True, 1)
    ] * warns
