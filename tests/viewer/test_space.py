"""What the renderer and the window make of three dimensions."""

import json
from contextlib import closing

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from jostle.viewer.render import Renderer
from jostle.viewer.render.space.raster import nearest
from jostle.viewer.session import Session
from jostle.viewer.window import Window
from jostle_physics.geometry import Box, Capsule, Cylinder, Hull, Sphere
from jostle_physics.solids import solid
from jostle_physics.vectors import Vec3
from kit import scripted

SIZE = (200, 200)
FLOOR = {"name": "floor", "position": [0, -0.5, 0], "collider": {"size": [200, 1, 200]}}
AHEAD = {"position": [0, 1, 6], "fov": 90}
CUBE = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]


def block(name, position, color="red", **collider):
    return {"name": name, "position": position, "color": color, "collider": collider}


def world(**camera):
    return {"dimensions": 3, "gravity": [0, 0, 0], "camera": camera}


class Shot:
    def __init__(self, host, debug=False):
        self.renderer, self.surface = Renderer(host, SIZE), pygame.Surface(SIZE)
        self.renderer.draw(self.surface, debug=debug)

    def at(self, *point):
        return self.surface.get_at([int(each) for each in self.renderer.to_screen(point)])

    def name_at(self, *point):
        node = self.renderer.node_at(self.renderer.to_screen(point))
        return node and node.name

    def is_red(self, *point):
        color = self.at(*point)
        return color.r > 60 and color.r > 2 * color.b


def test_things_shrink_with_distance_and_vanish_behind_the_camera(game):
    renderer = Shot(game.start(world=world(**AHEAD))).renderer
    assert renderer.to_screen((1, 2, 4)) == approx((150, 50))
    assert renderer.to_screen((1, 2, 2)) == approx((125, 75))
    assert renderer.to_screen((0, 1, 7)) is None


@pytest.mark.parametrize("rotation", [[0, 0, 0], [-10, 15, 30]])
def test_a_huge_floor_hides_only_what_is_under_it(game, rotation):
    boxes = [
        block("near", [1, 0.25, 3], size=[0.5] * 3),
        block("far", [-20, 2, -80], size=[4] * 3),
        block("buried", [-1, -0.26, 3], size=[0.5] * 3),
        block("behind", [0, 1, 8]),
    ]
    shot = Shot(game.start(*boxes, FLOOR, world=world(**AHEAD, rotation=rotation)))
    assert shot.is_red(1, 0.25, 3)
    assert shot.is_red(-20, 2, -80)
    assert shot.name_at(-1, -0.26, 3) == shot.name_at(0, 0, 4.5) == "floor"
    assert shot.name_at(0, 3, 0) is None
    assert shot.renderer.to_world(shot.renderer.to_screen((0, 0, 4))) == approx((0, 0, 4), abs=0.05)


@pytest.mark.parametrize(
    "collider",
    [
        {"shape": "box"},
        {"shape": "sphere"},
        {"shape": "capsule"},
        {"shape": "cylinder"},
        {"shape": "convex", "points": CUBE},
        {"shape": "heightfield", "heights": [[1, 1], [-1, -1]], "size": [2, 1, 2]},
    ],
    ids=lambda collider: collider["shape"],
)
def test_each_shape_is_seen_where_it_is(game, collider):
    shot = Shot(game.start(block("a", [0, 1, 0], **collider), world=world(**AHEAD)))
    assert shot.is_red(0, 1, 0)
    assert not shot.is_red(2, 1, 0)


def test_a_box_shades_the_floor_away_from_the_sun(game):
    camera = world(position=[0, 10, 0], rotation=[-90, 0, 0])
    shaded, bare = (
        Shot(game.start(FLOOR, *more, world=camera)) for more in ([block("a", [0, 3, 0])], [])
    )
    assert shaded.at(1.9, 0, -1.1).b < 0.7 * bare.at(1.9, 0, -1.1).b
    assert shaded.at(-1.9, 0, 1.1) == bare.at(-1.9, 0, 1.1)


def test_the_camera_fits_all_but_the_floor(game):
    places = [(-8, 0.5, 6), (9, 5, -7), (7, 0.5, 9)]
    host = game.start(FLOOR, *(block(f"n{n}", at) for n, at in enumerate(places)), world=world())
    renderer, surface = Renderer(host, (320, 180)), pygame.Surface((320, 180))
    renderer.draw(surface)
    assert [renderer.node_at(renderer.to_screen(at)).name for at in places] == ["n0", "n1", "n2"]
    assert host.camera.position.length() < 30


def test_a_followed_node_is_in_the_middle(game):
    host = game.start(FLOOR, block("a", [30, 1, -9]), world=world(follow="a"))
    assert Shot(host).renderer.to_screen((30, 1, -9)) == approx((100, 100))


@pytest.mark.parametrize(
    "thing",
    [
        {"character": {}},
        {"collider": {"trigger": True}},
        {"field": {}},
        {"water": {}},
        {"water": {"endless": True}, "position": [0, -3, 0]},
        {"cloth": {}},
        {"body": {}, "joint": {"kind": "spring", "target_anchor": [0, 4, 0]}},
        {"body": {}, "joint": {"kind": "rope", "target_anchor": [0, 4, 0]}},
        {"body": {}, "thruster": {"throttle": 1}},
    ],
    ids=str,
)
@pytest.mark.parametrize("debug", [False, True])
def test_each_part_shows_unless_a_wall_hides_it(game, thing, debug):
    node = {"name": "a", "position": [0, 1, 0], "color": "#ff000080", **thing}

    def middle(*nodes):
        host = game.start(*nodes, world=world(**AHEAD))
        host.step(2)
        return pygame.image.tobytes(Shot(host, debug).surface, "RGB")

    assert middle(node) != middle()
    if not debug:
        wall = block("wall", [0, 1, 5.5], size=[2, 2, 0.1])
        assert middle(node, wall) == middle(wall)


@pytest.mark.parametrize(
    "call",
    [
        "line(vec3(0, 1, 0), vec3(0, 0, 50), 'red', {size = 4})",
        "tri(vec3(-1, 0, 0), vec3(1, 0, 0), vec3(0, 2, 0), 'red')",
        "disc(vec3(0, 1, 0), vec3(0, 0, 1), 0, 1, 'red')",
        "ring(vec3(1, 1, 0), vec3(0, 0, 1), 1, 'red', {size = 4})",
        "sphere(vec3(0, 1, 0), 1, 'red', {size = 4})",
        "box(vec3(1, 1, -1), vec3(1, 1, 1), 0, 'red', {size = 4})",
        "cone(vec3(0, 0, 0), vec3(0, 1, 0), 1, 2, 'red')",
        "disc(vec3(0.5, 0.5, 0), vec3(0, 0, 1), 0, 0.1, 'red', {screen = true})",
    ],
)
def test_drawings_are_in_perspective(game, call):
    script = game.write("s.lua", f"function fixed_update() draw.{call} end")
    host = game.start(scripted("a", script), world=world(**AHEAD))
    host.step()
    assert Shot(host).is_red(0, 0.99, 0)


def test_a_click_finds_a_trigger_before_scenery(game):
    host = game.start(
        FLOOR, block("zone", [0, 0.5, 3], "#ff000020", trigger=True), world=world(**AHEAD)
    )
    assert Shot(host).name_at(0, 0.3, 3) == "zone"


def test_debug_lines_trace_a_turned_box(game):
    node = {**block("a", [5, 0, 0], size=[2, 4, 6]), "rotation": [0, 90, 0]}
    lines = game.start(node, world=world()).debug_lines()
    assert sum(len(line.points) - 1 for line in lines) == 12
    assert abs(np.concatenate([line.points for line in lines]) - (5, 0, 0)).min(0) == approx(
        (3, 2, 1)
    )


@pytest.mark.parametrize(
    ("geometry", "volume"),
    [
        (Box(Vec3(1, 2, 3)), 6),
        (Sphere(1), 4.19),
        (Capsule(1, 4), 10.47),
        (Cylinder(1, 2), 6.28),
        (Hull((Vec3(0, 0, 0), Vec3(0, 0, 0.5), *(Vec3(*each) for each in CUBE))), 1),
    ],
)
def test_solids_face_outwards_and_have_no_holes(geometry, volume):
    shape = solid(geometry)
    signed = np.linalg.det(shape.vertices[shape.triangles] + 3).sum() / 6
    assert (signed if shape.closed else abs(signed)) == approx(volume, rel=0.04)


@given(st.floats(-30, 46), st.floats(-30, 46))
def test_triangles_that_share_edges_leave_no_gaps(x, y):
    corners = [(-40, -40, 0.1), (56, -40, 0.2), (56, 56, 0.3), (-40, 56, 0.2)]
    fan = np.array([[corners[at - 1], corners[at], (x, y, 0.2)] for at in range(4)], float)
    assert nearest(fan, np.arange(4), (16, 16)).all()


LOOK = """\
function fixed_update()
  if input.pressed("mouse_left") then log("pressed") end
  if input.pressed("l") then input.set_mouse_locked(true) end
  if input.mouse_delta() == 37 then log("turned") end
end
function on_event(_, name) log(name) end
"""


@pytest.fixture
def window(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    nodes = [{**block("a", [0, 1, 0]), "scripts": ["a.lua"]}]
    (tmp_path / "a.lua").write_text(LOOK)
    (tmp_path / "scene.json").write_text(json.dumps({"world": world(**AHEAD), "nodes": nodes}))
    pygame.display.init()
    with closing(Session(tmp_path)) as session, closing(Window(session, id, print)) as made:
        made.run_frame(0.02)
        yield made


def play(window, *events):
    """Returns the log."""
    for kind, fields in events:
        pygame.event.post(pygame.Event(kind, fields))
    window.run_frame(0.02)
    return [line.text for line in window.session.host.log]


def test_alt_drag_orbits_and_the_game_hears_none_of_it(window):
    renderer, camera = window.renderer, window.session.host.camera
    middle, aside = renderer.to_screen((0, 1, 0)), renderer.to_screen((1, 1, 0))
    log = play(
        window,
        (pygame.KEYDOWN, {"key": pygame.K_LALT}),
        (pygame.MOUSEBUTTONDOWN, {"button": 1, "pos": middle}),
        (pygame.MOUSEMOTION, {"pos": middle, "rel": (37, 20)}),
        (pygame.MOUSEBUTTONUP, {"button": 1, "pos": middle}),
        (pygame.MOUSEWHEEL, {"y": -3}),
    )
    assert (log, camera.position) == ([], (0, 1, 6))
    assert renderer.to_screen((0, 1, 0)) == approx(middle)
    assert middle[0] < renderer.to_screen((1, 1, 0))[0] < aside[0] - 10
    play(window, (pygame.MOUSEBUTTONDOWN, {"button": 3, "pos": middle}))
    assert renderer.to_screen((1, 1, 0)) == aside


def test_a_locked_mouse_turns_and_clicks_what_is_ahead(window):
    corner = {"button": 1, "pos": (5, 5)}
    assert "click" not in play(window, (pygame.MOUSEBUTTONDOWN, corner))
    play(window, (pygame.KEYDOWN, {"key": pygame.K_l}))
    log = play(
        window,
        (pygame.MOUSEMOTION, {"pos": (5, 5), "rel": (37, 0)}),
        (pygame.MOUSEBUTTONDOWN, corner),
    )
    assert {"turned", "click"} <= set(log)


@pytest.mark.parametrize(("z", "is_seen"), [(5, True), (0, False), (9, False)])
def test_an_effect_shows_only_between_the_camera_and_a_wall(game, z, is_seen):
    host = game.start(block("wall", [0, 1, 4], size=[20, 20, 1]), world=world(**AHEAD))
    shot = Shot(host)
    before = shot.surface.get_at((100, 100))
    host.api.spawn_effect("spark", (0, 1, z))
    host.step()
    shot.renderer.draw(shot.surface)
    assert (shot.surface.get_at((100, 100)) != before) == is_seen
