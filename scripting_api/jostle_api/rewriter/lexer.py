"""Splits Lua text into tokens, in one pass of one regular expression."""

import re
from dataclasses import dataclass, field

from jostle_api.rewriter import habits
from jostle_api.rewriter.literals import LiteralError, portable_number, portable_string
from jostle_api.rewriter.source import LuaSyntaxError, Position, Source

# A keyword or a symbol is its own kind. `goto` is a name, as it may be in LuaJIT.
NAME, NUMBER, STRING, END_OF_FILE, FAULT = "<name>", "<number>", "<string>", "<eof>", "<fault>"
KEYWORDS = frozenset(
    {"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in"}
    | {"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while"}
)
COMPOUND_OPERATORS = frozenset({"+=", "-=", "*=", "/=", "..="})

_INVISIBLE = r"\x80-\xa0\xad\u2000-\u200b\u2028-\u202f\u205f\u2060\u3000\ufeff"
_LOOK_ALIKES = "".join(symbol for symbol in habits.SYMBOLS if not symbol.isascii())
# As in LuaJIT, all beyond ASCII is a letter, but for what is surely a slip.
_NEVER_IN_A_NAME = rf"\x00-/:-@\[-^`{{-\x7f{_INVISIBLE}{_LOOK_ALIKES}"
_FOREIGN = "|".join(
    re.escape(symbol) for symbol in sorted(habits.SYMBOLS, key=len, reverse=True) if symbol[1:]
)
_ESCAPE = r"\\(?:z[ \t\n\f\v]*\n|.)"
_TOKEN = re.compile(
    rf"""
    (?P<gap> [ \t\n\f\v]*
        (?: --(?: \[(?P<c>=*)\[ .*? \](?P=c)\] | (?!\[=*\[) [^\n]* ) [ \t\n\f\v]* )* )
    (?: (?P<name> [^0-9{_NEVER_IN_A_NAME}] [^{_NEVER_IN_A_NAME}]* )
      | (?P<number> 0[xX] (?:[pP][+-]|[0-9A-Za-z_.])* | \.?[0-9] (?:[eE][+-]|[0-9A-Za-z_.])* )
      | (?P<quoted> " [^"\\\n]* (?:{_ESCAPE} [^"\\\n]*)* " | ' [^'\\\n]* (?:{_ESCAPE} [^'\\\n]*)* ')
      | (?P<long> \[(?P<s>=*)\[ .*? \](?P=s)\] )
      | (?P<unclosed> (?:--)? \[=*\[ | ["'] )
      | (?P<symbol> (?!{_FOREIGN})
            (?: \.\.[.=]? | :: | [-+*/=~<>]= | [-+*/%^\#=<>(){{}}\[\];:,.] ) )
      | (?P<stray> {_FOREIGN} | . )
      | (?P<end> \Z )
    )""",
    re.VERBOSE | re.DOTALL,
)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass
class Tokens:
    """Parallel lists, so that a token is just its index. The last is END_OF_FILE or FAULT."""

    source: Source
    kinds: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """The blanks before each token, with comments reduced to their line ends."""

    def line(self, token: int) -> int:
        return self.source.line(self.offsets[token])

    def position(self, token: int) -> Position:
        return self.source.position(self.offsets[token])

    def error(self, token: int, message: str) -> LuaSyntaxError:
        return self.source.error(self.offsets[token], message)


def tokenize(text: str) -> Tokens:
    """The tokens up to the first fault, whose text is its message: an earlier error comes first."""
    source = Source(text)
    if surrogate := _SURROGATE.search(source.text):
        raise source.error(surrogate.start(), "this character is not valid Unicode")
    tokens = Tokens(source)
    kinds, texts, offsets, gaps = tokens.kinds, tokens.texts, tokens.offsets, tokens.gaps
    shebang = source.text.partition("\n")[0] if source.text.startswith("#") else ""
    for match in _TOKEN.finditer(source.text, len(shebang)):
        group = match.lastgroup or ""
        gap, word = match.group("gap", group)
        offset = match.end() - len(word)
        if group == "name":
            kind = word if word in KEYWORDS else NAME
        elif group == "symbol":
            kind = word
        else:
            try:
                kind, word = _literal(group, word)
            except LiteralError as fault:
                kind, word, offset = FAULT, str(fault), offset + fault.offset
        kinds.append(kind)
        texts.append(word)
        offsets.append(offset)
        gaps.append(_without_comments(gap) if "-" in gap else gap)
        if kind is FAULT or kind is END_OF_FILE:
            break
    return tokens


def _literal(group: str, text: str) -> tuple[str, str]:
    match group:
        case "number":
            return NUMBER, portable_number(text)
        case "quoted":
            return STRING, portable_string(text) if "\\" in text else text
        case "long":
            return STRING, text
        case "end":
            return END_OF_FILE, text
        case "stray":
            raise LiteralError(habits.stray(text))
    if text in "\"'":
        raise LiteralError(f"this string has no closing {text} on its line")
    what = "comment" if text.startswith("--") else "string"
    closer = text.removeprefix("--").replace("[", "]")
    raise LiteralError(f"this {what} is never closed with '{closer[:40]}'")


def _without_comments(gap: str) -> str:
    last_line = gap.rpartition("\n")[2]
    return "\n" * gap.count("\n") + (" " if last_line.strip() else last_line)
