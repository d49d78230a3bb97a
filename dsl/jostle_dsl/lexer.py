"""Turns source into lines of tokens.

Lark's own lexers cannot do this: quotes nest inside `{…}` in text, and a line break counts only
outside brackets.
"""

import math
import re
from collections.abc import Iterator

from jostle_dsl import habits
from jostle_dsl.diagnostics import Report
from jostle_dsl.nesting import too_deep
from jostle_dsl.tokens import BLOCK_WORDS, BRACKETS, GiveUp, Line, Token
from jostle_dsl.tree import Comment, Span

_SYMBOLS = ["..=", "..", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", *"+-*/%<>=.,:?"]
_ANY_SYMBOL = sorted([*_SYMBOLS, *habits.SYMBOLS, *habits.ADVICE], key=len, reverse=True)
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<word>[A-Za-z_][A-Za-z0-9_]*+(?![^\x00-\x7f]))
    | (?P<newline>\n)
    | (?P<comment>--.*)
    | (?P<number>0[xX]\w*|(?:[0-9][0-9_]*(?:\.[0-9][0-9_]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\w*)
    | (?P<opening>[(\[{{])
    | (?P<closing>[)\]}}])
    | (?P<quote>["'`“”„‘’«])
    | (?P<color>\#[0-9A-Za-z]+)
    | (?P<symbol>{"|".join(map(re.escape, _ANY_SYMBOL))})
    | (?P<other>.)
    )""",
    re.VERBOSE,
)
_BLOCK_LINE = re.compile(rf"[^\S\n]*(?:(?:{'|'.join(sorted(BLOCK_WORDS))})\b(?![^\S\n]*:)|\Z)")
_COLOR = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_PLAIN_TEXT = re.compile(r'[^"\\{\n]*')
_FOREIGN_TEXT = re.compile(r"""([^"'`“”‘’»\n]*)["'`“”‘’»]?""")
_CODE_POINT = re.compile(r"\\u(?:\{([0-9a-fA-F]{1,6})\}|([0-9a-fA-F]{4}))")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", **{mark: mark for mark in "\"'\\{}"}}
_TAB_WIDTH = 4
_LINKS = (".", "(", "[")
_PREFIXES = ("-", "not")


def number_value(spelling: str) -> float:
    return float(int(spelling, 16)) if spelling[:2] in ("0x", "0X") else float(spelling)


class Lexer:
    def __init__(self, source: str, report: Report, nesting: int) -> None:
        self.comments: list[Comment] = []
        self._source = source + "\n"
        self._report = report
        self._nesting = nesting
        self._position = 0
        self._row = 1
        self._row_start = 0
        self._line = Line()
        self._open: list[Token] = []  # brackets, and the quotes of texts being read
        self._chains: dict[int, int] = {}  # the links so far, for each count of open brackets

    def lines(self) -> Iterator[Line]:
        while match := _TOKEN.match(self._source, self._position):
            group = match.lastgroup or ""
            start, self._position = match.span(group)
            if group != "newline":
                _READERS[group](self, match[group], start)
            elif line := self._end_row(start):
                yield line

    def _span(self, start: int) -> Span:
        offset = 1 - self._row_start
        return Span(self._row, start + offset, self._row, self._position + offset)

    def _add(self, kind: str, text: str, start: int) -> Token:
        token = Token(kind, text, self._span(start))
        if not self._line.tokens:
            self._line.indent = len(self._source[self._row_start : start].expandtabs(_TAB_WIDTH))
        self._count_link(token)
        self._line.tokens.append(token)
        return token

    def _count_link(self, token: Token) -> None:
        """Refuse `- - - …` or `a.b.c…` far past the limit, without reading the rest of its line."""
        level, tokens = len(self._open), self._line.tokens
        if token.kind == "NAME":
            return
        follows_prefix = token.text in _PREFIXES and tokens and tokens[-1].text in _PREFIXES
        if token.kind in _LINKS or (follows_prefix and token.kind != "TEXT_PART"):
            self._chains[level] = self._chains.get(level, 0) + 1
            self._refuse_if_deep(self._chains[level], token)
        else:
            self._chains[level] = 0

    def _fail(self, span: Span, code: str, message: str) -> None:
        if not self._line.broken:
            self._report.add(span, code, message)
        self._line.broken = True

    def _skip_row(self) -> None:
        self._position = self._source.index("\n", self._position)

    def _end_row(self, start: int) -> Line | None:
        finished = None
        if self._open:
            self._abandon_unclosed()
        if not self._open and (self._line.tokens or self._line.broken):
            self._add("NEWLINE", "", start)
            finished, self._line = self._line, Line()
        self._row += 1
        self._row_start = self._position
        return finished

    def _abandon_unclosed(self) -> None:
        """Brackets go on to the next row, unless it can only be the start of a new line."""
        quotes = [token for token in self._open if token.kind == "TEXT_START"]
        if quotes:
            message = "this text has no closing quote on its line"
            if len(self._open) > 1 and self._open[-1] is not self._open[0]:
                message += "; if a `{` in it is meant as a brace, write `\\{`"
            self._fail(quotes[0].span, "unclosed-text", message)
        elif _BLOCK_LINE.match(self._source, self._position):
            bracket = self._open[-1]
            message = f"this `{bracket.text}` is never closed; expected `{BRACKETS[bracket.text]}`"
            self._fail(bracket.span, "unclosed-bracket", message)
        else:
            return
        self._open.clear()

    def _word(self, text: str, start: int) -> None:
        tokens = self._line.tokens
        self._add("NAME" if tokens and tokens[-1].kind == "." else "WORD", text, start)

    def _comment(self, text: str, start: int) -> None:
        self.comments.append(Comment(self._span(start), text))

    def _number(self, text: str, start: int) -> None:
        span = self._add("NUMBER", text, start).span
        try:
            finite = math.isfinite(number_value(text))
        except OverflowError:
            finite = False
        except ValueError:
            advice = "a name cannot start with a digit, and a unit needs a space before it"
            self._fail(span, "bad-number", f"`{text[:40]}` is not a number; {advice}")
            return
        if not finite:
            self._fail(span, "bad-number", "this number is too large")

    def _color(self, text: str, start: int) -> None:
        span = self._add("COLOR", text, start).span
        if len(self._line.tokens) == 1:
            self._line.tokens.clear()
            self._symbol("#", start)
        elif not _COLOR.fullmatch(text):
            message = f"`{text[:40]}` is not a colour, which has hexadecimal digits as in `#ff8800`"
            self._fail(span, "bad-color", f"{message}; for a length, write `.length`")

    def _opening(self, text: str, start: int) -> None:
        self._enter(self._add(text, text, start))

    def _enter(self, token: Token) -> None:
        self._open.append(token)
        self._refuse_if_deep(len(self._open), token)

    def _refuse_if_deep(self, depth: int, token: Token) -> None:
        if depth > 2 * self._nesting + 1:  # a level of text has a quote and a brace
            self._report.add(token.span, "too-deep", too_deep(self._nesting))
            raise GiveUp

    def _closing(self, text: str, start: int) -> None:
        span = self._add(text, text, start).span
        if not self._open:
            self._fail(span, "syntax", f"this `{text}` has no opening bracket")
            return
        opening = self._open.pop()
        if (wanted := BRACKETS[opening.text]) != text:
            message = f"this `{opening.text}` is never closed; expected `{wanted}`, not `{text}`"
            self._fail(opening.span, "unclosed-bracket", message)
        if self._open and self._open[-1].kind == "TEXT_START":
            self._text()

    def _symbol(self, text: str, start: int) -> None:
        if ours := habits.SYMBOLS.get(text):
            span = self._add(ours, ours, start).span
            self._report.add(span, "foreign-syntax", habits.respell(text, ours))
        elif text in ("#", "//"):
            self._report.add(self._span(start), "foreign-syntax", habits.ADVICE[text])
            self._skip_row()
        elif text in habits.ADVICE:
            self._fail(self._span(start), "foreign-syntax", habits.ADVICE[text])
        else:
            self._add(text, text, start)

    def _other(self, character: str, start: int) -> None:
        """A name that is not all ASCII, or a character that has no meaning."""
        if character.isidentifier():
            while f"_{self._source[self._position]}".isidentifier():
                self._position += 1
            self._word(self._source[start : self._position], start)
        elif not self._line.broken:
            shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
            message = f"the character {shown} has no meaning outside text and comments"
            self._fail(self._span(start), "bad-character", message)

    def _quote(self, quote: str, start: int) -> None:
        token = self._add("TEXT_START", quote, start)
        if quote == '"':
            self._enter(token)
            self._text()
            return
        kind = {"'": "single quotes", "`": "backticks"}.get(quote, "curly quotes")
        message = f'text is written in straight double quotes, "like this", not in {kind}'
        self._report.add(token.span, "foreign-syntax", message)
        if match := _FOREIGN_TEXT.match(self._source, self._position):
            self._position = match.end()
            self._add("TEXT_PART", match[1], start)
            self._add("TEXT_END", self._source[start : self._position], start)

    def _text(self) -> None:
        """Read on in the innermost text, up to its closing quote or its next `{`."""
        while match := _PLAIN_TEXT.match(self._source, self._position):
            start, stop = match.span()
            self._position = stop
            if stop > start:
                self._add("TEXT_PART", match[0], start)
            mark = self._source[stop]
            if mark == "\n":
                return
            self._position += 1
            if mark == "\\":
                self._add("TEXT_PART", self._escape(stop), stop)
                continue
            if mark == "{":
                self._opening(mark, stop)
            else:
                first = self._row_start + self._open.pop().span.column - 1
                self._add("TEXT_END", self._source[first : self._position], stop)
            return

    def _escape(self, start: int) -> str:
        mark = self._source[self._position]
        if mark in _ESCAPES:
            self._position += 1
            return _ESCAPES[mark]
        if match := _CODE_POINT.match(self._source, start):
            point = int(match[1] or match[2], 16)
            if point < 0xD800 or 0xDFFF < point <= 0x10FFFF:
                self._position = match.end()
                return chr(point)
        known = '`\\n`, `\\t`, `\\r`, `\\"`, `\\{`, `\\}` and `\\u{e9}`'
        message = f"write `\\\\` for a backslash; the other escapes are {known}"
        self._fail(self._span(start), "bad-escape", message)
        return ""


_READERS = {
    "word": Lexer._word,
    "comment": Lexer._comment,
    "number": Lexer._number,
    "opening": Lexer._opening,
    "closing": Lexer._closing,
    "quote": Lexer._quote,
    "color": Lexer._color,
    "symbol": Lexer._symbol,
    "other": Lexer._other,
}
