"""The camera, drawing, the mouse, sounds and effects."""

import pytest

import jostle
from jostle import Color, Drawing, Vec3
from kit import GROUND, crate, scripted, texts

RED = Color(1, 0, 0)


def test_the_camera_fits_the_scene_and_holds_still(game):
    wall = {"position": [5, 20], "scale": 2, "collider": {"size": [1, 20]}}
    host = game.start(wall, crate("box", (5, 10)))
    host.step(30)
    assert (host.camera.position, host.camera.height) == ((5, 20, 0), pytest.approx(48))


def test_the_camera_follows_and_stays_where_its_node_ended(game):
    world = {"camera": {"follow": "box", "height": 8}}
    source = (
        "on start\n  camera.position.x += 1\n  camera.height *= 2\n  log camera.follow.name\nend"
    )
    host = game.run(source, crate("box", (3, 0)), file="s.behavior", world=world, ticks=20)
    box = host.find("box")
    place = box.position + Vec3(1, 0, 0)
    assert (host.camera.position, host.camera.height, texts(host)) == (place, 16, ["box"])
    box.destroy()
    host.step(5)
    assert (host.camera.position, host.camera.follow) == (place, None)


def test_wrong_camera_values_are_refused_by_name(game):
    host = game.run("function start() camera.fov = 40\ncamera.height = 0 end", strict=False)
    assert host.errors[0].line == 2 and "camera.height" in host.errors[0].message
    assert host.camera.fov == 40
    with pytest.raises(ValueError, match=r"camera\.follow"):
        host.camera.follow = "nobody"
    for camera, advice in (({"heigth": 3}, "height"), ({"follow": "grond"}, "ground")):
        with pytest.raises(jostle.SceneError, match=f"did you mean '{advice}'"):
            game.start(GROUND, world={"camera": camera})


def test_the_camera_and_the_mouse_reload_and_replay(game):
    game.write("s.lua", "function fixed_update(n) n.x += input.mouse_delta() + input.mouse().x end")
    game.save(scripted("a", "s.lua"), world={"camera": {"height": 5}})
    with game.load(record=game.root / "run.jsonl") as host:
        host.camera.position = (2, 3)
        host.move_mouse((1, 0), delta=(4, 0))
        game.edit("scene.json", "5", "7")
        assert host.reload().ok
        host.step(2)
    again = jostle.replay(game.root / "run.jsonl")
    assert (again.diverged_at, again.host.find("a").x) == (None, 6)
    assert (again.host.camera.position, again.host.camera.height) == ((2, 3, 0), 7)


@pytest.mark.parametrize(
    "arguments",
    [
        'vec2(0, 1), vec2(2, 3), "red", {size = 2}',
        "0, 1, 0, 2, 3, 0, 1, 0, 0, {size = 2}",
        "{0, 1}, {2, 3}, 1, 0, 0, 1, {size = 2}",
        "{0, 1}, {2, 3}, {r = 1, g = 0, b = 0}, {size = 2}",
    ],
)
def test_colours_in_every_form(game, arguments):
    host = game.run(f"function start() draw.line({arguments}) end")
    assert host.drawings == [Drawing("line", ((0, 1, 0), (2, 3, 0)), RED, size=2)]


def test_shapes(game):
    host = game.start()
    draw, gizmo = host.api.draw, host.api.gizmo
    draw.conic((0, 0), (1, 0), (0, 1), 3, 0.5, 4)
    draw.conic((0, 0), (1, 0), (0, 1), 3, 2)
    draw.cone((1, 1), (0, 5), 0.5, 2, {"r": 1, "g": 0, "b": 0})
    draw.text(0.5, 0.25, 42, screen=True)
    gizmo.ray((1, 0), (0, -4), 2)
    ellipse, hyperbola, cone, text, ray = host.drawings
    assert [point.x for point in ellipse.points] == pytest.approx([-6, 0, 2, 0, -6])
    assert max(point.length() for point in hyperbola.points) == pytest.approx(60)
    assert cone == Drawing("cone", ((1, 1, 0), (1, 3, 0)), RED, 0.5)
    assert text == Drawing("text", ((0.5, 0.25, 0),), text="42", screen=True)
    assert ray == Drawing("line", ((1, 0, 0), (1, -2, 0)), gizmo=True)


def test_drawings_last_until_the_next_tick_or_frame_and_through_a_pause(game):
    host = game.run(
        """
        local frames = 0
        function fixed_update() draw.text(node, "tick " .. tick) end
        function update() frames += 1 draw.text(node, "frame " .. frames) end
        """,
        ticks=2,
    )
    host.advance(0)
    assert [each.text for each in host.drawings] == ["tick 1", "frame 3"]
    host.api.pause_game()
    host.step(3)
    assert [each.text for each in host.drawings] == ["tick 1", "frame 3"]


def test_drawings_are_bounded(game):
    source = 'function start() while true do draw.text(node, ("x"):rep(9990)) end end'
    host = game.run(source, strict=False)
    assert len(host.drawings) == 100 and "100,000 points" in host.errors[0].message


def test_a_click_and_a_move_are_seen_by_one_tick_and_one_frame(game):
    game.write(
        "s.lua",
        """
        function fixed_update() log(input.clicked(1), input.button(1), input.mouse_delta()) end
        function update() log("frame", input.mouse_delta()) end
        """,
    )
    game.write("b.behavior", 'on start\n  log "{input.mouse_delta()} {input.mouse_screen()}"\nend')
    host = game.start(scripted("a", "s.lua", "b.behavior"))
    for pixel in ((10, 10), (12, 10), (13, 14)):
        host.move_mouse((0, 0), pixel)
    host.press("mouse_right")
    host.release("mouse_right")
    host.step(2)
    first = ["(3, 4, 0) (13, 14, 0)", "true false 3 4", "frame 3 4"]
    assert texts(host) == [*first, "false false 0 0", "frame 0 0"]
    host.api.input.set_mouse_locked(True)
    assert host.mouse_locked


def test_sounds_and_effects_reach_the_host(game):
    source = 'function start() play_sound("coin") burst(8) spawn_effect("smoke", 1, 2, 0) end'
    host, heard = game.start(scripted("a", game.write("s.lua", source), position=[4, 0])), []
    host.on("sound", heard.append)
    host.on("effect", heard.append)
    host.step()
    assert [event.data for event in heard] == [
        {"name": "coin", "volume": 1},
        {"name": "burst", "point": (4, 0, 0), "count": 8},
        {"name": "smoke", "point": (1, 2, 0), "count": 1},
    ]
    assert {event.sender for event in heard} == {host.find("a")}


def test_the_camera_fits_the_walkable_area_of_a_flat_level(game):
    host = game.start(crate("box", (5, 5)), world={"navigation": {"bounds": [[0, 0], [60, 40]]}})
    assert (host.camera.position, host.camera.height) == ((30, 20, 0), pytest.approx(48))
