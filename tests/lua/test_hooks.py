"""When hooks, events, timers and key presses reach a script."""

import pytest

from kit import GROUND, WEIGHTLESS, crate, scripted, texts

TIMERS = {
    "after(0.5, function() log(tick, time) end)": "30 0.5",
    "after(0.1, function() log(tick) end) after(0, function() log(tick) end)": "1 | 6",
    "every(0.21, function() log(tick) end)": "13 | 26 | 38",
    "after(0.1, function() log('no') end):cancel() after(0.1, function() log('yes') end)": "yes",
    "local t t = every(0.1, function() log(tick) t.cancel() t.cancel() end)": "6",
    "tween(4 / 60, log)": "0.25 | 0.5 | 0.75 | 1",
    "tween(2 / 60, log, 'easeIn')": "0.25 | 1",
}


@pytest.mark.parametrize("code", TIMERS)
def test_timers_count_whole_ticks(logged, code):
    assert logged(code, ticks=40) == TIMERS[code]


def test_the_order_within_a_tick(game):
    source = """
        function start() log("start", tick) emit("e") after(0, function() log("timer") end) end
        function onEvent() log("event") end
        function fixedUpdate(_, dt) log("fixed", dt * 60) end
        function update() log("update") end
        function lateupdate() log("late") end
    """
    tick = ["fixed 1", "update", "late"]
    assert texts(game.run(source, ticks=2)) == ["start 0", *tick, "event", "timer", *tick]


def test_scripts_run_by_place_then_file_then_node(game):
    for name in "xy":
        game.write(f"{name}.lua", f"function fixed_update() log('{name}' .. node.id) end")
    host = game.start(
        scripted("a", "y.lua", "x.lua"), scripted("b", "x.lua"), scripted("c", "y.lua")
    )
    host.step()
    assert texts(host) == ["y1", "y3", "x2", "x1"]


def test_a_near_miss_of_a_hook_gets_a_warning(game, caplog):
    game.run("function on_trigger_entr() end")
    assert "on_trigger_enter" in caplog.text


def test_events_are_copied_and_reach_all_or_one(game):
    game.write("b.lua", "function on_event(n, name, d, from) log(n, name, d.n, from) d.n = 9 end")
    source = "function start() local d = {n = 1} emit('all', d) d.n = 2 emit('one', d, 'c') end"
    host = game.run(source, scripted("b", "b.lua"), scripted("c", "b.lua"), ticks=0)
    heard = []
    host.on("all", lambda event: heard.append(event.data))
    host.step(2)
    assert texts(host) == ["b all 1 a", "c all 1 a", "c one 2 a"]
    assert heard == [{"n": 1}]


def test_a_short_press_is_seen_by_one_tick_and_one_frame(game):
    source = """
        function fixed_update() if input.pressed("Space") then log("tick") end end
        function update()
          if input.pressed("space") then log("frame", input.released("space")) end
        end
    """
    host = game.run(source)
    host.press("space")
    host.release("space")
    host.advance(3.5 / 60)
    host.step(2)
    assert texts(host) == ["tick", "frame true"]


def test_keys_actions_and_axes(game):
    source = "function fixed_update() log(input.down('a'), input.action('go'), input.axis('x')) end"
    host = game.run(source, input={"actions": {"go": ["a"]}, "axes": {"x": ["a", "d"]}})
    host.press("a")
    host.step()
    assert texts(host) == ["false false 0", "true true -1"]


@pytest.mark.parametrize("kind", ["collision", "trigger"])
def test_a_contact_enters_stays_and_exits_once(game, kind):
    source = f"""
        function on_{kind}_enter(_, other) began = tick log("enter", other) end
        function on_{kind}_stay(_, other) log("stay", tick - began) destroy(other) end
        function on_{kind}_exit(_, other) log("exit", other.name) end
    """
    floor = {**GROUND, "collider": {"size": [9, 2], "trigger": kind == "trigger"}}
    host = game.start({**floor, "scripts": [game.write("s.lua", source)]}, crate("b", (0, 0.6)))
    host.step(30)
    assert texts(host) == ["enter b", "stay 1", "exit b"]


def test_a_hit_has_the_point_normal_and_closing_speed(game):
    source = """
        function on_collision_enter(_, _, hit)
          log(hit.normal, hit.speed, hit.impulse > 0, hit.y ^ 2 < 0.01, hit.part, hit.otherPart)
        end
    """
    box = crate("b", (0, 1), body={"velocity": [0, -3]}, scripts=[game.write("s.lua", source)])
    host = game.start(GROUND, box, world=WEIGHTLESS)
    host.step(20)
    assert texts(host) == ["(0, 1, 0) 3 true true b ground"]


def test_start_comes_before_a_contact_in_the_tick_of_spawning(game):
    game.write(
        "b.lua", "function start() log('start') end function on_collision_enter() log('hit') end"
    )
    source = "function fixed_update() spawn({body = {}, scripts = {'b.lua'}}, 0, 0.4, 0) end"
    assert texts(game.run(source, GROUND)) == ["start", "hit"]
