"""The tables that the emitter relies on."""

import math

import pytest

from dsl.sample_host import check, nodes, on_start
from jostle_dsl import tree
from jostle_dsl.analysis import Rgba, Vec

DECLARATIONS = "var v = 1\nparam p = 1\nconst C = 1\nfn f(n: number) -> number\n  return n\nend\n"


def guarantee(*lines):
    """Of the value in the first `log`."""
    analysis = check(DECLARATIONS + on_start(*lines))
    assert analysis.ok
    return analysis.guaranteed(nodes(analysis, tree.Log)[0].value)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("C * dt + 1", "number"),
        ("v", None),
        ("p", None),
        ("f(1)", None),
        ("v + 1", None),  # v may be text by now
        ("v * 2", None),  # or a vector
        ("-v", None),
        ("v - 1", "number"),
        ("v * (1, 2)", "vec"),
        ('v + "a"', "string"),
        ("v < 1", "bool"),
        ("1 or 2", "number"),
        ("true and 2", None),
        ("self.position.x", "number"),
        ("self.body", None),
        ("self.body.mass", "number"),
        ("self.hp", None),
        ('find("a")', None),
        ("velocity(self)", "vec"),
        ("award(1)", None),
        ("lerp(1, v, 0.5)", None),
        ("[1][0]", None),
    ],
)
def test_what_an_expression_guarantees(expression, expected):
    assert guarantee(f"log {expression}") == expected


def test_a_local_is_guaranteed_only_if_all_that_it_holds_is():
    assert guarantee("let a = 0", "log a", "a += dt") == "number"
    assert guarantee("let a = 0", "log a", "a += v") is None
    assert guarantee("let a = 0", "log a", "a = none") is None
    assert guarantee("let a: number = v", "log a") is None
    assert guarantee("for i in 0..v", "log i", "end") == "number"
    assert guarantee("for i in 0..3", "log i", 'i = "a"', "end") is None


def test_a_type_travels_back_along_any_chain_of_locals():
    lets = [f"let a{i} = 0" for i in range(20)]
    copies = [f"a{i} = a{i + 1}" for i in range(19)]
    assert guarantee(*lets, "while true", "log a0", *copies, 'a19 = "x"', "end") is None


def test_an_inner_let_is_another_variable():
    analysis = check(on_start("let a = 1", "if a then let a = a end", "log a"))
    assert [analysis.bindings[name].id for name in nodes(analysis, tree.Name)] == [1, 1, 2, 1, 1]


def test_spellings_are_canonical():
    analysis = check('on Key "LeftShift"\n  impulse(self, self.pos * self.body.gravityScale)\nend')
    [handler] = analysis.top.handlers
    assert (handler.trigger, handler.argument) == ("key", "left_shift")
    assert sorted(analysis.spellings.values()) == ["body", "gravity_scale", "position"]
    assert analysis.bindings[nodes(analysis, tree.Call)[0].callee].signature.name == "apply_impulse"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("-7 % 3", 2),
        ("rad(180) + round(2.5) + rules.MAX", math.pi + 7),
        ("-(1, 2) * LATER", Vec(-3, -6, 0)),
        ("(4, 6) / (2, 3)", Vec(2, 2, 0)),
        ("normalize((0, 2)).y", 1),
        ("#ff0000", Rgba(1, 0, 0, 1)),
        ('"a{LATER}" + 2.5', "a32.5"),
        ("{k: [1, none, 0 or true]}", {"k": [1, None, True]}),
    ],
)
def test_a_params_default_is_worked_out(source, value):
    modules = {"rules.behavior": "const MAX = 4"}
    analysis = check(f'use "rules"\nparam p = {source}\nconst LATER = 3', modules)
    assert (analysis.diagnostics, analysis.top.params[0].default) == ([], value)


def test_a_params_range_includes_both_ends():
    [param] = check('param p = 5 in -5..5 "how far"').top.params
    assert (param.default, param.range, param.doc) == (5, (-5, 5), "how far")


def test_consts_follow_those_that_they_read():
    assert [const.name for const in check("const A = B\nconst B = 1").top.consts] == ["B", "A"]


def test_which_initialisers_are_pure():
    values = ["[p, max(1, pi)]", "v0.length", "self.position", "v2", "random()", "f()", "v0.pop()"]
    source = "param p = 1\nfn f() end\n" + "\n".join(
        f"var v{i} = {v}" for i, v in enumerate(values)
    )
    assert [var.pure for var in check(source).top.vars] == [True] * 2 + [False] * 5


def test_bare_members_are_named_by_the_file():
    assert [each.name for each in check("on start end").behaviors] == ["main"]
    assert [each.name for each in check("behavior A end\nbehavior B end").behaviors] == ["A", "B"]


def test_uses_lists_indirect_modules_too():
    analysis = check('use "a"', {"a.behavior": 'use "lib/b"', "lib/b.lua": ""})
    assert analysis.uses == ["a.behavior", "lib/b.lua"]
