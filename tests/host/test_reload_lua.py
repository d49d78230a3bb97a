"""What a reload keeps of a Lua script, and what it takes from the edit."""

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


@pytest.mark.parametrize(
    ("bad", "line"), [("x = = 1", 2), ("\nerror('no')", 3), ("node.x = 1", 2), ("after(1, log)", 2)]
)
def test_a_bad_edit_leaves_everything_as_it_was(game, bad, line):
    game.write("other.lua", "v = 1")
    host = game.run("n = 0 function fixed_update() n += 1 end\n--bad", scripted("b", "other.lua"))
    before = host.state_hash()
    game.edit("other.lua", "1", "2")
    game.edit("s.lua", "--bad", bad)
    report = host.reload()
    assert (report.ok, [(e.file, e.line) for e in report.errors]) == (False, [("s.lua", line)])
    assert host.state_hash() == before
    host.step()
    assert (host.find("a").n, host.find("b").v) == (2, 1)


def test_a_suspended_script_comes_to_life_with_its_timers(game):
    source = """
        function start() after(0.5, function() log("late") end) end
        function fixed_update() oops() end"""
    host = game.run(source, strict=False, ticks=60)
    assert host.find("a").script("s").suspended
    game.edit("s.lua", "oops()", "")
    assert host.reload().ok
    host.step()
    assert (texts(host), host.find("a").script("s").suspended) == (["late"], False)


def test_a_new_hook_is_called_and_a_removed_one_is_not(game):
    host = game.run('function fixed_update() log("tick") end')
    game.edit("s.lua", 'fixed_update() log("tick")', 'update() log("frame")')
    host.reload()
    host.step()
    assert texts(host) == ["tick", "frame"]


def test_a_module_keeps_its_state_and_its_users_follow_it(game):
    game.write(
        "bank.lua", "local M = { rate = 1, sum = 0 } function M.pay() M.sum += M.rate end return M"
    )
    source = """
        local bank = require("bank")
        local pay, rate = bank.pay, bank.rate
        function fixed_update() pay() log(bank.sum, rate) end"""
    host = game.run(source)
    game.edit("bank.lua", "rate = 1", "rate = 5")
    game.edit("bank.lua", "M.sum += M.rate", "M.sum += 2 * M.rate")
    assert host.reload().files == ["bank.lua"]
    host.step()
    assert texts(host) == ["1 1", "11 5"]


def test_a_top_level_that_fills_a_module_neither_doubles_nor_leaks(game):
    game.write("kinds.lua", "return { list = {} }")
    source = """
        local kinds = require("kinds")
        table.insert(kinds.list, "bat")
        --more
        function fixed_update() log(#kinds.list, kinds.rat) end"""
    host = game.run(source)
    game.edit("s.lua", "--more", "kinds.rat = 1 error('no')")
    assert not host.reload().ok
    host.step()
    game.edit("s.lua", " error('no')", "")
    assert host.reload().ok
    host.step()
    assert texts(host) == ["1 nil", "1 nil", "1 1"]


@pytest.mark.parametrize("first", [None, "return {"])
def test_a_script_starts_once_its_module_is_there(game, first):
    if first:
        game.write("lib.lua", first)
    host = game.run('local lib = require("lib") function start() log(lib.v) end', strict=False)
    assert [error.file for error in host.errors] == ["lib.lua" if first else "s.lua"]
    game.write("lib.lua", "return { v = 3 }")
    assert host.reload().ok
    host.step()
    assert texts(host) == ["3"]


def test_a_missing_file_leaves_its_old_code_running(game):
    host = game.run("function fixed_update() log(tick) end")
    (game.root / "s.lua").unlink()
    report = host.reload()
    host.step()
    assert (report.notes, texts(host)) == (["s.lua is missing; its old code goes on"], ["0", "1"])


def test_a_file_of_behaviors_gains_and_loses_them(game):
    block = 'behavior {0}\n on tick\n  log "{0}"\n end\nend\n'
    host = game.run(block.format("A") + block.format("B"), file="s.behavior")
    game.write("s.behavior", block.format("B") + block.format("C"))
    report = host.reload()
    host.step()
    assert texts(host) == ["A", "B", "B", "C"]
    assert [note.split(": ")[1] for note in report.notes] == ["C is new, and starts", "A is gone"]


def test_the_report_says_what_was_kept_and_what_was_taken(game):
    game.write("rules.lua", "return { gain = 1 }")
    source = """
        defaults = { pace = 1 }
        local rules = require("rules")
        local SPEED, score, same = 1, 1, "x"
        stats = { hp = 1, path = { 1, 2 }, bag = { 1 } }
        function start() score = 42 stats.bag[2] = 7 end"""
    host = game.run(source, scripted("b", "s.lua"))
    game.edit("rules.lua", "1", "3")
    game.edit("s.lua", "1", "2")
    game.edit("s.lua", "stats = ", 'fresh = "hi" stats = ')
    assert host.reload().notes == [
        "rules.lua: gain is now 3 (it was 1)",
        *(
            f"s.lua, on 2 nodes: {note}"
            for note in (
                "SPEED is now 2 (it was 1)",
                'fresh is new, and starts at "hi"',
                "pace is now 2 (it was 1)",
                "score keeps 42, as the game has changed it; its new initial value is 2",
                "stats.bag keeps its items, as the game has changed them",
                "stats.hp is now 2 (it was 1)",
                "stats.path takes its new items",
            )
        ),
    ]


def test_the_report_names_a_behaviors_variables_as_its_source_does(game):
    host = game.run("var stats = {hp: 1}\nvar path = [1]", file="s.behavior")
    game.edit("s.behavior", "1", "2")
    assert host.reload().notes == [
        "s.behavior, on node 'a': path takes its new items",
        "s.behavior, on node 'a': stats.hp is now 2 (it was 1)",
    ]


@pytest.mark.parametrize(
    ("own", "values"),
    [
        ("node.id", ["1", "2", "3"]),
        ("params.p", ["5", "5", "7"]),
        ("(function() return node.id end)()", ["1", "2", "3"]),
        ("0", ["0", "0", "0"]),
    ],
)
def test_instances_share_nothing_of_a_reload(game, own, values):
    source = """
        defaults = { p = 5 }
        --new
        local Box = {}
        Box.__index = Box
        function Box:add(n)
          self.items[#self.items + 1] = n
          return #self.items
        end
        function on_reload(node)
          log(own, box:add(1), box.off, params.p, node.id)
          error("here")
        end"""
    third = scripted("c", {"file": "s.lua", "params": {"p": 7}})
    host = game.run(source, scripted("b", "s.lua"), third)
    game.edit("s.lua", "--new", f"own = {own}")
    game.edit("s.lua", "= Box\n", "= Box box = setmetatable({ items = {}, off = false }, Box)\n")
    assert host.reload().ok
    rest = ["1 false 5 1", "1 false 5 2", "1 false 7 3"]
    assert texts(host) == [f"{a} {b}" for a, b in zip(values, rest, strict=True)]
    assert [error.line for error in host.errors] == [11, 11, 11]


@pytest.mark.parametrize(
    ("made", "drawn"),
    [
        ("coroutine.create(count)", "select(2, coroutine.resume(source))"),
        ("{ [coroutine.create(count)] = true }", "select(2, coroutine.resume((next(source))))"),
        ("coroutine.wrap(count)", "source()"),
        ('("123"):gmatch(".")', "source()"),
    ],
)
def test_each_instance_gets_its_own_new_coroutine_or_iterator(game, made, drawn):
    count = "local function count() for i = 1, 3 do coroutine.yield(i) end end\n"
    host = game.start(*[scripted("a", game.write("s.lua", count))] * 3)
    game.write("s.lua", f"{count}local source = {made}\nfunction fixed_update() log({drawn}) end")
    assert host.reload().ok
    host.step()
    assert texts(host) == ["1", "1", "1"]


def test_a_metatable_that_a_script_has_locked_reloads_like_any_other(game):
    host = game.start(*[scripted("a", game.write("s.lua", ""))] * 3)
    for edition in (1, 2):
        game.write(
            "s.lua",
            f"""
            local door = setmetatable({{}}, {{
              __metatable = "locked", __index = {{ code = function() return {edition} end }},
            }})
            function fixed_update() log(door.code(), getmetatable(door)) end
            """,
        )
        assert host.reload().ok
        host.step()
    assert texts(host) == ["1 locked"] * 3 + ["2 locked"] * 3
