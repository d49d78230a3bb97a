"""Parses a file line by line. After a mistake it goes on with the next line."""

import re
from dataclasses import dataclass, field

from jostle_dsl import habits, tree
from jostle_dsl.automaton import Automaton
from jostle_dsl.blocks import OPENERS, OpenBlocks
from jostle_dsl.diagnostics import Diagnostic, Report
from jostle_dsl.environment import Limits
from jostle_dsl.lexer import Lexer
from jostle_dsl.nesting import first_too_deep, too_deep
from jostle_dsl.syntax_errors import DECLARERS, HOLDS_DECLARATIONS, Mistake, explain
from jostle_dsl.tokens import RESERVED, GiveUp, Line, Token
from jostle_dsl.words import Words

_MOST_MISTAKES = 200  # a file with more is probably not a behavior at all
_STACK_PER_LEVEL = 20  # more than one level of nesting can put on the LALR stack
_SURROGATE = re.compile("[\ud800-\udfff]")
_START = tree.Span(1, 1, 1, 1)


@dataclass(slots=True)
class Parsed:
    tree: tree.File
    diagnostics: list[Diagnostic]
    patched: bool = False  # lines were left out or made up, so the tree is only a guess
    lost_words: set[str] = field(default_factory=set)  # those of the lines left out


class _BoundedReport(Report):
    def add(self, span: tree.Span, code: str, message: str) -> None:
        super().add(span, code, message)
        if len(self.diagnostics) >= _MOST_MISTAKES:
            raise GiveUp


def parse(source: str, file: str, limits: Limits) -> Parsed:
    report = _BoundedReport(file)
    source = source.removeprefix("\ufeff")
    try:
        _check_size(source, report, limits)
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        _check_encoding(source, report)
        return _Parser(source, report, limits.nesting).run()
    except GiveUp:
        return Parsed(tree.File(_START, [], []), report.diagnostics, patched=True)


def _check_size(source: str, report: Report, limits: Limits) -> None:
    most = limits.source_bytes
    if len(source) > most or len(source.encode(errors="replace")) > most:
        message = f"the file is larger than the source limit of {most:,} bytes; split it with `use`"
        report.add(_START, "too-large", message)
        raise GiveUp


def _check_encoding(source: str, report: Report) -> None:
    if match := _SURROGATE.search(source):
        row = source.count("\n", 0, match.start()) + 1
        column = match.start() - source.rfind("\n", 0, match.start())
        message = "this is not a valid character; save the file as UTF-8"
        report.add(tree.Span(row, column, row, column), "bad-character", message)
        raise GiveUp


class _Parser:
    def __init__(self, source: str, report: Report, nesting: int) -> None:
        self._report = report
        self._nesting = nesting
        self._lexer = Lexer(source, report, nesting)
        self._automaton = Automaton()
        self._words = Words(source, self._automaton)
        self._blocks = OpenBlocks()
        self._patched = False
        self._lost_words: set[str] = set()
        self._lost_a_line = False  # the count of blocks is then in doubt

    def run(self) -> Parsed:
        span, may_be_deep = _START, False
        for line in self._lexer.lines():
            may_be_deep |= len(self._blocks.stack) + len(line.tokens) > self._nesting
            self._take(line)
            span = span.to(line.tokens[-1].span)
        while self._blocks.stack:
            self._close_block(span)
        root = tree.File(span, self._automaton.finish(), self._lexer.comments)
        if may_be_deep and (deepest := first_too_deep(root, self._nesting)):
            self._refuse_depth(deepest.span)
        return Parsed(root, self._report.diagnostics, self._patched, self._lost_words)

    def _refuse_depth(self, span: tree.Span) -> None:
        self._report.add(span, "too-deep", too_deep(self._nesting))
        raise GiveUp

    def _take(self, line: Line) -> None:
        if not line.broken:
            self._drop_foreign_ending(line)
            self._close_blocks_before(line)
            if not (mistake := self._try(line)):
                return
            span, code, message = explain(mistake)
            if not (code == "extra-end" and self._patched):
                self._report.add(span, code, message)
        self._stand_in_for(line)

    def _try(self, line: Line) -> Mistake | None:
        """Feed the whole line, or none of it."""
        automaton, tokens, holder = self._automaton, line.tokens, self._blocks.holder
        checkpoint, blocks = automaton.checkpoint(), self._blocks.stack[:]
        for at, token in enumerate(tokens):
            if token.kind == "WORD":
                self._settle_word(tokens, at)
            if not automaton.feed(token):
                automaton.restore(checkpoint)  # the failed token has narrowed what could follow
                for earlier in tokens[:at]:
                    automaton.feed(earlier)
                mistake = Mistake(tokens, at, automaton.expected(), holder)
                automaton.restore(checkpoint)
                self._blocks.stack = blocks
                return mistake
            if token.kind in OPENERS or token.kind == "end":
                self._blocks.follow(line, at)
            if automaton.depth > (self._nesting + 3) * _STACK_PER_LEVEL:
                self._refuse_depth(token.span)
        return None

    def _settle_word(self, tokens: list[Token], at: int) -> None:
        token = tokens[at]
        if not (ours := self._words.habit(tokens, at)):
            token.kind = self._words.kind(tokens, at)
            return
        if ours == "let" and tokens[at + 1].text == "function":
            token.text, ours = f"local {tokens.pop(at + 1).text}", "fn"
        elif ours == "let" and self._blocks.holder in HOLDS_DECLARATIONS:
            ours = "var"
        self._report.add(token.span, "foreign-syntax", habits.respell(token.text, ours))
        token.kind, *rest = ours.split()
        token.text = token.kind
        tokens[at + 1 : at + 1] = [Token(word, word, token.span) for word in rest]

    def _drop_foreign_ending(self, line: Line) -> None:
        """Python's `:` and Lua's `do`, at the end of a block's first line."""
        tokens = line.tokens
        if len(tokens) < 3:
            return
        before, last = tokens[-3:-1]
        follows_value = before.kind.isupper() or before.kind in (")", "]")
        is_do = (last.kind, last.text) == ("WORD", "do") and tokens[0].text in ("while", "for")
        is_do = is_do and follows_value and before.text not in ("while", "in", "and", "or", "not")
        if is_do or (last.kind == ":" and tokens[0].text in {*OPENERS, "elif", "else", "def"}):
            message = f"a block needs no `{last.text}`; it starts on the next line, up to `end`"
            self._report.add(last.span, "foreign-syntax", message)
            del tokens[-2]

    def _close_blocks_before(self, line: Line) -> None:
        """A declaration or an `else` shows that the blocks before it should have ended."""
        first, following = line.tokens[:2]
        if first.kind != "WORD":
            return
        if first.text in ("else", "elif"):
            for _ in range(self._blocks.count_inside_if(line)):
                self._close_block(first.span)
        elif first.text in DECLARERS and following.kind in ("WORD", "TEXT_START"):
            first.kind = first.text
            while not self._automaton.offers(first.text) and self._blocks.should_have_ended(line):
                self._close_block(first.span)

    def _close_block(self, span: tree.Span) -> None:
        if not self._lost_a_line:
            self._blocks.report_missing_end(self._report)
        self._make_up("end", span, self._blocks.stack[-1].indent)

    def _stand_in_for(self, line: Line) -> None:
        """Leave the line out, but open or close the blocks that it would have."""
        self._patched = self._lost_a_line = True
        tokens, span = line.tokens, line.tokens[0].span
        self._lost_words.update(token.text for token in tokens if token.kind in ("WORD", "NAME"))
        first = habits.KEYWORDS.get(tokens[0].text, tokens[0].text)
        words = [token.text for token in tokens[1:] if token.kind in ("WORD", "if", "end")]
        opened = (first in OPENERS) + words.count("if") - [first, *words].count("end")
        if opened < 0 and first not in ("let", *DECLARERS):
            self._make_up("end", span, line.indent)
        elif opened > 0 and first in ("behavior", "state"):
            self._make_up(f"{first} _", span, line.indent)
        elif opened > 0:
            in_body = self._blocks.holder not in HOLDS_DECLARATIONS
            self._make_up("if true" if in_body else "on tick", span, line.indent)

    def _make_up(self, text: str, span: tree.Span, indent: int) -> None:
        self._patched = True
        kinds = RESERVED | OPENERS
        tokens = [Token(word if word in kinds else "NAME", word, span) for word in text.split()]
        self._try(Line([*tokens, Token("NEWLINE", "", span)], indent))
