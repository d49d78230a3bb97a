"""A script that passes a limit ends, and the game goes on."""

import signal
import subprocess
import sys
import threading

import pytest

from kit import scripted, texts

SMALL = {"steps": 200_000, "memory": 4 * 2**20, "nodes": 50, "events": 100}
# Long enough to reach the checks between slices.
INNOCENT = "n = 0 function fixed_update() for i = 1, 3000 do local t = {i} end n = n + 1 end"
BIG = "local t = {} for i = 1, 20000 do t[i] = i end "


def beside_an_innocent(game, source, ticks=5, **limits):
    other = scripted("b", game.write("ok.lua", INNOCENT))
    host = game.run(source, other, ticks=ticks, strict=False, limits=SMALL | limits)
    assert host.find("b").script("ok").state["n"] == ticks
    assert len(host.state_hash()) == 32
    return host


@pytest.mark.parametrize("wrapper", ["%s", "pcall(function() %s end)"])
@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("while true do end", "steps"),
        ("xpcall(function() while true do end end, function() end)", "steps"),
        ("coroutine.resume(coroutine.create(function() while true do end end))", "steps"),
        ("error(setmetatable({}, {__tostring = function() while true do end end}))", "steps"),
        (BIG + "for i = 1, 500 do table.sort(t) end", "steps"),
        (BIG + "for i = 1, 500 do table.concat(t) end", "steps"),
        (BIG + "for i = 1, 500 do table.insert(t, 1, table.remove(t, 1)) end", "steps"),
        (BIG + "for i = 1, 500 do next(t) end", "steps"),
        (BIG + "for i = 1, 50 do pcall(emit, 'e', t) end", "steps"),
        ("table.insert({}, -2e9, 1)", "steps"),
        ("for i = 1, 500 do local s = ('x'):rep(1e5) end", "steps"),
        ("local s = ('a'):rep(200):find(('a*'):rep(20) .. 'b')", "steps"),
        ("string.gsub(('a'):rep(1e5), '.-b', '')", "steps"),
        ("for _ in ('a'):rep(40):gmatch(('a?'):rep(40) .. 'b') do end", "steps"),
        ("local function f() return 1 + f() end f()", "stack"),
        ("local function f() coroutine.wrap(f)() end f()", "stack"),
        ("local function f() string.gsub('a', 'a', f) end f()", "stack"),
        ("local s = ('x'):rep(1e12)", "memory"),
        ("local s = 'x' while true do s = s .. s end", "memory"),
    ],
)
def test_a_runaway_names_its_limit(game, code, limit, wrapper):
    if code.startswith("error") and wrapper != "%s":
        code = code.replace("error", "tostring")
    roomy = {"steps": 10**7, "memory": 2**28} if limit == "stack" else {}
    host = beside_an_innocent(game, f"function start()\n{wrapper % code}\nlog('on') end", **roomy)
    assert "on" not in texts(host)
    (error,) = host.errors
    assert error.file == "s.lua"
    assert limit in error.message


@pytest.mark.parametrize(("code", "limit"), [("spawn({})", "nodes"), ("emit('e')", "events")])
def test_floods_are_refused(game, code, limit):
    (error,) = beside_an_innocent(game, f"function start() while true do {code} end end").errors
    assert f"(limits: {limit})" in error.message


@pytest.mark.parametrize(
    "source",
    [
        "t = {} function fixed_update() t[#t + 1] = ('x'):rep(2e5) .. tick end",
        "function update() node.data[tick] = ('x'):rep(2e5) .. tick end",
        "function start() local t = {} every(0, function() t[tick] = ('x'):rep(2e5)..tick end) end",
        "t = {} function start() while true do t[#t + 1] = {1, 2, 3, 4} end end",
        "s = 'x' function start() while true do s = s .. s end end",
    ],
)
def test_memory_that_stays_held_suspends_its_holder(game, source):
    host = beside_an_innocent(game, source, ticks=60)
    (error,) = host.errors
    assert (error.file, error.code) == ("s.lua", "limit-memory")
    assert "suspended" in error.message
    game.write("s.lua", "function start() log('mended') end")
    assert host.reload().ok
    host.step()
    assert texts(host) == ["mended"]


def test_a_leak_into_a_module_is_put_down_to_the_module(game):
    game.write("store.lua", "return { items = {}, name = 'store' }")
    source = """
        local store = require('store')
        function update() store.items[tick] = store.name:rep(4e4) .. tick end"""
    host = beside_an_innocent(game, source, ticks=60)
    assert {error.file for error in host.errors} == {"store.lua"}


def test_uncounted_work_on_long_strings_ends(game):
    source = "function start() local s = ('x'):rep(1e6) while true do n = #(s .. 'y') end end"
    (error,) = game.run(source, strict=False).errors
    assert error.code in ("limit-steps", "limit-memory")


def test_a_chain_of_spawning_and_destroying_ends(game):
    source = """
        function start() destroy(node) end
        function on_destroy() destroy(spawn({scripts = {'s.lua'}})) end"""
    assert game.run(source, ticks=3).nodes == []


@pytest.mark.parametrize(
    "pattern", ["(%w+)=(%w*)", "^%s*(.-)=", "%b()", "%f[%w]%w+", "()(a)%2", "[^]=]-=?", "x*"]
)
def test_counted_patterns_agree_with_luas_own(game, pattern):
    source = """
        local s = "  aa=1 (b(c)) key= x]  "
        local function try(p)
          local all = {}
          for a, b in s:gmatch(p) do all[#all + 1] = {a, b} end
          log({s:find(p, 2)}, {s:match(p, -9)}, all, {s:gsub(p, "<%1>")}, {s:gsub(p, type, 2)})
        end
        function start() try(params.a) try(params.b) end
        defaults = { a = "", b = "" }"""
    anchor, rest = ("^", pattern[1:]) if pattern[0] == "^" else ("", pattern)
    # `~?` matches nothing, but makes the worst case too slow for Lua's own matcher.
    params = {"a": f"{anchor}{rest}.", "b": f"{anchor}{'~?' * 30}{rest}."}
    host = game.start(scripted("a", {"file": game.write("s.lua", source), "params": params}))
    host.step()
    native, counted = texts(host)
    assert native == counted


INTERRUPTED = """
import signal, sys, jostle
signal.signal(signal.SIGINT, signal.default_int_handler)
def ready() -> None:
    "Asks for the signal."
    print("ready", flush=True)
host = jostle.load(sys.argv[1], vm=sys.argv[2], builtins=[ready], limits={"steps": 10**14})
try:
    host.step()
except KeyboardInterrupt:
    host.step(2)
    print(host.tick, len(host.errors), len(host.state_hash()))
    host.close()
"""


@pytest.mark.parametrize(
    "loop",
    [
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do pcall(find_tagged, 'x') local x = node.x end",
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
def test_ctrl_c_leaves_a_host_that_steps_on(game, loop):
    game.save(scripted("a", game.write("s.lua", f"function start() ready() {loop} end")))
    command = [sys.executable, "-c", INTERRUPTED, str(game.root), game.vm]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == "2 0 32\n"
        finally:
            child.kill()


def test_ctrl_c_during_a_reload_keeps_the_old_code(game):
    source = "n = 0 function fixed_update() n = n + 1 end"
    host = game.run(source, limits={"steps": 10**14})
    game.write("s.lua", "while true do pcall(function() while true do end end) end")
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            host.reload()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    host.step()
    assert host.find("a").script("s").state["n"] == 2


def test_garbage_from_joining_long_strings_does_not_count_as_memory(game):
    source = """
        function fixed_update()
          local text = ""
          for i = 1, 6000 do text = text .. "fifty characters, or so, that pile up in this text" end
          log(#text)
        end
    """
    host = game.run(source, limits={"memory": 32 * 2**20})
    assert [line.text for line in host.log] == ["300000"]
