"""`scene.load` and `scene.current`."""

import json

import pytest

import jostle
from kit import crate, scripted, texts


def level(game, name, *nodes, **sections):
    game.write(f"{name}.json", json.dumps({**sections, "nodes": nodes}))


@pytest.fixture
def two_levels(game):
    game.write(
        "first.lua",
        """
        function start()
          after(0.1, function() log("old timer") end)
          emit("old")
          time_scale(3)
          pause_game()
          scene.load("levels/two")
          log("still", scene.current())
        end
        function on_destroy() spawn({name = "leftover"}) scene.load("scene") end
        """,
    )
    game.write(
        "second.lua",
        """
        function start()
          log(scene.current(), tick, time, input.action("fire"))
          spawn("rock")
          after(0.5, function() log("fired", tick) end)
        end
        function on_event(node, name) log("heard", name) end
        """,
    )
    game.save(scripted("a", "first.lua"), crate("box"))
    level(
        game,
        "levels/two",
        scripted("b", "second.lua"),
        world={"gravity": [2, 0], "tick_rate": 30},
        input={"actions": {"fire": ["f"]}},
        prefabs={"rock": crate("rock")},
    )
    return game


def test_a_load_swaps_everything_but_the_games_side(two_levels):
    host = two_levels.load()
    heard, old = [], host.find("box")
    host.on("scene_loaded", heard.append)
    host.press("f")
    host.step()
    assert [(node.name, node.id) for node in host.nodes] == [("b", 4)]
    assert [event.data for event in heard] == ["levels/two"]
    assert (host.paused, host.time_scale, host.time) == (False, 1, pytest.approx(1 / 60))
    assert not old.alive and not host.api.exists(old)
    with pytest.raises(jostle.JostleError, match="box"):
        old.position  # noqa: B018
    host.emit("relic", old)
    host.step(30)
    assert texts(host)[0] == "still scene"
    assert texts(host)[1].startswith("levels/two 1 0.01666") and texts(host)[1].endswith("true")
    assert texts(host)[2:] == ["heard relic", "fired 16"]
    assert host.find("rock").velocity.x == pytest.approx(2)


@pytest.mark.parametrize(
    ("nodes", "problem"),
    [(None, "two.json"), ([{"body": {"mass": -1}}], "mass"), ([{"scripts": ["no.lua"]}], "no.lua")],
)
def test_a_wrong_scene_is_an_error_at_the_callers_line(game, nodes, problem):
    if nodes:
        level(game, "two", *nodes)
    host = game.run('function start()\n  scene.load("two")\nend', strict=False)
    [error] = host.errors
    assert error.line == 2 and problem in error.message
    assert host.find("a").alive


def test_a_missing_heightmap_is_found_before_the_swap(game):
    level(game, "hills", {"collider": {"shape": "heightfield", "heightmap": "no.png"}})
    with pytest.raises(ValueError, match=r"no\.png"):
        game.start().api.scene.load("hills")


def test_a_restart_from_a_pause_menu_starts_modules_afresh(game):
    game.write("score.lua", "return {points = 0}")
    game.write(
        "menu.behavior",
        'on key "r"\n  scene.load(scene.current())\nend',
    )
    game.write(
        "s.lua", 'local s = require("score")\nfunction start() s.points += 1 log(s.points) end'
    )
    host = game.start(scripted("menu", "menu.behavior", "s.lua", process="always"))
    host.api.pause_game()
    host.step(2)
    host.press("r")
    host.step(2)
    assert texts(host) == ["1", "1"] and not host.paused


def test_reload_and_replay_follow_the_new_scene(two_levels):
    game = two_levels
    with game.load(record=game.root / "run.jsonl") as host:
        host.step(5)
        game.edit("levels/two.json", '"name": "b"', '"name": "b", "position": [7, 0]')
        game.edit("first.lua", "still", "((")
        assert host.reload().files == ["levels/two.json"]
        assert host.find("b").x == 7
        host.step(70)
        digest = host.state_hash()
    (game.root / "levels/two.json").unlink()
    again = jostle.replay(game.root / "run.jsonl")
    assert (again.diverged_at, again.host.state_hash()) == (None, digest)
