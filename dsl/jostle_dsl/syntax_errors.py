"""Says in plain words why a token does not fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeAlias

from jostle_dsl.blocks import OPENERS
from jostle_dsl.tokens import ASSIGNERS, RESERVED, Token
from jostle_dsl.tree import Span

Explanation: TypeAlias = tuple[Span, str, str]  # place, code, message

DECLARERS = ("behavior", "intent", "param", "var", "const", "fn", "use", "on", "state", "test")
HOLDS_DECLARATIONS = ("file", "behavior", "state")

_FORMS = {
    "behavior": "behavior Name",
    "intent": 'intent "what it is for"',
    "param": 'param name = constant [in low..high] ["doc"]',
    "var": "var name = value",
    "const": "const NAME = constant",
    "fn": "fn name(a, b: number) -> type",
    "use": 'use "lib/file" [as name]',
    "on": 'on trigger ["text"]',
    "state": "state Name",
    "test": 'test "name" [in "scene.json"]',
    "let": "let name = value",
    "repeat": "repeat 3 times",
    "for": "for item in list` or `for i in 0..n",
    "wait": "wait 1.5 seconds`, `wait 3 ticks` or `wait until condition",
    "after": "after 2 seconds",
    "every": "every 0.5 seconds",
    "go": "go to State",
    "move": "move node by offset` or `move node toward point at speed",
    "rotate": "rotate node by degrees",
    "look": "look node at point",
    "emit": 'emit "name" [with data] [to node]',
    "destroy": "destroy node",
    "log": 'log value` or `log "text with {values}"',
    "expect": "expect condition` or `expect a near b [within t]",
}
_STATEMENT_WORDS = [
    *(word for word in _FORMS if word not in DECLARERS),
    *("if", "elif", "else", "while", "return", "press", "hold", "release"),
]
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_OPERATORS = (*_COMPARISONS, "+", "-", "*", "/", "%", "and", "or", "not", "in", ".", "(", "[")
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "TEXT_START": "text in quotes",
    "NEWLINE": "the end of the line",
}


@dataclass(frozen=True, slots=True)
class Mistake:
    tokens: list[Token]
    at: int  # the token that does not fit
    expected: list[str]
    holder: str  # the word that opened the block around the line, or `file`

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    @property
    def before(self) -> str:
        return self.tokens[self.at - 1].kind if self.at else ""


def explain(mistake: Mistake) -> Explanation:
    for rule in _RULES:
        if explanation := rule(mistake):
            return explanation
    found = _KINDS["NEWLINE"] if mistake.token.kind == "NEWLINE" else _shown(mistake.token)
    message = f"expected {_wanted(mistake.expected)}, but found {found}"
    if form := _FORMS.get(mistake.tokens[0].kind):
        message += f"; the form is `{form}`"
    return mistake.token.span, "syntax", message


def _shown(token: Token) -> str:
    return _KINDS["TEXT_START"] if token.kind == "TEXT_START" else f"`{token.text[:40]}`"


def _wanted(expected: list[str]) -> str:
    if "let" in expected:
        return "a statement"
    if "true" in expected:
        return "a value"
    if "+" in expected:  # a value has just ended
        expected = [kind for kind in expected if kind not in {*_OPERATORS, *ASSIGNERS}]
    if "NEWLINE" in expected:
        expected = [kind for kind in expected if kind not in ("end", "else", "elif", "NEWLINE")]
        expected = [kind for kind in expected if kind not in ("second", "tick")] + ["NEWLINE"]
    *others, last = [_KINDS.get(kind, f"`{kind}`") for kind in expected]
    return f"{', '.join(others)} or {last}" if others else last


def _out_of_place(mistake: Mistake) -> Explanation | None:
    first, holder = mistake.tokens[0], mistake.holder
    if mistake.token.kind == "end" and holder == "file" and mistake.at == 0:
        return first.span, "extra-end", "this `end` has no block to close"
    if first.kind in ("elif", "else") and mistake.at == 0:
        cause = "comes after the `else` of its `if`" if holder == "if" else "has no open `if`"
        return first.span, "syntax", f"this `{first.text}` {cause}"
    if first.text in DECLARERS and first.kind != "NAME" and mistake.at == 0:
        if first.text == "var" and holder != "state":
            cure = "write `let` for a local, or move the `var` out to keep its value"
        else:
            cure = "a state holds only `on` handlers" if holder == "state" else "move it out"
        message = f"`{first.text}` cannot stand inside this `{holder}` block; {cure}"
        return first.span, "misplaced-declaration", message
    return None


def _outside_handler(mistake: Mistake) -> Explanation | None:
    first = mistake.tokens[0]
    if mistake.at or mistake.holder not in HOLDS_DECLARATIONS:
        return None
    if first.text == "let":
        return first.span, "misplaced-statement", "`let` is for handlers and fns; write `var` here"
    if first.text not in _STATEMENT_WORDS and (near := _near(first, DECLARERS)):
        return first.span, "syntax", f"expected a declaration; did you mean `{near}`?"
    if mistake.tokens[1].kind == "=":
        return first.span, "misplaced-statement", f"declare it with `var {first.text} = …`"
    wanted = "`on`" if mistake.holder == "state" else "a declaration such as `var`, `fn` or `on`"
    message = f"expected {wanted}; statements go inside a handler, such as `on start … end`"
    return first.span, "misplaced-statement", message


def _reserved_name(mistake: Mistake) -> Explanation | None:
    first, token = mistake.tokens[0], mistake.token
    if mistake.at <= 1 and first.kind in RESERVED and mistake.tokens[1].kind in ASSIGNERS:
        token = first
    elif token.kind not in RESERVED or "NAME" not in mistake.expected or "(" in mistake.expected:
        return None
    message = f"`{token.text}` is a word of the language, so it cannot be a name; choose another"
    return token.span, "reserved-word", message


def _misspelt_statement(mistake: Mistake) -> Explanation | None:
    first = mistake.tokens[0]
    if mistake.at != 1 or first.kind != "NAME" or not mistake.token.kind.isupper():
        return None
    near = "log" if first.text == "print" else _near(first, _STATEMENT_WORDS)
    cure = f"did you mean `{near}`?" if near else f"a call needs brackets: `{first.text}(…)`"
    return first.span, "syntax", f"expected a statement, but found `{first.text}`; {cure}"


def _near(token: Token, words: Sequence[str]) -> str | None:
    return next(iter(get_close_matches(token.text[:40].lower(), words, n=1, cutoff=0.65)), None)


def _foreign(mistake: Mistake) -> Explanation | None:
    kind, first = mistake.token.kind, mistake.tokens[0].kind
    after_value = "+" in mistake.expected
    if kind == "=" and first == "for":
        message = "a counting loop is written `for i in 1..=10`"
    elif kind == "=" and (":" in mistake.expected and "NEWLINE" not in mistake.expected):
        message = "a map is written with colons, as in `{hp: 3}`, and arguments have no defaults"
    elif kind == "=" and after_value and first in ("if", "elif", "while", "expect", "wait"):
        message = "`=` assigns; write `==` to compare"
    elif kind in ("..", "..=") and after_value:
        message = "`..` makes a range only in `for` and `param`; join text with `+`"
    elif kind == ":" and after_value and mistake.tokens[mistake.at + 1].kind == "WORD":
        message = "methods take a dot, not a colon: `other.has_tag(…)`"
    elif kind == "{" and "NEWLINE" in mistake.expected and first in {*OPENERS, "elif"}:
        message = "a block has no braces; it starts on the next line and closes with `end`"
    elif kind in ("?", "if") and after_value and "then" not in mistake.expected:
        message = f"`{kind}` cannot choose between values; write `if … then … else … end`"
    elif mistake.token.text == "is" and after_value:
        message = "there is no `is`; compare with `==` or `!=`"
    else:
        return None
    return mistake.token.span, "foreign-syntax", message


def _near_miss(mistake: Mistake) -> Explanation | None:
    token, first = mistake.token, mistake.tokens[0].kind
    starts_statement = token.text in _STATEMENT_WORDS or token.text in ("stop", "break")
    if token.kind in _COMPARISONS and "and" in mistake.expected:
        message = "comparisons do not chain; write `a < b and b < c`"
    elif token.kind == "}" and mistake.before == "{":
        message = "expected a value between the braces; write `\\{` for a brace in text"
    elif token.kind == "not" and "true" in mistake.expected:
        message = "expected a value; put `not …` in brackets here"
    elif starts_statement and "then" in mistake.expected:
        message = "expected `then` or a new line before the body"
    elif token.kind == "then" and "NEWLINE" in mistake.expected:
        message = "only `if` and `elif` take `then`; start the body on a new line"
    elif starts_statement and "NEWLINE" in mistake.expected and first != "NAME":
        message = f"expected the end of the line; `{token.text}` starts a new line"
    else:
        return None
    return token.span, "syntax", message


_RULES: tuple[Callable[[Mistake], Explanation | None], ...] = (
    _reserved_name,
    _out_of_place,
    _outside_handler,
    _foreign,
    _misspelt_statement,
    _near_miss,
)
