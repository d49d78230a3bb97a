"""Finds the first fault in a JSON text, and says it in plain words."""

import json
import math
import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NoReturn

from jostle.files.text import error_at

# The closing quote is optional, so that an unclosed string is scanned only once.
STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
COMMENT = r"//[^\n]*+|/\*[\s\S]*?\*/"

_TOKEN = re.compile(rf"(?:[ \t\r\n]++|{COMMENT})*+({STRING}|[\w.+-]+|/\*|[\s\S]|\Z)")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_CLOSERS = {"{": "}", "[": "]"}
_HABITS = {
    "'": 'text goes in double quotes (")',
    **dict.fromkeys("“”‘’", 'text goes in straight double quotes ("), not curly ones'),
    **dict.fromkeys(("#", "--"), "a comment starts with //"),
    "(": "a list goes in square brackets",
    "/*": "this comment is never closed with */",
    "True": "write true",
    "False": "write false",
    **dict.fromkeys(("None", "nil"), "write null"),
    **dict.fromkeys(("NaN", "Infinity", "-Infinity", "nan", "inf"), "numbers must be finite"),
}


class _Next(Enum):
    VALUE = auto()
    ENTRY = auto()  # a list's item or an object's key, or the closing bracket
    COLON = auto()
    COMMA = auto()  # or the closing bracket, or the end of the text


@dataclass
class _Bracket:
    symbol: str
    offset: int
    keys: set[str] = field(default_factory=set)


def is_in_range(number: str) -> bool:
    """Whether a JSON number fits a double."""
    return math.isfinite(float(number))


def check_json(text: str, name: str, max_depth: int) -> None:
    """Raise a `FileError` at the first fault, if there is one."""
    _Checker(text, name, max_depth).run()


class _Checker:
    def __init__(self, text: str, name: str, max_depth: int) -> None:
        self.text, self.name, self.max_depth = text, name, max_depth
        self.brackets: list[_Bracket] = []
        self.token, self.offset = "", 0

    def run(self) -> None:
        expected = _Next.VALUE
        for match in _TOKEN.finditer(self.text):
            self.token, self.offset = match[1], match.start(1)
            if not self.token:
                break
            expected = self.take(expected)
        if self.brackets:
            bracket = self.brackets[-1]
            self.offset = bracket.offset
            self.fail(f"this '{bracket.symbol}' is never closed with '{_CLOSERS[bracket.symbol]}'")
        if expected is _Next.VALUE:
            self.fail("the file is empty")

    def take(self, expected: _Next) -> _Next:
        if expected is _Next.VALUE:
            return self.value()
        if expected is _Next.COLON:
            return _Next.VALUE if self.token == ":" else self.unexpected("':' after the key")
        if not self.brackets:
            self.unexpected("the end of the file")
        closer = _CLOSERS[self.brackets[-1].symbol]
        if self.token == closer:
            self.brackets.pop()
            return _Next.COMMA
        if expected is _Next.COMMA:
            return _Next.ENTRY if self.token == "," else self.unexpected(f"a comma or '{closer}'")
        return self.key() if closer == "}" else self.value()

    def key(self) -> _Next:
        if self.token[0] != '"':
            self.unexpected("a key in double quotes")
        key, keys = self.string(), self.brackets[-1].keys
        if key in keys:
            self.fail(f"the key {self.token[:60]} appears twice in this object")
        keys.add(key)
        return _Next.COLON

    def value(self) -> _Next:
        token = self.token
        if token in _CLOSERS:
            if len(self.brackets) == self.max_depth:
                self.fail(f"the nesting is deeper than the limit of {self.max_depth}")
            self.brackets.append(_Bracket(token, self.offset))
            return _Next.ENTRY
        if token[0] == '"':
            self.string()
        elif _NUMBER.fullmatch(token):
            if not is_in_range(token):
                self.fail("this number is too large; numbers must be finite")
        elif token not in ("true", "false", "null"):
            if re.match(r"[+-]?\.?[0-9]", token):
                self.unexpected("a number such as 5, -0.5 or 1e3")
            is_bare_text = token.isidentifier() and token not in _HABITS
            self.unexpected("text in double quotes" if is_bare_text else "a value")
        return _Next.COMMA

    def string(self) -> str:
        try:
            value: str = json.loads(self.token)
            value.encode()
        except UnicodeEncodeError:
            self.fail("this text holds half of a \\u surrogate pair, which is no character")
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated"):
                self.fail("this text has no closing quote on its line")
            self.offset += error.pos
            if "escape" in error.msg:
                self.fail("a single backslash starts an escape; in a path, write / or \\\\")
            self.fail("text cannot hold a raw tab or control character; write \\t for a tab")
        return value

    def unexpected(self, wanted: str) -> NoReturn:
        shown = self.token[:40] if self.token[0] == '"' else repr(self.token[:40])
        habit = f"; {_HABITS[self.token]}" if self.token in _HABITS else ""
        self.fail(f"expected {wanted}, but found {shown}{habit}")

    def fail(self, message: str) -> NoReturn:
        raise error_at(self.text, self.offset, self.name, message) from None
