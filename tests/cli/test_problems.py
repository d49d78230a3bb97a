"""How errors look."""

import io

from jostle.cli.problems import Frame, Problem, render, show_problems
from jostle.cli.terminal import Stream


def at(column, source_line, **fields):
    return Problem("syntax", "wrong", "ai/a.lua", 12, column, source_line=source_line, **fields)


def shown(problems):
    file = io.StringIO()
    show_problems(Stream(file), problems)
    return file.getvalue()


def test_a_problem_has_its_place_its_line_and_a_caret():
    assert render(at(5, "x = = 1")).plain.split("\n") == [
        "ai/a.lua:12:5: error[syntax]: wrong",
        "  12 | x = = 1",
        "     |     ^",
    ]


def test_the_caret_allows_for_tabs_and_wide_characters():
    assert render(at(7, "\t名前 = !")).plain.split("\n")[1:] == [
        "  12 |     名前 = !",
        "     |            ^",
    ]


def test_without_a_column_the_caret_is_under_the_first_word():
    headline, _, caret = render(at(None, "  boom()")).plain.split("\n")
    assert (headline, caret) == ("ai/a.lua:12:3: error[syntax]: wrong", "     |   ^")


def test_a_long_line_is_cut_around_the_caret():
    _, line, caret = render(at(5001, "a" * 5000 + "!" + "b" * 5000)).plain.split("\n")
    assert len(line) < 140
    assert line[caret.index("^")] == "!"


def test_users_text_is_neither_markup_nor_terminal_codes():
    problem = Problem("runtime", "[/bold] :smile: \x1b[2J", "[red].lua", severity="warning")
    assert shown([problem]) == "[red].lua: warning[runtime]: [/bold] :smile: \\x1b[2J\n"


def test_a_fault_shared_by_nodes_is_shown_once_with_its_callers():
    frames = (Frame("ai/a.lua", 12, "aim"), Frame("main.lua", 3, "think"))
    problems = [at(1, "x()", node=name, hook="start", count=5, traceback=frames) for name in "abc"]
    assert shown(problems).split("\n")[3:] == [
        "     = called from main.lua:3, in think",
        "     = in start on node 'a' and 2 more (15 times)",
        "",
    ]


def test_a_flood_of_problems_is_cut_short():
    lines = shown(Problem("runtime", f"fault {n}") for n in range(500)).splitlines()
    assert (len(lines), lines[-1]) == (21, "... and 480 more problems; --json lists all")
