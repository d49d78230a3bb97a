"""The grammar's patterns keep to what Python's `re` and Oniguruma read alike."""

import json
import re
from pathlib import Path

import pytest

from jostle.lsp import keywords
from jostle_dsl import standard, tree
from jostle_dsl.environment import Limits
from jostle_dsl.parser import parse
from jostle_dsl.typerules import ANNOTATIONS

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "editors/vscode"
CONTRIBUTES = json.loads((EXTENSION / "package.json").read_text())["contributes"]
GRAMMAR = json.loads((EXTENSION / CONTRIBUTES["grammars"][0]["path"]).read_text())
EXAMPLES = sorted((ROOT / "examples").rglob("*.behavior"))


def rules(patterns):
    for rule in patterns:
        rule = GRAMMAR["repository"][rule["include"][1:]] if "include" in rule else rule
        yield from [rule] if "match" in rule or "begin" in rule else rules(rule["patterns"])


def scopes(row):
    """The innermost scope of each character. No rule of this grammar outlasts its row."""
    found, stack, at = [""] * len(row), [GRAMMAR], 0
    while at < len(row):
        top = stack[-1]
        options = [(top["end"], top)] if "end" in top else []
        options += [(each.get("match") or each["begin"], each) for each in rules(top["patterns"])]
        matches = [(re.compile(pattern).search(row, at), rule) for pattern, rule in options]
        matches = [
            (match.start(), n, match, rule) for n, (match, rule) in enumerate(matches) if match
        ]
        if not matches:
            break
        start, number, match, rule = min(matches)
        found[at:start] = [top["name"] if top is not GRAMMAR and "name" in top else ""] * (
            start - at
        )
        for group, named in [(0, rule), *rule.get("captures", {}).items()]:
            first, last = match.span(int(group))
            found[first:last] = [named.get("name", "")] * (last - first)
        if "end" in top and number == 0:
            stack.pop()
        elif "begin" in rule:
            stack.append(rule)
        at = match.end()
    return found


def words_scoped(*prefixes):
    """The words that the patterns with these scopes spell out."""
    found = set()
    for rule in rules(GRAMMAR["patterns"]):
        names = [each.get("name", "") for each in (rule, *rule.get("captures", {}).values())]
        if any(name.startswith(prefixes) for name in names):
            found.update(re.findall(r"[a-z_]{2,}", re.sub(r"\\.", " ", rule["match"])))
    return found


def test_the_words_are_the_languages_own():
    assert words_scoped("keyword", "storage", "constant.language") == set(keywords.ALL)
    assert words_scoped("variable.language") == set(standard.SPECIAL_NAMES)
    assert words_scoped("support.type") == set(ANNOTATIONS)


@pytest.mark.parametrize(
    ("row", "scope"),
    [
        ('log "a {f("b {|x}")} c"', "variable.other"),
        ('log "a {f("b")} |-- c"', "string"),
        ('log "\\{|x}"', "string"),
        ("for i in 0..|10", "constant.numeric"),
        ("for i in 0..|count", "variable.other.behavior"),
        ("self.|end = 1", "variable.other.property"),
        ("|move = 1", "variable.other"),
        ("move self |toward goal at 3", "keyword"),
        ("wait 1 |tick", "keyword"),
        ("if |tick > 3", "variable.language"),
        ('if |state == "A"', "variable.language"),
        ("state |Größe", "entity.name.type"),
    ],
)
def test_a_word_is_coloured_by_its_place(row, scope):
    assert scopes(row.replace("|", ""))[row.index("|")].startswith(scope)


EXPECTED = {
    tree.Comment: "comment",
    tree.Text: "string",
    tree.Number: "constant.numeric",
    tree.Color: "constant.other.color",
    tree.Name: ("variable", "entity.name.function", "support.function"),
    **dict.fromkeys((tree.Handler, tree.State, tree.Function, tree.Var, tree.Let), "storage"),
    **dict.fromkeys((tree.If, tree.Wait, tree.GoTo, tree.Expect, tree.Return), "keyword"),
}


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_the_examples_are_coloured_as_the_parser_reads_them(file):
    text = file.read_text("utf-8")
    coloured = [scopes(row) for row in text.split("\n")]
    for node in tree.walk(parse(text, file.name, Limits()).tree):
        found = coloured[node.span.line - 1][node.span.column - 1 : node.span.column]
        assert type(node) not in EXPECTED or found[0].startswith(EXPECTED[type(node)]), node.span


def test_indentation_rules():
    settings = json.loads((EXTENSION / CONTRIBUTES["languages"][0]["configuration"]).read_text())
    opens = re.compile(settings["indentationRules"]["increaseIndentPattern"]).search
    assert all(map(opens, ["on tick", "  if a then", "else", "every 2 seconds"]))
    assert not any(map(opens, ["if a then stop end", "test = 1", "format(1)"]))
