"""Diagnostics, formatting, options, and texts that must not trouble the server."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lsprotocol import types

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").rglob("*.behavior"))
TYPO = 'on tick\n  log "é😀\u2028\f" + slef\nend\n'


def places(found):
    return [
        (each.code, each.range.start.line, each.range.start.character, each.range.end.character)
        for each in found
    ]


def formatted(editor, text):
    params = types.DocumentFormattingParams(editor.type(text), types.FormattingOptions(2, True))
    return editor.request("formatting", params)


@pytest.mark.parametrize("file", ["main.behavior", "untitled:Untitled-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_diagnostics_follow_the_typing(editor, line_end, file):
    editor.type(TYPO.replace("\n", line_end), file)
    assert places(editor.diagnostics(file)) == [("unknown-name", 1, 16, 20)]
    editor.type(TYPO.replace("slef", "self"), file)
    assert editor.diagnostics(file) == []


def test_a_warning_after_a_byte_order_mark(editor):
    editor.type("\ufeffvar idle = 1")
    [found] = editor.diagnostics()
    assert places([found]) == [("unused-variable", 0, 5, 9)]
    assert found.severity == types.DiagnosticSeverity.Warning


def test_an_open_module_counts_in_place_of_its_file(editor):
    editor.type('use "lib/maths"\non tick\n  log maths.triple(1)\nend')
    assert places(editor.diagnostics()) == [("unknown-name", 2, 12, 18)]
    editor.type("fn triple(x)\n  return x * 3\nend", "lib/maths.behavior")
    editor.diagnostics(until=lambda found: not found)
    editor.type("fn triple(x)\n  return y\nend", "lib/maths.behavior")
    [found] = editor.diagnostics(until=bool)
    assert places([found]) == [("unknown-name", 0, 4, 15)]
    assert found.related_information[0].location.uri == editor.uri("lib/maths.behavior")
    editor.close("lib/maths.behavior")
    editor.diagnostics(until=lambda found: places(found) == [("unknown-name", 2, 12, 18)])
    assert editor.diagnostics("lib/maths.behavior") == []


def test_an_error_two_modules_away_is_shown_on_the_use_that_leads_there(editor):
    (editor.folder / "middle.behavior").write_text('use "far"')
    (editor.folder / "far.behavior").write_text("const A = nowhere")
    editor.type('use "lib/maths"\nuse "middle"\nuse "absent"')
    assert places(editor.diagnostics()) == [
        ("unknown-module", 2, 4, 12),
        ("unknown-name", 1, 4, 12),
    ]


def test_formatting(editor):
    [edit] = formatted(editor, 'on tick\nlog   "😀"\n    end')
    assert edit.new_text == 'on tick\n  log "😀"\nend\n'
    assert edit.range == types.Range(types.Position(0, 0), types.Position(2, 7))
    assert not formatted(editor, edit.new_text)
    assert not formatted(editor, "on tick\nlog (")


def test_the_games_builtins_and_another_encoding(tmp_path, start_editor):
    game = 'print("hello")\ndef award(points: int) -> None:\n    """Adds to the score."""\n'
    (tmp_path / "game.py").write_text(game)
    with start_editor(tmp_path, "--builtins", "game.py", encodings=["utf-8"]) as editor:
        assert (
            "Adds to the score." in editor.ask("hover", "on tick\n  aw|ard(1)\nend").contents.value
        )
        assert editor.diagnostics() == []
        editor.type(TYPO)
        assert places(editor.diagnostics()) == [("unknown-name", 1, 21, 25)]


def test_without_the_extra_one_line_names_it():
    program = "import sys; sys.modules['pygls'] = None; from jostle.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "lsp"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.strip().splitlines()
    assert "[lsp]" in line


def try_everything(editor, text):
    """A fault in the server is raised here, or leaves the diagnostics unsent."""
    for method in ("completion", "hover", "definition", "signatureHelp"):
        editor.ask(method, text)
    name = editor.type(text.replace("|", ""))
    pending = list(editor.request("documentSymbol", types.DocumentSymbolParams(name)))
    for symbol in pending:
        pending += symbol.children or []
        outer, inner = symbol.range, symbol.selection_range
        assert outer.start <= inner.start <= inner.end <= outer.end
        assert symbol.name.strip()
    formatted(editor, text.replace("|", ""))
    assert all(each.range.start <= each.range.end for each in editor.diagnostics())


@pytest.mark.parametrize(
    "text",
    ["", ".|", "\ud800|\0", "(" * 2000 + "|", "on tick\n" + "a." * 2000 + "|", 'use "\\u{0}|"'],
    ids=range(6),
)
def test_odd_texts(editor, text):
    try_everything(editor, text)


PIECES = [
    *'.,()[]{}"\n😀#\\:',
    "--",
    " end",
    "on ",
    "fn ",
    "state ",
    "behavior ",
    "self.",
    "go to ",
]


@settings(max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(EXAMPLES), st.lists(st.sampled_from(PIECES), max_size=4), st.data())
def test_damaged_examples(editor, example, typed, data):
    text = example.read_text("utf-8")
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.sampled_from([0, 5, 50, len(text)]))
    try_everything(editor, f"{text[:start]}{''.join(typed)}|{text[end:]}")
