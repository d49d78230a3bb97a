"""The parser's place in the tokens, and its words for finding the wrong one."""

from jostle_api.rewriter import habits
from jostle_api.rewriter.lexer import END_OF_FILE, FAULT, KEYWORDS, NAME, STRING, Tokens
from jostle_api.rewriter.literals import excerpt
from jostle_api.rewriter.source import LuaSyntaxError

# Both VMs stop at 200 levels, a few of which go to the generated code around the user's.
LUA_NESTING = 180
BLOCK_ENDS = frozenset({"end", "else", "elseif", "until", END_OF_FILE})


class Cursor:
    def __init__(self, tokens: Tokens, max_nesting: int) -> None:
        self.tokens = tokens
        self.kinds = tokens.kinds
        self.at = 0
        # The file's own block, and an expression directly in it, are not nested in anything.
        self.depth = -2
        self._max_nesting = min(max_nesting, LUA_NESTING)
        self._closed_blocks: list[tuple[int, int]] = []

    def accept(self, kind: str) -> bool:
        if self.kinds[self.at] != kind:
            return False
        self.at += 1
        return True

    def expect(self, kind: str) -> int:
        if self.kinds[self.at] != kind:
            raise self.unexpected("a name" if kind == NAME else f"'{kind}'")
        self.at += 1
        return self.at - 1

    def descend(self) -> None:
        self.depth += 1
        if self.depth > self._max_nesting:
            raise self.tokens.error(
                self.at, f"the code is nested too deeply: the nesting limit is {self._max_nesting}"
            )

    def close_bracket(self, opener: int, closer: str, expected: str | None = None) -> None:
        if self.accept(closer):
            return
        bracket = self.kinds[opener]
        if self.kinds[self.at] == END_OF_FILE:
            raise self.tokens.error(opener, f"this '{bracket}' is never closed with '{closer}'")
        line = self.tokens.line(opener)
        where = f" to close the '{bracket}' on line {line}"
        on_same_line = line == self.tokens.line(self.at)
        raise self.unexpected(expected or f"'{closer}'", "" if on_same_line else where)

    def close_block(self, opener: int, closer: str = "end") -> None:
        if self.kinds[self.at] == closer:
            self._closed_blocks.append((opener, self.at))
            self.at += 1
        elif self.kinds[self.at] == FAULT:
            raise self.unexpected(f"'{closer}'")
        else:
            raise self._left_open(self._likeliest_open(opener))

    def unexpected(self, expected: str, purpose: str = "") -> LuaSyntaxError:
        kind, text = self.kinds[self.at], self.tokens.texts[self.at]
        if kind == FAULT:
            return self.tokens.error(self.at, text)
        if kind == END_OF_FILE:
            message = f"expected {expected}{purpose} after this, but the file ends"
            return self.tokens.error(max(self.at - 1, 0), message)
        found = excerpt(text) if kind == STRING else f"'{excerpt(text)}'"
        advice = habits.MIX_UPS.get((expected, kind))
        if expected == "a name" and kind in KEYWORDS:
            advice = "that word is reserved"
        message = f"expected {expected}{purpose}, but found {found}"
        return self.tokens.error(self.at, f"{message}; {advice}" if advice else message)

    def _likeliest_open(self, opener: int) -> int:
        """A block inside this one that, by its indentation, took an `end` meant for another."""
        source = self.tokens.source
        for inner, closer in self._closed_blocks:
            first, last = self.tokens.line(inner), self.tokens.line(closer)
            if inner > opener and first != last and source.indent(last) < source.indent(first):
                return inner
        return opener

    def _left_open(self, opener: int) -> LuaSyntaxError:
        word = self.kinds[opener]
        closer = "until" if word == "repeat" else "end"
        message = f"the '{word}' on line {self.tokens.line(opener)} is missing its '{closer}'"
        if self.kinds[self.at] != END_OF_FILE:
            message += f" before the '{self.kinds[self.at]}' on line {self.tokens.line(self.at)}"
        for token in range(opener + 1, self.at):
            splits_elseif = self.kinds[token] == "if" and self.kinds[token - 1] == "else"
            if splits_elseif and "\n" not in self.tokens.gaps[token]:
                message += f"; 'else if' on line {self.tokens.line(token)} may mean 'elseif'"
                break
        return self.tokens.error(opener, message)
