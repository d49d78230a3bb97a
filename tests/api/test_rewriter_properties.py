"""The rewriter against Lua itself, on generated programs and on arbitrary text."""

import importlib
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jostle_api.rewriter import LuaSyntaxError, rewrite

# Runs a text as it stands or as a rewritten chunk. Gives what it showed, and its error if any.
RUNNER = """
return function(text, is_rewritten)
  local shown = {}
  local function show(...)
    for i = 1, select("#", ...) do
      local value = select(i, ...)
      local is_plain = value == value and type(value) ~= "table" and type(value) ~= "function"
      shown[#shown + 1] = is_plain and tostring(value) or type(value)
    end
    return 1
  end
  local globals = setmetatable({}, { __index = { show = show, ipairs = ipairs, error = error } })
  local main = assert(load(text, "=s.lua", "t", is_rewritten and {} or globals))
  if is_rewritten then
    local function pass(...) return ... end
    local factory = main({ [0] = 1e9 }, error, pass, pass)
    main = factory(globals, {}, { show = show })
  end
  local ok, message = pcall(main, 7)
  return table.concat(shown, " "), not ok and message or ""
end
"""
LOADS = "return function(text) return load(text, '=s.lua', 't') ~= nil end"
NUMBERS = ("a", "b", "c", "_j_steps")


def lua_function(vm, text):
    module = importlib.import_module("lupa.luajit21" if vm == "luajit" else "lupa.lua52")
    return module.LuaRuntime().execute(text)


def rewritten(source):
    return rewrite(source, is_bound=lambda name: name == "show", max_nesting=150)


class Program:
    """A program that ends, and that shadows, captures and sometimes misuses a few names.

    `<x|+|e>` stands for `x += e` or for `x = x + (e)`. Values have no side effects but `show`,
    since Lua leaves the order of reads and calls within one expression open.
    """

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = 0
        start = "a, b, c, _j_steps, t = 1, 2, 3, 4, { n = 1, 2 } function f() end\n"
        text = f"{start}{self.block(3, 8)} show(a, b, c, t.n, t[1])"
        compound = re.compile(r"<([^|<]*)\|(.)\|([^|]*)\|>")
        self.source = compound.sub(r"\1 \2= \3", text)
        self.plain = compound.sub(r"\1 = \1 \2 (\3)", text)

    def pick(self, *choices):
        return self.random.choice(choices)

    def value(self, depth=2):
        if self.random.random() < 0.006:
            return self.pick("missing.x", "missing()", "(t.none + 1)", "#a", "error('stop')")
        if depth == 0:
            return self.pick(*NUMBERS, "t.n", "t[1]", "2", "0x10", ".5", "#'--'")
        left, right = self.value(depth - 1), self.value(self.pick(0, depth - 1))
        return self.pick(
            f"{left} {self.pick(*'+-*')} {right}",
            f"- ({left})",
            f"({left} < {right} and {left} or {right})",
            f"show({left})",
            f"({{ a = {left}; {right} }}).a",
            f"(function(a) return a + {right} end)({left})",
            left,
        )

    def block(self, depth, most=3):
        gaps = ("\n", "\n  ", " ", "; ", " -- end\n", " --[[\n]] ", "\r\n")
        count = self.random.randint(1, most)
        return "".join(self.statement(depth) + self.pick(*gaps) for _ in range(count))

    def statement(self, depth):
        name, other, value = self.pick(*NUMBERS), self.pick(*NUMBERS), self.value()
        target = self.pick(name, "t.n", "t[1]")
        if depth == 0 or self.random.random() < 0.5:
            return self.pick(
                f"local {name} = {value}",
                f"local {name}, {other} =\n{value}, {name}",
                f"local t = {{ n = {value}, t.n }}",
                f"{target}, {other} = {other}, {value}",
                f"<{target}|{self.pick(*'+-*')}|{value}|>",
                f"show({value},\n{name})",
                f"show();(show)({name})",
            )
        self.labels += 1
        label, body = f"l{self.labels}", self.block(depth - 1)
        return self.pick(
            f"do {body} end",
            f"if {name} < {value} then {body} elseif {other} > 2 then show(0) else show(1) end",
            f"for {name} = 1, 2 do {body} end",
            f"for _, {name} in ipairs {{ 3, {value} }} do {body} if a > b then break end end",
            f"for i = 1, 3 do if i == 2 then goto {label} end {body} ::{label}:: end",
            f"repeat {body} local {name} = 1 until {name} == 1",
            f"while true do {body} break end",
            f"{label} = 0 ::{label}:: do local {name} = {label} {body} "
            f"t[{label} + 2] = function() return {name} end {label}t = {label}t or t end "
            f"{label} = {label} + 1 if {label} < 2 then goto {label} end show({label}t[2]())",
            f"{self.pick('local ', '')}function f({name}, ...) {body} return {value}, ... end "
            f"show(f(5, 6))",
            f"function t:m({name}) {body} return show(self.n, {name}) end t:m({other})",
            f"local function {label}() <{name}|+|1|> end {body} {label}() show({name})",
        )


def place_and_cause(message):
    """Without the variable's kind, which is left out where a line has two of one name."""
    return re.sub("(global|local|upvalue|field) '", "'", message)


def test_rewriting_changes_neither_results_nor_errors(vm):
    run = lua_function(vm, RUNNER)
    failures = 0
    for seed in range(300):
        program = Program(seed)
        file = rewritten(program.source)
        expected_output, expected_error = run(program.plain, False)
        output, error = run(file.lua, True)
        assert output == expected_output, program.source
        assert place_and_cause(file.plain_message(error)) == place_and_cause(expected_error)
        assert file.lua.count("\n") == program.source.count("\n")
        failures += bool(error)
    assert 30 < failures < 270


def accepted(source):
    """Whether the rewriter takes the text. If not, its error must point into it."""
    try:
        return rewritten(source)
    except LuaSyntaxError as error:
        lines = re.split(r"\r\n?|\n", source)
        assert 1 <= error.column <= len(lines[error.line - 1]) + 1
        return None


WORDS = r"""
    and break do else elseif end for function goto if in local nil not repeat return then until
    while a b é self math random _ENV _G require 1 0x 0b1 1e
    ( ) { } [ ] [[ ]] = += ..= == . .. ... : :: , ; - -- # ' " \ 's'
"""
PIECES = [*WORDS.split(), "\n", "\r"]


def test_damaged_programs_are_judged_as_luajit_judges_them():
    loads = [lua_function(vm, LOADS) for vm in ("luajit", "lua")]
    dice = random.Random(0)
    verdicts = set()
    for seed in range(1200):
        words = re.findall(r"\w+|\s+|.", Program(seed % 100).plain)
        for _ in range(dice.randint(1, 2)):
            at = dice.randrange(len(words))
            words[at] = dice.choice(
                ["", dice.choice(PIECES), f"{words[at]} {dice.choice(PIECES)} "]
            )
        source = "".join(words)
        file = accepted(source)
        verdicts.add(file is None)
        if file:
            assert all(load(file.lua) for load in loads), source
        else:
            assert not loads[0](source), source
    assert verdicts == {True, False}


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=12).map("".join))
def test_any_text_is_rewritten_or_refused(source):
    if file := accepted(source):
        assert all(lua_function(vm, LOADS)(file.lua) for vm in ("luajit", "lua"))


@pytest.mark.parametrize(
    "piece",
    ["\\z ", "\\z\n", "[=", "=", "]", "--[[", "--\n", "::a::", "a.", "a:é()", "9", "e+", "goto a "],
)
@pytest.mark.parametrize("start", ["", "x = '", "x = [==[", "x = 1"])
def test_long_repeats_do_not_hang(start, piece):
    assert accepted(start + piece * 20_000 + "\n@") is None
