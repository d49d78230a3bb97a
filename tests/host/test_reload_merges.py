"""Which of a Lua script's values a reload keeps, and which it takes from the edit."""

import pytest

from kit import scripted, texts

# The top level, what the game does, the edit, an expression, and what it is after the reload.
MERGES = {
    "an untouched constant shows its edit": ("local v = 1", "", ("1", "2"), "v", "2"),
    "a changed variable stays": ("local v = 1", "v = 7", ("= 1", "= 2"), "v", "7"),
    "a variable set to nil stays nil": ("v = 1", "v = nil", ("= 1", "= 2"), "v", "nil"),
    "a new variable starts": ("local v = 1", "", ("v = 1", "v, w = 1, 5"), "w", "5"),
    "a vector counts by contents": (
        "local v = vec2(1, 0)",
        "v = vec2(1, 0) * 1",
        ("local v = vec2(1", "local v = vec2(2"),
        "v.x",
        "2",
    ),
    "fields merge at any depth": (
        "t = { a = { hp = 1, max = 10 } }",
        "t.a.hp = 0",
        ("hp = 1, max = 10", "hp = 2, max = 20"),
        "t.a.hp, t.a.max",
        "0 20",
    ),
    "a removed field goes": ("t = { a = 1, b = 2 }", "", (", b = 2", ""), "t.b", "nil"),
    "a replaced table stays": (
        "t = { a = 1 }",
        "t = { a = 1 }",
        ("t = { a = 1 }\n", "t = { a = 2 }\n"),
        "t.a",
        "1",
    ),
    "an untouched list is refilled in place": (
        "t = { 1, 2, 3 }",
        "held = t",
        ("1, 2, 3", "9"),
        "held",
        "{9}",
    ),
    "a changed list stays whole": ("t = { 1, 2 }", "t[1] = 5", ("1, 2", "1, 8, 9"), "t", "{5, 2}"),
    "so does one whose item changed": (
        "t = { { hp = 1 }, { hp = 2 } }",
        "t[1].hp = 0",
        ("{ { hp", "{ { hp = 7 }, { hp"),
        "#t, t[1].hp",
        "2 0",
    ),
    "a named table merges though it is in a list": (
        "a = { hp = 1, max = 1 } all = { a }",
        "a.hp = 0 all[2] = 5",
        ("max = 1", "max = 2"),
        "all[1].hp, all[1].max",
        "0 2",
    ),
    "cycles survive": (
        "a = { n = 1 } b = { a = a } a.b = b",
        "",
        ("n = 1", "n = 2"),
        "a.b.a == a, b.a.n",
        "true 2",
    ),
    "an edited alias does not mix its tables up": (
        "s = { idle = { n = 1 }, run = { n = 2 } } now = s.idle",
        "s.idle.n = 9",
        ("now = s.idle", "now = s.run"),
        "now == s.run, s.idle.n, s.run.n",
        "true 9 2",
    ),
    "nor its functions": (
        'local function a() return "a" end local function b() return "b" end local m = a',
        "held = a",
        ("m = a", "m = b"),
        "m(), held()",
        "b a",
    ),
    "an object gets its class's new methods": (
        "local C = {} C.__index = C function C:say() return 1 end",
        "pet = setmetatable({}, C)",
        ("return 1", "return 2"),
        "pet:say()",
        "2",
    ),
    "an edited metatable is taken": (
        "A = { __index = { k = 1 } } B = { __index = { k = 2 } } o = setmetatable({}, A)",
        "",
        ("{}, A", "{}, B"),
        "o.k, getmetatable(o) == B",
        "2 true",
    ),
    "shadowed locals stay apart": (
        "local n = 1 local function first() n += 1 return n end local n = 10",
        "first()",
        ("n = 10", "n = 20"),
        "first(), n",
        "3 20",
    ),
    "a do block's private counter stays": (
        "do local n = 0 function bump() n += 1 return n end end",
        "bump()",
        ("n += 1", "n += 10"),
        "bump()",
        "11",
    ),
    "so does a closure's that the top level made": (
        "local function counter(by) local n = 0 return function() n += by return n end end "
        "bump = counter(1)",
        "bump()",
        ("counter(1)", "counter(10)"),
        "bump()",
        "11",
    ),
    "a closure made earlier calls new functions on live variables": (
        "local n = 0 local function by() return 1 end",
        "old = function() n += by() end old()",
        ("return 1", "return 10"),
        "old(), n",
        "nil 11",
    ),
    "a function that a closure captured is replaced": (
        "local function f() return 1 end",
        "local g = f old = function() return g() end",
        ("return 1", "return 2"),
        "old()",
        "2",
    ),
    "a coroutine goes on": (
        "v = 1 co = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i * v) end end)",
        "co()",
        ("v = 1", "v = 10"),
        "co()",
        "20",
    ),
    "making a global local keeps it": ("v = 1", "v = 7", ("v = 1", "local v = 1"), "v", "7"),
    "making a local global keeps it": ("local v = 1", "v = 7", ("local v", "v"), "v", "7"),
    "top-level randomness repeats": (
        "r = math.random() x = 1",
        "was = r math.random()",
        ("x = 1", "x = 2"),
        "r == was",
        "true",
    ),
    "an edited default shows": ("defaults = { p = 1 }", "", ("p = 1", "p = 2"), "params.p", "2"),
    "a changed param stays": (
        "defaults = { p = 1 }",
        "params.p = 7",
        ("p = 1", "p = 2"),
        "params.p",
        "7",
    ),
}


@pytest.mark.parametrize("case", MERGES)
def test_merge(game, case):
    top_level, play, edit, expression, expected = MERGES[case]
    hooks = f"function start() {play} end function on_reload() log({expression}) end"
    # The second instance takes the first one's run of the top level, where it can.
    host = game.run(f"{top_level}\n{hooks}", scripted("twin", "s.lua"))
    game.edit("s.lua", *edit)
    assert host.reload().errors == []
    game.edit("s.lua", "function start", "--[[ again ]] function start")
    before = host.state_hash()
    assert (texts(host), host.errors) == ([expected] * 2, [])
    game.edit("s.lua", "on_reload", "not_on_reload")
    assert host.reload().ok
    assert host.state_hash() == before
