"""Reloading Lua scripts and their modules, and the report of it."""

import pytest

from kit import scripted, texts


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
