"""Pausing, nodes that go on meanwhile, and the time scale."""

import pytest

from kit import WEIGHTLESS, crate, scripted, texts

COUNTER = """
    ticks, frames, beats = 0, 0, 0
    function start() every(0.1, function() beats += 1 end) end
    function fixed_update() ticks += 1 end
    function update() frames += 1 end
    function on_event(node, name) log(node.name, name) end"""


def test_a_pause_stops_time_for_all_but_the_menu(game):
    game.write("s.lua", COUNTER)
    mover = crate("mover", body={"velocity": [1, 0]}, scripts=["s.lua"])
    menu = {"process": "always", "children": [scripted("menu", "s.lua")]}
    host = game.start(mover, menu, world=WEIGHTLESS)
    host.step(3)
    host.api.pause_game()
    host.step(60)
    assert (host.tick, host.find("mover").x) == (3, pytest.approx(0.05))
    host.api.resume_game()
    host.step(10)
    assert host.find("mover").script("s").state == {"ticks": 13, "frames": 13, "beats": 2}
    assert host.find("menu").script("s").state == {"ticks": 73, "frames": 73, "beats": 12}
    assert texts(host) == ["mover pause", "menu pause", "mover resume", "menu resume"]


def test_a_menu_behavior_waits_and_hears_keys_while_paused(game):
    source = """
        var beats = 0
        on key "p"
          pause_game()
          wait 0.5 seconds
          log "{beats} {state_time}"
          resume_game()
        end
        state Only
          on tick
            every 0.1 seconds
              beats += 1
            end
          end
        end"""
    game.write("player.behavior", 'on key "x"\n  log "jump"\nend')
    menu = scripted("menu", game.write("menu.behavior", source), process="always")
    host = game.start(menu, scripted("player", "player.behavior"))
    host.press("p")
    host.step(5)
    host.press("x")
    host.step(35)
    assert (texts(host), host.tick) == (["5 0.5"], 10)


def test_what_is_spawned_in_a_pause_starts_after_it(game):
    host = game.start()
    host.api.pause_game()
    host.spawn(scripted("a", game.write("s.lua", 'function start() log("up") end')))
    host.step(3)
    assert texts(host) == []
    host.api.resume_game()
    host.step(2)
    assert texts(host) == ["up"]


@pytest.mark.parametrize(("scale", "ticks"), [(0, 0), (0.5, 30), (20, 1200)])
def test_the_time_scale_changes_how_many_ticks_run(game, scale, ticks):
    host = game.run("function fixed_update(_, dt) length = dt end", ticks=0)
    host.api.time_scale(scale)
    for _ in range(60):
        host.advance(1 / 60)
    assert (host.tick, host.find("a").length) == (ticks, 1 / 60 if ticks else None)
