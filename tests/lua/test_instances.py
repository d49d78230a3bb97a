"""Per-instance state, params and top-level code."""

import numpy as np
import pytest

from kit import scripted, texts

DEFAULTS = "defaults = {speed = 1, way = vec3(), door = noderef(), on = true, bag = {1}}\n"


def with_params(game, params, **options):
    show = "function start() log(params.speed, params.way, params.door, params.on, params.bag) end"
    script = {"file": game.write("p.lua", DEFAULTS + show), "params": params}
    host = game.start(scripted("a", script), {"name": "gate"}, **options)
    host.step()
    return host


def test_each_instance_has_its_own_globals_and_locals(game):
    source = "local n = 0 m = 0 function fixed_update() n += node.id m += 1 end"
    host = game.run(source, scripted("b", "s.lua"), ticks=3)
    states = [host.find(name).script("s").state for name in "ab"]
    assert states == [{"n": 3, "m": 3}, {"n": 6, "m": 3}]


@pytest.mark.parametrize(
    ("params", "shown"),
    [
        ({}, "1 (0, 0, 0) nil true {1}"),
        ({"speed": 2.5, "on": False, "bag": []}, "2.5 (0, 0, 0) nil false {}"),
        ({"way": [1, 2], "door": "gate"}, "1 (1, 2, 0) gate true {1}"),
    ],
)
def test_the_scene_overrides_defaults(game, params, shown):
    assert texts(with_params(game, params)) == [shown]


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("sped", 1, "speed"),
        ("speed", "2", "number"),
        ("way", "up", "up"),
        ("door", "gat", "gate"),
        ("on", 1, "boolean"),
    ],
)
def test_a_wrong_param_is_named(game, name, value, hint):
    host = with_params(game, {name: value}, strict=False)
    (error,) = host.errors
    assert (error.file, error.line) == ("p.lua", 1)
    assert f"'{name}'" in error.message and hint in error.message
    assert texts(host) == []


def test_top_level_code_reads_params(game):
    source = "defaults = {n = 2}\nlocal v = vec2(params.n, 0)\nfunction start() log(v) end"
    assert texts(game.run(source)) == ["(2, 0, 0)"]


@pytest.mark.parametrize(
    "code",
    [
        "spawn({})",
        "node.x = 1",
        "local x = node.x",
        "find('a')",
        "emit('x')",
        "after(1, print)",
        "node.data.k = 1",
        "destroy(node)",
        "impulse(1, 1, 0)",
        "input.key('a')",
    ],
)
def test_top_level_code_cannot_touch_the_world(game, code):
    host = game.run(f"local a = 1\n{code}\nfunction start() log('ran') end", strict=False)
    (error,) = host.errors
    assert error.line == 2 and "start" in error.message
    assert (texts(host), len(host.nodes), host.find("a").position.x) == ([], 1, 0)


def test_a_library_is_extended_for_one_script_only(game):
    game.write("b.lua", "function start() log(math.two, math.pi > 3) end")
    source = "function math.two() return 2 end math.pi = 3 function start() log(math.two()) end"
    assert texts(game.run(source, scripted("b", "b.lua"))) == ["2", "nil true"]


def test_a_module_runs_once_a_world(game):
    game.write("ai/tally.lua", "return {n = 0}")
    source = "local t = require('ai.tally') function start() t.n += 1 log(t.n) end"
    assert texts(game.run(source, scripted("b", "s.lua"))) == ["1", "2"]


def test_random_numbers_follow_the_seed_and_no_other_script(game):
    game.write("b.lua", "function fixed_update() math.random() end")

    def draws(*others, seed=1):
        source = "function fixed_update() log(math.random(1e6)) end"
        return texts(game.run(source, *others, ticks=4, seed=seed))

    assert draws() == draws(scripted("b", "b.lua")) != draws(seed=2)
    assert len(set(draws(scripted("b", "s.lua")))) == 8


def test_neighbouring_nodes_draw_unrelated_numbers(game):
    game.write("s.lua", "first, second = math.random(), math.random()")
    host = game.start(*[scripted("n", "s.lua")] * 2000)
    first, second = np.array([(node.first, node.second) for node in host.nodes]).T
    steps = np.diff(first) % 1
    for draws in (first, second, steps, np.diff(steps) % 1, (first + second) % 1):
        assert np.histogram(draws, 10, (0, 1))[0] == pytest.approx([200] * 10, abs=55)


def test_scripts_move_up_when_an_earlier_one_is_detached(game):
    game.write("first.lua", "function fixed_update() log(node.name) end")
    game.write("second.lua", "function fixed_update() log(2) end")
    game.write("once.lua", "function fixed_update() node:detach('once') end")
    host = game.start(scripted("a", "once.lua", "first.lua"), scripted("b", "first.lua"))
    host.find("b").attach("second.lua")
    host.step(2)
    assert texts(host) == ["b", "a", "2", "a", "b", "2"]


def test_a_crowd_on_one_script_runs_once_each_in_order_as_it_comes_and_goes(game):
    source = """
        function fixed_update(node)
          log(node.id)
          if node.id % 7 == tick then error("unlucky") end
        end
    """
    crowd = [scripted(f"n{n}", game.write("s.lua", source)) for n in range(60)]
    host = game.start(*crowd, strict=False)
    for tick in range(12):
        for node in list(host.nodes)[tick % 3 :: 4]:
            node.destroy()
        for _ in range(9):
            host.spawn(crowd[0])
        host.spawn({"name": f"late{tick}"})
        if earlier := host.find(f"late{tick - 1}"):
            earlier.attach("s.lua")
        expected = [str(node.id) for node in host.nodes if node.alive and node.scripts]
        host.step()
        assert [line.text for line in host.log if line.tick == tick] == expected


def test_the_garbage_of_a_large_scenes_top_levels_is_collected_while_it_loads(game):
    game.write("s.lua", "local size = #(string.rep('x', 20000) .. math.random()):rep(10)")
    host = game.start(*[scripted("a", "s.lua")] * 600, limits={"memory": 16 * 2**20})
    assert host.nodes[-1].script("s").state["size"] > 200_000
