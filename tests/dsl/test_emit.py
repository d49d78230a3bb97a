"""The compiler's result, and the Lua text in it."""

import importlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jostle_dsl.compiler import Color, ParamInfo, compile_behaviors
from jostle_dsl.emit.code import identifier, literal, member, quote
from jostle_dsl.environment import Environment

VMS = [importlib.import_module(f"lupa.{name}").LuaRuntime() for name in ("luajit21", "lua52")]
each_vm = pytest.mark.parametrize("lua", VMS, ids=["luajit", "lua"])


def compiled(source):
    return compile_behaviors(source, "door.behavior", Environment())


def lua_of(body):
    return compiled(f"var n = 1\non tick\n{body}\nend").lua


def test_a_file_with_errors_has_no_lua():
    result = compiled("on tick\n  log nobody\nend")
    assert (result.lua, [each.code for each in result.diagnostics]) == (None, ["unknown-name"])


def test_a_behavior_is_described_without_running_it():
    source = """
        behavior Door
          intent "Opens."
          param speed = 2 in 1..5 "m/s"
          param look = [#ff0000, (1, 2)]
          var open = false
          fn toggle()
            open = not open
          end
          on click
            toggle()
          end
          state Shut
            on event "knock"
              wait 1
            end
          end
        end"""
    [door] = compiled(source).behaviors
    assert (door.name, door.line, door.intent) == ("Door", 2, "Opens.")
    assert door.params[0] == ParamInfo("speed", 2, 1, 5, "m/s", 4)
    assert [type(value) for value in door.params[1].default] == [Color, tuple]
    assert (door.vars, door.fns, door.events) == (("open",), ("toggle",), ("click", "knock"))
    assert set(door.hooks) == {"adopt", "start", "wake", "on_event"}


def test_each_lua_line_knows_its_source_line():
    result = compiled('on tick\n  log [\n    "first",\n\n    "second"]\nend')
    lines = dict(zip(result.lua.splitlines(), result.lines[1:], strict=True))
    found = {word: n for text, n in lines.items() for word in ("first", "second") if word in text}
    assert found == {"first": 3, "second": 5}


def test_known_numbers_use_luas_own_operators():
    assert "ops." not in lua_of("let a = tick * 2\nlog a / 4 - 1 < a")
    assert "ops.divide" in lua_of("log 1 / tick")
    assert "ops.multiply" in lua_of("log n * 2")  # another script may write anything to a var


def test_only_a_handler_that_waits_has_a_frame():
    assert "own" not in lua_of("let a = 1\nlog a")
    assert "own.a" in lua_of("let a = 1\nwait 1\nlog a")


@each_vm
@given(text=st.text())
def test_any_text_stays_text_on_one_line(lua, text):
    assert lua.eval(quote(text)) == text
    assert len(quote(text).splitlines()) == 1


@each_vm
@given(name=st.text(min_size=1) | st.sampled_from(["end", "goto", "nil", "a.b", "1"]))
def test_any_name_is_one_variable_and_one_field(lua, name):
    local = identifier(name, 1)
    source = f"local {local} = {literal({name: 7})} return {member(local, name)}"
    assert lua.execute(source) == 7
