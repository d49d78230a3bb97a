"""No script can leave the sandbox, or spoil it for another."""

import pytest

from kit import GROUND, crate, scripted, texts


def test_the_machine_is_out_of_reach(logged):
    names = "io os debug ffi jit python package load loadstring loadfile dofile getfenv setfenv"
    names += " collectgarbage newproxy string.dump ('').dump _G.io"
    assert logged(f"log({', '.join(names.split())})").split() == ["nil"] * len(names.split())


@pytest.mark.parametrize(
    "mistake",
    [
        "math.floor = nil",
        "rawset(math, 'floor', 1)",
        "table.insert(math, 1)",
        "table.move({1}, 1, 1, 1, math)",
        "select(2, pairs(math)).floor = nil",
        "setmetatable(math, {})",
        "getmetatable('').__index.upper = nil",
        "string.upper = nil",
        "getmetatable(_G).__index.math = nil",
        "gravity()[2] = 5",
    ],
)
def test_other_scripts_keep_their_libraries(game, mistake):
    check = "function start() log(math.floor(2.5), math[1], ('a'):upper(), gravity().y < 0) end"
    other = scripted("b", game.write("b.lua", check))
    host = game.run(f"function start() pcall(function() {mistake} end) end", other)
    assert texts(host) == ["2 nil A true"]


@pytest.mark.parametrize("function", ["insert", "remove", "sort"])
def test_table_functions_refuse_a_vector(refused, function):
    refused(f"table.{function}(vec3(3, 2, 1))", "vector cannot be changed")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("local v = vec2(1, 2) v[1] = 5", "vector cannot be changed"),
        ("box.position[2] += 1", "vector cannot be changed"),
        ("local l = {vec2()} x, l[1][3] = 1, 2", "vector cannot be changed"),
        ("box.color = 'red'; (box.color)[4] = 0", "color cannot be changed"),
        ("local function zero(v) for i = 1, 3 do v[i] = 0 end end zero(vec3())", "vector cannot"),
        ("local up, axis = vec3(0, 1, 0), 2 up[axis] = 5", "vector cannot be changed"),
        ("UP = vec3(0, 1, 0) UP[1 + 1] += 5", "vector cannot be changed"),
        ("local axis = 2 box.velocity[axis] = 5", "vector cannot be changed"),
        ("local at = box.position at[#at] = 5", "vector cannot be changed"),
        ("grid[1] = 0", "index global 'grid' nil"),
        ("local row = 5 row[1] += 1", "index local 'row' number"),
        ("local t = {} t.cells[2] = 0", "index field 'cells' nil"),
    ],
)
def test_a_numbered_slot_is_written_only_in_a_table(refused, code, words):
    refused(code, words)


def test_each_listener_has_its_own_hit_and_vectors(game):
    spoiler = """
        function start() emit('e', {at = vec3(1, 2, 3)}) end
        function on_event(_, _, data) data.at[#data.at - 2] = 9 end
        function on_collision_enter(_, _, hit) hit[#hit - 1] = -1 hit[3 + 4] = 9 end"""
    reader = """
        function on_event(_, _, data) log(data.at.x) end
        function on_collision_enter(_, _, hit) log(hit.speed > 0, hit.normal.z) end"""
    scripts = [game.write("a.lua", spoiler), game.write("b.lua", reader)]
    host = game.start(GROUND, crate("box", (0, 1), scripts=scripts))
    host.step(60)
    assert texts(host) == ["1", "true 0"]


@pytest.mark.parametrize(
    "value",
    [
        "v = {} v[v] = v v.v = v",
        "v = {} for i = 1, 20000 do v = {v} end",
        "v = {0 / 0, 1 / 0, '\\255', [1.5] = print, [true] = coroutine.create(print)}",
        "v = (vec3()) v[#v - 2], v[#v - 1] = {}, nil",
        "v = setmetatable({}, {__index = error, __len = error, __tostring = error, __eq = error})",
        "local s = ('x'):rep(1e6) v = {} for i = 1, 2000 do v[i] = s end",
    ],
)
def test_odd_values_can_be_hashed_read_and_reported(game, value):
    host = game.run(f"function start()\n{value}\nerror(v) end", strict=False)
    assert [(error.file, error.line) for error in host.errors] == [("s.lua", 3)]
    assert "v" in host.find("a").script("s").state
    assert host.state_hash() == host.state_hash()


def test_a_nodes_handle_shows_no_fields_to_walk_or_forge(game):
    host = game.run("""
        function start(node)
          local step, state = pairs(node)
          log(next(node), step(state), #node, pcall(rawset, node, 1, 0))
        end
    """)
    assert [line.text for line in host.log] == ["nil nil 0 false rawset: a node cannot be changed"]
