"""What formatting keeps, whatever the program and its layout."""

from dataclasses import fields

from hypothesis import given, settings

from dsl.programs import Program, programs, seeds
from jostle_dsl import tree
from jostle_dsl.environment import Limits
from jostle_dsl.formatting import format_source
from jostle_dsl.parser import parse


def parsed(source):
    result = parse(source, "s.behavior", Limits())
    assert result.diagnostics == []
    return result.tree


def plain(value):
    """A tree without its places, made apart from the formatter's own comparison."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, tree.Node):
        names = [field.name for field in fields(value) if not field.name.endswith("span")]
        return type(value), [plain(getattr(value, name)) for name in names]
    return value


def squeezed_rows(source):
    return ["".join(row.split()) for row in source.split("\n") if row.strip()]


@given(programs)
@settings(max_examples=200)
def test_formatting_keeps_the_tree_and_the_comments_and_settles(program):
    formatted = format_source(program.source)
    after = parsed(formatted)
    assert plain(after.members) == plain(parsed(program.source).members)
    assert [each.text for each in after.comments] == [each.rstrip() for each in program.comments]
    assert squeezed_rows(formatted) == squeezed_rows(program.source)
    assert format_source(formatted) == formatted


@given(seeds, seeds, seeds)
def test_the_authors_spacing_leaves_no_trace(seed, one, another):
    first, second = (Program(seed, layout, breaks=False).source for layout in (one, another))
    assert format_source(first) == format_source(second)


def test_the_programs_reach_every_kind_of_statement_declaration_and_expression():
    roots = (parsed(Program(seed, seed).source) for seed in range(200))
    seen = {type(node).__name__ for root in roots for node in tree.walk(root)}
    bases = (tree.Statement, tree.Declaration, tree.Expression)
    assert {kind.__name__ for base in bases for kind in base.__subclasses__()} <= seen
