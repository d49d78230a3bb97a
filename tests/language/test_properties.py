"""Whole generated programs do what their Python twins do, and no text or name becomes code."""

import textwrap
from typing import NamedTuple

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from kit import texts

quick = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


class Twins(NamedTuple):
    """The same meaning in both languages."""

    behavior: str
    python: str


def form(behavior, python, *parts):
    def fill(*chosen):
        return Twins(
            behavior.format(*(part.behavior for part in chosen)),
            python.format(*(part.python for part in chosen)),
        )

    return st.builds(fill, *parts)


def alike(template, *parts):
    return form(template, template, *parts)


def words(*choices):
    return st.sampled_from([Twins(word, word) for word in choices])


def block(statements):
    python = textwrap.indent("\n".join(each.python for each in statements), " ")
    return Twins("\n".join(each.behavior for each in statements), python)


# `kept` is a var, and `x` and `y` are locals. Remainders keep every number small and exact.
variables = words("kept", "x", "y")
numbers = st.recursive(
    variables | words("0", "1", "2", "7", "-3", "items[0]", "items[-1]", "tick"),
    lambda inner: st.one_of(
        alike("({} {} {})", inner, words("+", "-", "and", "or"), inner),
        alike("({} * {} % {})", inner, inner, words("11", "-5")),
        alike("{}({}, {})", words("min", "max"), inner, inner),
        alike("bump({})", inner),
        form("items.length", "len(items)"),
    ),
    max_leaves=4,
)
conditions = st.one_of(
    numbers,
    alike("not {}", numbers),
    alike("{} {} {}", numbers, words("<", "<=", "==", "!=", ">"), numbers),
    alike("{} {} items", numbers, words("in", "not in")),
)
simple = st.one_of(
    alike("{} = {} % 97", variables, numbers),
    alike("{} {} {} % 5", variables, words("+=", "-="), numbers),
    form("log {}", "log({})", numbers),
    form("items.push({} % 9)\nitems.remove_at(0)", "items.append({} % 9)\ndel items[0]", numbers),
    form("wait 1 ticks", "tick += 1"),
    form("wait until tick % 2 == 0", "tick += tick % 2"),
)


def compound(inner):
    body = st.lists(inner, min_size=1, max_size=3).map(block)
    leave = form("if {} then {} end", "if {}: {}", conditions, words("break", "continue"))
    turn = st.lists(inner | leave, min_size=1, max_size=3).map(block)
    return st.one_of(
        form("if {}\n{}\nend", "if {}:\n{}", conditions, body),
        form(
            "if {}\n{}\nelif {}\n{}\nelse\n{}\nend",
            "if {}:\n{}\nelif {}:\n{}\nelse:\n{}",
            *(conditions, body, conditions, body, body),
        ),
        form("repeat {} % 3 times\n{}\nend", "for _ in range({} % 3):\n{}", numbers, turn),
        form("for i in 1..=2\nx += i\n{}\nend", "for i in (1, 2):\n x += i\n{}", turn),
        form("for i in items\ny = i\n{}\nend", "for i in items[:]:\n y = i\n{}", turn),
    )


programs = st.lists(st.recursive(simple, compound, max_leaves=8), min_size=3, max_size=6).map(block)

BEHAVIOR = """
var kept = 3
fn bump(n)
  kept = (kept + 1) % 13
  return n
end
on start
  let x = 1
  let y = 2
  let items = [4, 0]
  {}
  log kept + x + y + items.sum()
end
"""
PYTHON = """
kept, x, y, items, tick = 3, 1, 2, [4, 0], 0
def bump(n):
 global kept
 kept = (kept + 1) % 13
 return n
if True:
{}
log(kept + x + y + sum(items))
"""


@quick
@given(programs)
def test_a_program_logs_what_its_python_twin_logs_in_the_same_ticks(game, program):
    expected = []
    twin = {"log": lambda value: expected.append((twin["tick"], str(value)))}
    exec(PYTHON.format(program.python), twin)
    source = BEHAVIOR.format(program.behavior)
    host = game.run(source, file="s.behavior", ticks=twin["tick"] + 2)
    assert [(line.tick, line.text) for line in host.log] == expected


ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "{": "\\{", "\n": "\\n"})
LUA_PIECES = ['"', "'", "\\", "\n", "]]", "--[[", "{", "}", "%s", "%", "\\0", " end ", "log(1)"]
printable = st.characters(exclude_categories=["Cc", "Cs"])
tricky = st.lists(st.sampled_from(LUA_PIECES) | printable, min_size=1, max_size=8).map("".join)


@quick
@given(tricky)
@example('") log("out") --')
@example('\nlog("out") --[[')
def test_text_stays_text_wherever_it_may_stand(game, text):
    quoted = f'"{text.translate(ESCAPES)}"'
    source = f"""
        intent {quoted}
        param given = {quoted} {quoted}
        const FIXED = {quoted}
        on start
          log given
          log "{{FIXED}}{{{quoted}}}"
          log {{{quoted}: 1}}.keys()[0]
          emit {quoted} with {quoted}
        end
        on event {quoted}
          log data
        end
        on collide {quoted} end
        test {quoted}
          expect true {quoted}
        end"""
    assert texts(game.run(source, file="s.behavior", ticks=2)) == [text, text * 2, text, text]


LUA_NAMES = "_G _ENV __index goto math string type pairs error instance frame rt v1 node"
letters = st.text(st.characters(categories=["Ll", "Lu"]), min_size=1, max_size=4)
names = st.sampled_from(LUA_NAMES.split()) | letters.map("n_{}".format)


@quick
@given(names)
def test_a_name_means_only_what_the_behavior_declares(game, name):
    source = f"""
        behavior Holder
          var {name} = 1
          fn twice({name})
            return {name} * 2
          end
          on start
            log twice({name})
            for {name} in [{{{name}: 3}}]
              wait 1 ticks
              log {name}.{name}
            end
          end
        end
        behavior Caller
          fn {name}()
            return 4
          end
          state Only
            on enter
              wait 2 ticks
              log {name}()
            end
          end
        end"""
    assert texts(game.run(source, file="s.behavior", ticks=3)) == ["2", "3", "4"]
