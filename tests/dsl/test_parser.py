"""The grammar and the tree that it makes."""

import os
import subprocess
import sys
from importlib.resources import files

import lark
import pytest

from dsl.sample_host import check, nodes, on_start
from jostle_dsl import tree


def statement(line):
    return check(on_start(line)).tree.members[0].body[0]


def bracketed(node):
    if isinstance(node, tree.Binary):
        return f"({bracketed(node.left)} {node.operator} {bracketed(node.right)})"
    if isinstance(node, tree.Unary):
        return f"({node.operator} {bracketed(node.operand)})"
    return node.text


def test_the_grammar_has_no_conflicts():
    class NoLexer(lark.lexer.Lexer):
        def __init__(self, configuration):
            pass

        def lex(self, text):
            return iter(())

    grammar = files("jostle_dsl").joinpath("grammar.lark").read_text()
    assert lark.Lark(grammar, parser="lalr", lexer=NoLexer, strict=True).parse("").data == "start"


@pytest.mark.parametrize(
    ("source", "grouping"),
    [
        ("a - b - c * -d", "((a - b) - (c * (- d)))"),
        ("not a == b and c or d", "(((not (a == b)) and c) or d)"),
        ("a + b not in c", "((a + b) not in c)"),
    ],
)
def test_precedence(source, grouping):
    assert bracketed(statement(f"log {source}").value) == grouping


def test_a_space_tells_a_statement_from_a_call():
    assert isinstance(statement("log(3, 4)").value, tree.Call)
    assert isinstance(statement("log (3, 4).length").value.owner, tree.Vector)


def test_text_decodes_escapes_nests_quotes_and_keeps_its_spelling():
    spelling = r'"a\n\{\u{e9} {f("x{1}")} -- }"'
    text = statement(f"log {spelling}").value
    assert (text.parts[0], text.parts[2], text.spelling) == ("a\n{é ", " -- }", spelling)
    assert text.parts[1].arguments[0].spelling == '"x{1}"'


def test_literals_keep_their_spelling():
    items = statement("log [1_000, 2.50, .5, 1e3, 0xff, #F80]").value.items
    assert [item.spelling for item in items] == ["1_000", "2.50", ".5", "1e3", "0xff", "#F80"]
    assert [item.value for item in items[:5]] == [1000, 2.5, 0.5, 1000, 255]
    assert items[5].rgba == (1, 0x88 / 255, 0, 1)


def test_comments_and_nodes_know_their_places():
    analysis = check("-- top\non start -- why\n  log [1,\n    22]\nend")
    assert [(each.text, each.span[:2]) for each in analysis.tree.comments] == [
        ("-- top", (1, 1)),
        ("-- why", (2, 10)),
    ]
    assert nodes(analysis, tree.Log)[0].span == (3, 3, 4, 8)
    assert nodes(analysis, tree.Handler)[0].span == (2, 1, 5, 4)


@pytest.mark.parametrize(
    ("line", "unit"),
    [("wait 1", "seconds"), ("wait tick ticks", "ticks"), ("wait 1 tick", "ticks")],
)
def test_a_duration_has_a_unit(line, unit):
    assert statement(line).duration.unit == unit


def parses_with_cache_in(folder, temporary=None):
    program = (
        "from jostle_dsl.parser import parse; from jostle_dsl.environment import Limits;"
        "print(len(parse('var a = 1', 'a', Limits()).tree.members))"
    )
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "TMPDIR": str(temporary or folder)}
    return subprocess.check_output([sys.executable, "-c", program], env=environment).strip() == b"1"


def test_a_damaged_table_cache_is_rebuilt(tmp_path):
    assert parses_with_cache_in(tmp_path)
    [cached] = (tmp_path / "jostle").iterdir()
    cached.write_bytes(cached.read_bytes()[:500])
    assert parses_with_cache_in(tmp_path)
    assert cached.stat().st_size > 500


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_cache_folder_that_others_can_write_is_not_used(tmp_path):
    (tmp_path / "jostle").mkdir()
    (tmp_path / "jostle").chmod(0o777)
    assert parses_with_cache_in(tmp_path)
    assert list((tmp_path / "jostle").iterdir()) == []


def test_without_a_cache_folder_the_tables_are_kept_among_temporary_files(tmp_path):
    (tmp_path / "home").touch()
    assert parses_with_cache_in(tmp_path / "home", tmp_path)
    assert len(list(tmp_path.glob("jostle*/grammar-*"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_link_among_temporary_files_is_not_followed(tmp_path):
    (tmp_path / "home").touch()
    (tmp_path / "elsewhere").mkdir(mode=0o700)
    (tmp_path / f"jostle-{os.getuid()}").symlink_to(tmp_path / "elsewhere")
    assert parses_with_cache_in(tmp_path / "home", tmp_path)
    assert list((tmp_path / "elsewhere").iterdir()) == []
