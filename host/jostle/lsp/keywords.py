"""The language's keywords, read from its grammar and sorted by where they can stand."""

import re
from importlib.resources import files

from jostle_dsl.syntax_errors import DECLARERS

_GRAMMAR = re.sub(r"//.*", "", (files("jostle_dsl") / "grammar.lark").read_text("utf-8"))
_STATEMENT_RULE = _GRAMMAR.partition("\nstatement:")[2].partition("\n\n")[0]
_STARTERS = re.findall(r'^[ |]*"(\w+)"', _STATEMENT_RULE, re.MULTILINE)

ALL = sorted(set(re.findall(r'"([a-z]+)"', _GRAMMAR)))
DECLARATIONS = [*DECLARERS, "end"]
STATEMENTS = sorted({*_STARTERS, "if", "elif", "else", "end"})
INSIDE_A_LINE = [*(word for word in ALL if word not in {*DECLARERS, *STATEMENTS}), "else", "end"]
