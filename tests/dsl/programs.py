"""Whole programs that follow the grammar, in any layout. Names and types are not kept right."""

import re
from random import Random

from hypothesis import strategies as st

# In a form, `<rule>` is a rule of this table, a space is any gap (none, where that is safe),
# `_` is a gap that is never empty, `~` is no gap, and `;` ends a line.
# Each rule's first form is the shortest way out of it.
RULES = {
    "file": ["<member> ;", "<file> <file>", "behavior B ; <members> end ;", "behavior B end ;"],
    "members": ["<member> ;", "<members> <members>"],
    "member": [
        "intent <plain>",
        "param <name> <typed> = <sum>",
        "param <name> = <atom> in <range> <plain>",
        "var <name> <typed> = <value>",
        "const <name> = <value>",
        "use <plain>",
        "use <plain> as <name>",
        "fn f ( ) <body> end",
        "fn g ( a <typed> , b <comma> ) -> <type> <body> end",
        "state S ; <handler> ; <handler> <break> end",
        "test <plain> <body> end",
        "test <plain> in <plain> <body> end",
        *["<handler>"] * 6,
    ],
    "handler": ["on tick <body> end", "on event <plain> with <name> <body> end"],
    "typed": ["", ": <type>"],
    "type": ["number", "node ?", "none"],
    "comma": ["", ","],
    "break": [";", ";", ""],
    "body": ["", *["; <statements> <break>"] * 5],
    "open": ["stop", "<statements> <break>", "; <statements> <break>"],
    "statements": ["<statement>", "<statement> ; <statements>", "<statement> ; <statements>"],
    "statement": [
        *("stop", "break", "continue", "return", "return <value>", "go to S"),
        "let <name> <typed> = <value>",
        "<target> <assigner> <value>",
        "f ( <items> )",
        "<builtin> ~ ( <items> )",
        "<builtin> _ ( <value> , <value> ) . length",
        "<builtin> _ <value>",
        "if <value> <body> <rest> end",
        "if <value> then <open> <rest> end",
        "while <value> <body> end",
        "repeat <value> times <body> end",
        "for i in <range> <body> end",
        "for i in <range> step <value> <body> end",
        "for k , v in <value> <body> end",
        "wait <value> <unit>",
        "wait until <value>",
        "after <value> <unit> <body> end",
        "every <value> <unit> <body> end",
        "move <value> by <value>",
        "move <value> toward <value> at <value>",
        "rotate <value> by <value>",
        "look <value> at <value>",
        "emit <plain> with <value> to <value>",
        "press <value>",
        "expect <value> <plain>",
        "expect <value> near <value> within <value>",
    ],
    "rest": ["", "else <open>", "elif <value> then <open> <rest>", "elif <value> <body> <rest>"],
    "builtin": ["log", "emit", "destroy"],
    "target": ["<name>", "move", "look . <key>", "log [ <value> ]", "<name> [ <value> ] . x"],
    "assigner": ["=", "+=", "-=", "*=", "/="],
    "unit": ["", "seconds", "second", "ticks", "tick"],
    "range": ["<sum> .. <sum>", "<sum> ..= <sum>"],
    "value": [*["<sum>"] * 4, "<sum> <compare> <sum>", "not <value>", "<value> <logic> <value>"],
    "compare": ["==", "!=", "<", "<=", ">", ">=", "in", "not in"],
    "logic": ["and", "or"],
    "sum": [*["<postfix>"] * 3, "- <sum>", "<sum> <operator> <sum>"],
    "operator": ["+", "-", "*", "/", "%"],
    "postfix": [
        *["<atom>"] * 6,
        *("( <value> )", "( <value> , <value> <comma> )", "[ <items> ]", "{ }", "{ <entries> }"),
        *("<postfix> . x", "<name> . ~ <key>", "<postfix> [ <value> ]", "<postfix> ( <items> )"),
    ],
    "items": ["", "<value> <comma>", "<value> , <items>"],
    "entries": ["<entry> <comma>", "<entry> , <entries>"],
    "entry": ["<key> ~ : <value>", "<text> : <value>", "( <value> ) : <value>", "1 : <value>"],
    "key": ["hp", "end", "if", "else", "state"],
    "atom": ["<name>", "<name>", "<number>", "<number>", "<text>", "true", "none", "#FF8800"],
    "name": ["a", "speed", "größe", "速さ"],
    "number": ["1", "0.50", ".5", "1_000", "0xFF", "1e-3"],
    "text": ["<plain>", '"{a+1}"', '"{f("{-a}",[1])}--"'],
    "plain": ['"x"', '""', '"--(end"', r'"\{\"\u{e9}\n"'],
}
COMMENTS = ["--", "-- why", "--- a  (b", '--"end', "-- é\u2028if x  ", "--\tfn move"]
_DEEPEST = 11
_FUSES = re.compile(r"\w\w|--|\w\.\d|\.\.|[<>]-")


def _expand(rule, random, depth):
    form = RULES[rule][0] if depth > _DEEPEST else random.choice(RULES[rule])
    for piece in form.split():
        if piece[1:-1] in RULES and piece[0] == "<":
            yield from _expand(piece[1:-1], random, depth + 1)
        else:
            yield piece


class Program:
    """`source`, and the `comments` that were put in it. One `seed` always gives the same tokens."""

    def __init__(self, seed, layout_seed, *, breaks=True):
        self._random = Random(layout_seed)
        self._breaks = breaks
        self.comments = []
        self.source = self._line_ends() if self._chance(0.3) else ""
        self._write(_expand("file", Random(seed), 0))

    def __repr__(self):
        return f"Program({self.source!r})"

    def _write(self, pieces):
        depth, last, forced = 0, "", None
        for piece in pieces:
            if piece == ";":
                self.source += self._line_ends()
                last = ""
            elif piece in ("_", "~"):
                forced = " " if piece == "_" else ""
            else:
                self.source += self._gap(last, piece, depth) if forced is None else forced
                self.source += piece
                depth += (piece in "([{") - (piece in ")]}")
                last, forced = piece, None

    def _gap(self, last, piece, depth):
        if depth and self._chance(0.15):
            return self._line_ends() + self._space()
        fuses = last and _FUSES.match(last[-1] + piece)
        return self._space() or (" " if fuses else "")

    def _space(self):
        return self._random.choice(["", "", " ", "   ", "\t"])

    def _chance(self, share):
        return self._breaks and self._random.random() < share

    def _line_ends(self):
        text = self._space()
        if self._chance(0.3):
            self.comments.append(self._random.choice(COMMENTS))
            text += " " + self.comments[-1]
        return text + "\n" + (self._line_ends() if self._chance(0.3) else "")


seeds = st.integers(0, 2**32)
programs = st.builds(Program, seeds, seeds)
