"""What the rewritten chunk does on both VMs, and what the rewriter says about a file."""

import importlib
import pickle

import pytest

from jostle_api.rewriter import LuaSyntaxError, rewrite
from jostle_physics.errors import JostleError

# Loads a chunk as the runtime does: with no environment of its own.
LOADER = """
local chunk, budget = ...
local steps = { [0] = budget }
local function exceeded() error("out of steps", 2) end
local function pass(...) return ... end
local function writable(t) return t end
local factory = assert(load(chunk, "=s.lua", "t", {}))(steps, exceeded, pass, writable)
local builtins = setmetatable({ fail = function() error("failed", 2) end }, { __index = _G })
local globals, locals = setmetatable({}, { __index = builtins }), {}
local bound = { log = function() return "bound log" end }
bound["math.random"] = function() return "bound random" end
bound["math.randomseed"] = function() return "bound seed" end
local top_level, rebind = factory(globals, locals, bound)
return { globals = globals, locals = locals, steps = steps, rebind = rebind }, pcall(top_level)
"""


def rewritten(source, max_nesting=150):
    return rewrite(source, is_bound=lambda name: name == "log", max_nesting=max_nesting)


class Run:
    def __init__(self, vm, source, budget=1000):
        module = importlib.import_module("lupa.luajit21" if vm == "luajit" else "lupa.lua52")
        self.lua = module.LuaRuntime()
        self.file = rewritten(source)
        self.instance, self.ok, *self.values = self.lua.execute(LOADER, self.file.lua, budget)
        self.steps_taken = budget - self.instance.steps[0]


def returned(vm, source):
    run = Run(vm, source)
    assert run.ok, run.values
    return run.values


def failure(vm, source):
    run = Run(vm, source)
    assert not run.ok
    return run.file.plain_message(run.values[0])


def test_globals_and_top_level_locals_become_slots(vm):
    run = Run(
        vm,
        """
        local a, b = 1, 2
        local a = a + 10
        local a, unset = a + 100
        local function f() local inner = 1 return inner end
        do local n = 5 do local n = 6 end end
        if a then local hidden = 1 end
        for i = 1, 2 do do local hidden = i end end
        total = a + f()""",
    )
    state = {key: value for key, value in run.instance.locals.items() if key != "f"}
    assert state == {"a#1": 1, "b": 2, "a#2": 11, "a": 111, "n@1": 5, "n@2": 6}
    assert list(run.file.local_slots) == ["a#1", "b", "a#2", "a", "unset", "f", "n@1", "n@2"]
    assert dict(run.instance.globals) == {"total": 112}


def test_rebind_points_closures_at_other_tables(vm):
    run = Run(vm, "local n = 1 g = 2 return function() n += 1 return n + g end")
    other_locals = run.lua.table(n=10)
    run.instance.rebind(run.lua.table(g=20), other_locals)
    assert (run.values[0](), other_locals.n, run.instance.locals.n) == (31, 11, 1)


def test_a_declaration_that_a_goto_repeats_is_a_new_variable_each_time(vm):
    run = Run(
        vm,
        """
        local made = {}
        ::again::
        do local n = #made made[n + 1] = function() return n end end
        if #made < 2 then goto again end
        do local after = 1 end
        return made[1](), made[2]()""",
    )
    assert (run.values, list(run.file.local_slots)) == ([0, 1], ["made", "after@1"])


def test_a_file_may_have_more_top_level_locals_than_lua_allows(vm):
    declarations = "".join(f"local v{n} = {n}\n" for n in range(400))
    total = " + ".join(f"v{n}" for n in range(400))
    assert returned(vm, f"{declarations} local function f() return {total} end return f()") == [
        79800
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("return log()", "bound log"),
        ("return math.random()", "bound random"),
        ("return math\n.randomseed\n(1)", "bound seed"),
        ("local r = math.random return r()", "bound random"),
        ("function log() return 'own' end return log()", "own"),
        ("local function log() return 'own' end return log()", "own"),
        ("math = { random = function() return 'own' end } return math.random()", "own"),
        ("local math = { random = 'own' } return math.random", "own"),
        ("math.random = 'written' return math['random']", "written"),
    ],
)
def test_bound_builtins_yield_to_the_files_own_names(vm, source, expected):
    assert returned(vm, source) == [expected]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 10 x -= 1 + 2 x *= 1 + 1 x /= 4 x += 1 return x", [4.5]),
        ("local s = 'a' s ..= 1 + 1 return s", ["a2"]),
        ("local t = { a = { n = 1 } } t.a.n += 1; (t).a['n'] *= 5 return t.a.n", [10]),
        ("local x = 1 x += select(1, 2, 3); (tostring)(x) return x", [3]),
        (
            "local calls, t = 0, { 5 } local function get(v) calls += 1 return v end "
            "get(t)[get(1)] += get(2) return t[1], calls",
            [7, 3],
        ),
        (
            "local a, b = { n = 1 }, { n = 10 } local t = a "
            "t.n += (function() t = b t.n += 1 return 2 end)() return a.n, b.n",
            [3, 11],
        ),
        (r'return "\u{e9}\u{41}1\\u{41}\x41\65\z' + '\n  !"', [r"éA1\u{41}AA!"]),
        ("return 0b101, 0x1p4, 0xe+1, 1e-99999999, 1e99999999 == math.huge", [5, 16, 15, 0, True]),
        ("local function f(é) return é end größe = f(2) return größe", [2]),
        ("local t = { é = 1, goto = 2 } t.é += t.goto return t['é']", [3]),
        (
            "local t = { n = 1 } function t:größe(v) return self.n + #v end "
            "function t:goto() return self end return t:größe'ab', t:goto():größe{ 1 }",
            [3, 2],
        ),
        ("do local M = {} function M:get() return 4 end x = M:get() end return x", [4]),
        ("do local function f() return 1 end x = f() end return x", [1]),
        ("for goto = 1, 1 do goto = goto + 1 goto goto ::goto:: return goto end", [2]),
        ("for i = 1, 3 do x = i break; x = 9 end return x", [1]),
        ("local f = tostring\n(1) return f", ["1"]),
        (";; x = 1;;; do ; end return x;", [1]),
        ("for i = 1, 2 do if i == 2 then goto c end local v = i n = v ::c::; end return n", [1]),
        ("local function f(_ENV) x = 1 return _ENV, x end return f(2)", [2, 1]),
        ("function f(_j_globals, _j_steps) x = 1 return x + _j_steps end return f(1, 2)", [3]),
        ("return _j_locals == nil, _ENV == nil", [True, True]),
        ("#!/usr/bin/env lua\nreturn 1 -- no line end", [1]),
        ("\ufeffreturn [==[\r\na]]\rb]==] --[[ \r\n ]]", ["a]]\nb"]),
    ],
)
def test_the_dialect_means_the_same_on_both_vms(vm, source, expected):
    assert returned(vm, source) == expected


@pytest.mark.parametrize(
    ("source", "steps"),
    [
        ("for i = 1, 5 do end", 5),
        ("for _ in ipairs { 1, 2 } do end", 2),
        ("local n = 0 while n < 3 do n += 1 end repeat n -= 1 until n == 0", 6),
        ("local function f() end f() f()", 2),
        ("local n = 0 ::a:: n += 1 if n < 4 then goto a end", 3),
        ("::a:: do goto a ::a:: end", 0),
    ],
)
def test_steps_are_counted(vm, source, steps):
    assert Run(vm, source).steps_taken == steps


@pytest.mark.parametrize(
    "runaway",
    [
        "while true do end",
        "repeat until false",
        "::a:: goto a",
        "while true do goto continue ::continue:: end",
        "local function f() return f() end f()",
    ],
)
def test_a_runaway_is_stopped_on_its_own_line(vm, runaway):
    assert failure(vm, f"--[[ one\ntwo ]]\n{runaway}\n") == "s.lua:3: out of steps"


@pytest.mark.parametrize(
    "call", ["fail()", "ray()", "again()", "_G.error('failed')", "t:fail()", "self.t:fail()"]
)
def test_a_builtins_error_keeps_the_line_of_a_return(vm, call):
    source = f"""local ray, t = fail, {{ fail = fail }} local again = ray
        local function f(self)
          return {call}
        end
        f({{ t = t }})"""
    assert failure(vm, source) == "s.lua:3: failed"


@pytest.mark.parametrize("call", ["down(self, n - 1)", "self:down(n - 1)", "t.down(t, n - 1)"])
def test_other_tail_calls_stay_proper(vm, call):
    source = f"""local t = {{}}
        function down(self, n) if n == 0 then return "done" end return {call} end
        t.down = down
        return down(t, 1100000)"""
    assert Run(vm, source, budget=10**7).values == ["done"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("foo()", "call global 'foo' (a nil value)"),
        ("log.x = 1", "index global 'log' (a function value)"),
        ("local foo = 1 foo()", "call local 'foo' (a number value)"),
        ("local foo foo() local foo", "call local 'foo' (a nil value)"),
        ("do local n n += 1 end", "perform arithmetic on local 'n' (a nil value)"),
        ("foo = {} foo.foo()", "call field 'foo' (a nil value)"),
        ("t = {} t.speed = speed + 1", "perform arithmetic on global 'speed' (a nil value)"),
        ("t = {} x = t.v + 1\nx = v + 1", "perform arithmetic on field 'v' (a nil value)"),
        ("t = { v = 1 } x = t.v + v", "perform arithmetic on 'v' (a nil value)"),
        ("t = {} t['v']()\nv()", "call field 'v' (a nil value)"),
        ("my_stats.hp += 1", "index global 'my_stats' (a nil value)"),
        ("local t = {} t.stats[1] += 1", "index field 'stats' (a nil value)"),
        ("local function f() end f().hp += 1", "index a nil value"),
        ("local function f(é) é() end f()", "call local 'é' (a nil value)"),
        ("local function f(_j_pass) _j_pass() end f()", "call local '_j_pass' (a nil value)"),
        ("do local M function M.f()\nend end", "index local 'M' (a nil value)"),
    ],
)
def test_messages_use_the_sources_words(vm, source, words):
    assert failure(vm, source) == f"s.lua:1: attempt to {words}"


def test_a_callee_is_named_without_its_slots_number(vm):
    assert "to 'rep' (" in failure(vm, "do local rep = string.rep rep() end")


def test_a_users_own_message_is_left_alone(vm):
    assert failure(vm, "x = hp error(\"field 'hp' is wrong\", 0)") == "field 'hp' is wrong"


def test_names_and_modules_are_listed_with_their_places():
    file = rewritten(
        "x = y + z\n"
        "function f() z = y _G.w, _G['v'] = w end\n"
        "local a, b = require('ai.a'), require 'ai\\46b'\n"
        "require(x) require('p' .. x) require [[ai.a]]\n"
        "do local require = f require('own') end"
    )
    assert file.assigned == {"x": (1, 1), "f": (2, 10), "z": (2, 14), "w": (2, 23), "v": (2, 29)}
    assert file.read == {"y": (1, 5), "_G": (2, 20), "require": (3, 14)}
    assert file.requires == {"ai.a": 3, "ai.b": 3}


@pytest.mark.parametrize(
    ("source", "line", "column", "words"),
    [
        ("if a != b then end", 1, 6, "write '~='"),
        ("x = a && b", 1, 7, "write 'and'"),
        ("x = 1\n// note", 2, 1, "starts with '--'"),
        ("x = 1\n# note", 2, 1, "starts with '--'"),
        ("log(“hi”)", 1, 5, "straight quote"),
        ("x\u00a0= 1", 1, 2, "U\\+00A0"),
        ("x++", 1, 2, r"\+= 1"),
        ("if x = 1 then end", 1, 6, "write '=='"),
        ("if x: end", 1, 5, "'then'"),
        ("if a then\nelif b then end", 2, 1, "write 'elseif'"),
        ("if a then else if b then end", 1, 1, "may mean 'elseif'"),
        ("for i = 1, 2 do continue end", 1, 17, "goto continue"),
        ("x = [1, 2]", 1, 5, r"\{1, 2, 3\}"),
        ("x = 1LL", 1, 5, "64-bit or imaginary.*write 1$"),
        ("x = 0xffULL", 1, 5, "64-bit or imaginary.*write 0xff$"),
        ("x = 1i", 1, 5, "64-bit or imaginary"),
        ("x = 1..2", 1, 5, "put a space"),
        ('x = "C:\\dir"', 1, 8, "for a backslash"),
        ('x = "\\256"', 1, 6, "not the code"),
        ('x = "\\u{d800}"', 1, 6, "not the code"),
        ('x = "open\ny = 1', 1, 5, "no closing"),
        ("x = 1 --[=[ open ]]", 1, 7, r"comment is never closed with '\]=\]'"),
        ("x = '\ud800'", 1, 6, "not valid Unicode"),
        ("function f()\n  x = 1\n", 1, 1, "'function' on line 1 is missing its 'end'"),
        ("function f()\n  if x then\n    y()\nend\nfunction g()\nend", 2, 3, "'if' on line 2"),
        ("repeat x() end", 1, 1, "missing its 'until' before the 'end'"),
        ("x = 1\nend", 2, 1, "no open block"),
        ("f(1,\n2", 1, 2, "never closed"),
        ("x = {\na = 1\nb = 2 }", 3, 1, "expected ',' or '}' to close the '{' on line 1"),
        ("function start( log('up') end", 1, 20, r"expected '\)'"),
        ("x = = 7", 1, 5, "expected a value, but found '='"),
        ("x =\n\n", 1, 3, "the file ends"),
        ("local end = 1", 1, 7, "reserved"),
        ("x.y\nz = 1", 1, 1, "not used"),
        ("f() = 1", 1, 1, "can be assigned"),
        ("a, b += 1", 1, 6, "only one"),
        ("return 1\nx = 2", 2, 1, "after the 'return' on line 1"),
        ("while x do f(function() break end) end", 1, 25, "not inside a loop"),
        ("function f() return ... end", 1, 21, "parameters"),
        ("::a:: function f() goto a end", 1, 20, "no label '::a::'"),
        ("::a:: ::a::", 1, 9, "already"),
        ("goto a local x ::a:: f(x)", 1, 1, "scope of local 'x'"),
        ("repeat goto a local x ::a:: until x", 1, 8, "scope of local 'x'"),
        ("x = = 1 y = 'open", 1, 5, "expected a value"),
    ],
)
def test_a_syntax_error_names_its_place_and_cause(source, line, column, words):
    with pytest.raises(LuaSyntaxError, match=words) as raised:
        rewritten(source)
    assert (raised.value.line, raised.value.column) == (line, column)


def test_a_syntax_error_is_a_jostle_error_that_crosses_processes():
    error = pickle.loads(pickle.dumps(LuaSyntaxError("bad", 2, 3)))
    assert isinstance(error, JostleError)
    assert (error.message, error.line, error.column) == ("bad", 2, 3)


NESTS = [
    ("x = ", "(", "1", ")"),
    ("x = ", "{", "1", "}"),
    ("x = ", "not ", "1", ""),
    ("", "do ", "x = 1", " end"),
    ("", "while not x do ", "x = 1", " end"),
    ("", "function f() ", "x = 1", " end"),
]


@pytest.mark.parametrize(("start", "opener", "core", "closer"), NESTS)
def test_nesting_is_allowed_up_to_the_limit(vm, start, opener, core, closer):
    assert Run(vm, start + opener * 149 + core + closer * 149).ok


@pytest.mark.parametrize(("start", "opener", "core", "closer"), [*NESTS, ("", "f(", "1", ")")])
@pytest.mark.parametrize(("depth", "limit"), [(11, 10), (151, 150), (5000, 10**6)])
def test_nesting_past_the_limit_is_refused(start, opener, core, closer, depth, limit):
    with pytest.raises(LuaSyntaxError, match="nesting limit"):
        rewritten(start + opener * (depth + 1) + core + closer * (depth + 1), limit)
