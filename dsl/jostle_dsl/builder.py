"""Makes the tree. Lark calls the function named after a rule with all that the rule matched.

Nothing here changes its parts, because the parser may go back and use them again.
"""

from dataclasses import replace
from itertools import groupby
from typing import Any, TypeAlias

from jostle_dsl import tree
from jostle_dsl.lexer import number_value
from jostle_dsl.tokens import Token

Parts: TypeAlias = list[Any]
Linked: TypeAlias = "tuple[Linked, Any] | None"  # the earlier items, and the last one


def _span(parts: Parts) -> tree.Span:
    first: tree.Span = parts[0].span
    return first.to(next(part for part in reversed(parts) if part is not None).span)


def _unlink(linked: Linked) -> Parts:
    items = []
    while linked:
        linked, item = linked
        items.append(item)
    return items[::-1]


def start(parts: Parts) -> Parts:
    return _unlink(parts[0])


def no_lines(parts: Parts) -> Linked:
    return None


def one_more_line(parts: Parts) -> Linked:
    return parts[0], parts[1]


def contents(parts: Parts) -> Parts:
    if not parts:
        return []
    _, lines, last = parts
    return _unlink((lines, last) if last else lines)


def second(parts: Parts) -> Any:
    return parts[1]


def separated(parts: Parts) -> Parts:
    return parts[::2]


# Declarations


def behavior(parts: Parts) -> tree.Behavior:
    return tree.Behavior(_span(parts), word(parts[1:]), parts[2])


def intent(parts: Parts) -> tree.Intent:
    return tree.Intent(_span(parts), parts[1])


def param(parts: Parts) -> tree.Param:
    return tree.Param(_span(parts), parts[1], parts[2], parts[4], parts[5], parts[6])


def var(parts: Parts) -> tree.Var:
    return tree.Var(_span(parts), parts[1], parts[2], parts[4])


def const(parts: Parts) -> tree.Const:
    return tree.Const(_span(parts), parts[1], parts[2], parts[4])


def use(parts: Parts) -> tree.Use:
    return tree.Use(_span(parts), parts[1], parts[2])


def function(parts: Parts) -> tree.Function:
    return tree.Function(_span(parts), parts[1], parts[3] or [], parts[5], parts[6])


def parameter(parts: Parts) -> tree.Parameter:
    return tree.Parameter(_span(parts), *parts)


def type_name(parts: Parts) -> tree.Annotation:
    return tree.Annotation(_span(parts), parts[0].text, optional=any(parts[1:]))


def handler(parts: Parts) -> tree.Handler:
    return tree.Handler(_span(parts), word(parts[1:]), parts[2], parts[3], parts[4])


def state(parts: Parts) -> tree.State:
    return tree.State(_span(parts), word(parts[1:]), parts[2])


def test(parts: Parts) -> tree.Test:
    return tree.Test(_span(parts), parts[1], parts[2], parts[3])


# Statements


def let(parts: Parts) -> tree.Let:
    return tree.Let(_span(parts), parts[1], parts[2], parts[4])


def assign(parts: Parts) -> tree.Assign:
    return tree.Assign(_span(parts), parts[0], parts[1].kind, parts[2])


def evaluate(parts: Parts) -> tree.Evaluate:
    return tree.Evaluate(parts[0].span, parts[0])


def conditional(parts: Parts) -> tree.If:
    branches = _unlink(parts[0])
    else_span, body = parts[1] or (None, None)
    return tree.If(branches[0].span.to(parts[2].span), branches, body, else_span)


def first_branch(parts: Parts) -> Linked:
    return next_branch([None, *parts])


def next_branch(parts: Parts) -> Linked:
    earlier, keyword, (condition, *then, body) = parts
    span = _span([keyword, condition, *then, *body[-1:]])
    return earlier, tree.Branch(span, condition, body)


def branch(parts: Parts) -> Parts:
    return parts


def otherwise(parts: Parts) -> tuple[tree.Span, Parts]:
    return parts[0].span, parts[1]


def while_loop(parts: Parts) -> tree.While:
    return tree.While(_span(parts), parts[1], parts[2])


def repeat(parts: Parts) -> tree.Repeat:
    return tree.Repeat(_span(parts), parts[1], parts[3])


def for_range(parts: Parts) -> tree.ForRange:
    stepped = replace(parts[3], span=_span(parts[3:5]), step=parts[4])
    return tree.ForRange(_span(parts), parts[1], stepped, parts[5])


def for_each(parts: Parts) -> tree.ForEach:
    return tree.ForEach(_span(parts), parts[1:-4:2], parts[-3], parts[-2])


def number_range(parts: Parts) -> tree.Range:
    return tree.Range(_span(parts), parts[0], parts[2], parts[1].kind == "..=", None)


def break_loop(parts: Parts) -> tree.Break:
    return tree.Break(parts[0].span)


def continue_loop(parts: Parts) -> tree.Continue:
    return tree.Continue(parts[0].span)


def return_value(parts: Parts) -> tree.Return:
    return tree.Return(_span(parts), parts[1])


def stop(parts: Parts) -> tree.Stop:
    return tree.Stop(parts[0].span)


def duration(parts: Parts) -> tree.Duration:
    unit = parts[1].text if parts[1] else ""
    return tree.Duration(_span(parts), parts[0], "ticks" if "tick" in unit else "seconds", unit)


def wait(parts: Parts) -> tree.Wait:
    return tree.Wait(_span(parts), parts[1])


def wait_until(parts: Parts) -> tree.WaitUntil:
    return tree.WaitUntil(_span(parts), parts[2])


def after(parts: Parts) -> tree.After:
    return tree.After(_span(parts), parts[1], parts[2])


def every(parts: Parts) -> tree.Every:
    return tree.Every(_span(parts), parts[1], parts[2])


def go_to(parts: Parts) -> tree.GoTo:
    return tree.GoTo(_span(parts), word(parts[2:]))


def move_by(parts: Parts) -> tree.MoveBy:
    return tree.MoveBy(_span(parts), *parts[1::2])


def move_toward(parts: Parts) -> tree.MoveToward:
    return tree.MoveToward(_span(parts), *parts[1::2])


def rotate(parts: Parts) -> tree.Rotate:
    return tree.Rotate(_span(parts), *parts[1::2])


def look(parts: Parts) -> tree.Look:
    return tree.Look(_span(parts), *parts[1::2])


def emit(parts: Parts) -> tree.Emit:
    return tree.Emit(_span(parts), *parts[1:])


def destroy(parts: Parts) -> tree.Destroy:
    return tree.Destroy(_span(parts), parts[1])


def log(parts: Parts) -> tree.Log:
    return tree.Log(_span(parts), parts[1])


def key_input(parts: Parts) -> tree.KeyInput:
    return tree.KeyInput(_span(parts), parts[0].text, parts[1])


def expect(parts: Parts) -> tree.Expect:
    return tree.Expect(_span(parts), *parts[1:])


def expect_near(parts: Parts) -> tree.ExpectNear:
    return tree.ExpectNear(_span(parts), parts[1], *parts[3:])


# Expressions


def binary(parts: Parts) -> tree.Binary:
    left, operator, right = parts
    return tree.Binary(left.span.to(right.span), left, operator.kind, right, operator.span)


def not_in(parts: Parts) -> tree.Binary:
    return tree.Binary(_span(parts), parts[0], "not in", parts[3], _span(parts[1:3]))


def unary(parts: Parts) -> tree.Unary:
    return tree.Unary(_span(parts), parts[0].kind, parts[1])


def field(parts: Parts) -> tree.Field:
    return tree.Field(_span(parts), parts[0], word(parts[2:]))


def index(parts: Parts) -> tree.Index:
    return tree.Index(_span(parts), parts[0], parts[2])


def call(parts: Parts) -> tree.Call:
    return tree.Call(_span(parts), parts[0], parts[2] or [])


def group(parts: Parts) -> tree.Group:
    return tree.Group(_span(parts), parts[1])


def vector(parts: Parts) -> tree.Vector:
    return tree.Vector(_span(parts), [parts[1], *parts[3]])


def list_of(parts: Parts) -> tree.ListOf:
    return tree.ListOf(_span(parts), parts[1] or [])


def map_of(parts: Parts) -> tree.MapOf:
    return tree.MapOf(_span(parts), parts[1] or [])


def entry(parts: Parts) -> tree.Entry:
    return tree.Entry(_span(parts), parts[0], parts[2])


def text(parts: Parts) -> tree.Text:
    pieces: list[str | tree.Expression] = []
    for literal, run in groupby(parts[1:-1], key=lambda part: isinstance(part, Token)):
        items = list(run)
        pieces += ["".join(token.text for token in items)] if literal else items
    return tree.Text(_span(parts), pieces, parts[-1].text)


def name(parts: Parts) -> tree.Name:
    return tree.Name(parts[0].span, parts[0].text)


def word(parts: Parts) -> tree.Word:
    return tree.Word(parts[0].span, parts[0].text)


def number(parts: Parts) -> tree.Number:
    return tree.Number(parts[0].span, number_value(parts[0].text), parts[0].text)


def boolean(parts: Parts) -> tree.Boolean:
    return tree.Boolean(parts[0].span, parts[0].kind == "true")


def nothing(parts: Parts) -> tree.Nothing:
    return tree.Nothing(parts[0].span)


def color(parts: Parts) -> tree.Color:
    digits = parts[0].text[1:]
    if len(digits) <= 4:
        digits = "".join(digit * 2 for digit in digits)
    red, green, blue, alpha = (byte / 255 for byte in bytes.fromhex(digits.ljust(8, "f")))
    return tree.Color(parts[0].span, (red, green, blue, alpha), parts[0].text)
