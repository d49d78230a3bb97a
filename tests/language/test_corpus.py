"""Runs every script of the corpus on both VMs. cases.py describes their comments."""

import shutil

import pytest

from jostle_dsl.diagnostics import CODES
from kit import WEIGHTLESS, scripted
from language.cases import FILES, ROOT, read_case


def play(game, file, case):
    me = scripted("me", file) | case.settings.get("self", {})
    sections = {"world": WEIGHTLESS} | case.settings.get("scene", {})
    host = game.start(me, *case.nodes, **sections, strict=False, limits=case.settings.get("limits"))
    for tick in range(case.ticks):
        for action, *arguments in case.inputs.get(tick, ()):
            if action == "reload":
                game.write(file, (game.root / file).read_text("utf-8") + "-- edited\n")
            getattr(host, action)(*arguments)
        host.step()
    return host


def line_of(problem):
    """What concerns the whole script is expected on its first line."""
    return problem.line or 1


def verify(game, file, source):
    case = read_case(source)
    host = play(game, game.write(file, source), case)
    problems = sorted([*host.errors, *host.warnings], key=line_of)
    assert [(each.file, line_of(each), each.severity, each.code) for each in problems] == [
        (file, each.line, each.severity, each.code) for each in case.problems
    ], "\n".join(map(str, problems))
    for problem, expected in zip(problems, case.problems, strict=True):
        assert expected.words in problem.message
    assert [(line.tick, line.text) for line in host.log] == case.output


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_case(game, path):
    if (path.parent / "lib").is_dir():
        shutil.copytree(path.parent / "lib", game.root / "lib")
    verify(game, path.name, path.read_text("utf-8"))


def test_every_diagnostic_code_has_a_case():
    cases = [read_case(path.read_text("utf-8")) for path in FILES if path.suffix == ".behavior"]
    assert set(CODES) - {problem.code for case in cases for problem in case.problems} == set()


@pytest.mark.parametrize(
    "body",
    [
        "log 1 -- expect: 2",
        "log 1 -- expect at 1: 1",
        "log 1 -- expect: 1 | 1",
        "log 1 -- expect: 1\nlog 2",
        "log 1 -- expect: 1\nlog [].pop()",
        "log 1 -- expect: 1\nlet unused = 1",
        "log zzz\n-- error[unknown-name]",
        "log zzz -- error[syntax]",
        "log zzz -- error[unknown-name]: other words",
    ],
)
def test_the_runner_fails_on_anything_wrong_missing_or_surplus(game, body):
    with pytest.raises(AssertionError):
        verify(game, "case.behavior", f"on start\n{body}\nend")


@pytest.mark.parametrize(
    ("source", "reason"), [("log 1", "expects nothing"), ("log 1 -- expects 1", "cannot read")]
)
def test_a_case_that_checks_nothing_is_refused(source, reason):
    with pytest.raises(ValueError, match=reason):
        read_case(source)
