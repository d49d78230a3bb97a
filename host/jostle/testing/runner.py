"""Runs one test in a world of its own. lua/behavior/testing.lua is the other side."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Final

from jostle.cli.mistakes import file_problem
from jostle.cli.problems import Frame, Problem
from jostle.files import FileError, Folder
from jostle.host import Host
from jostle.scene import SceneError
from jostle.scripts.script import Script
from jostle.testing.discovery import Builtins, Case, from_here, placed
from jostle.testing.outcome import Outcome, Side

# A test that is still waiting after this long in the game is taken to wait for ever.
MAX_SECONDS: Final = 60


def run_case(case: Case, *, builtins: Builtins = (), vm: str | None = None) -> Outcome:
    """The first error of any script, a false `expect` included, ends the test and fails it."""
    try:
        worlds = _worlds(case)
    except FileError as error:
        message = f'cannot run in "{case.scene}": {error.message}'
        return Outcome(case, _at_test(case, "scene", message))
    for root, scene in worlds:
        try:
            host = Host(scene, root, builtins=builtins, vm=vm)
        except SceneError as error:
            problem = placed(file_problem("scene", error, root), root)
            continue
        with host:
            return _run(case, host, root)
    caller = Frame(from_here(case.root / case.file), case.line, None)
    return Outcome(case, replace(problem, traceback=(caller, caller)))


def _worlds(case: Case) -> list[tuple[Path, str | dict[str, object]]]:
    """The test's scene, with each folder that the scene's paths may start from."""
    if case.scene is None:
        script = {"file": case.file, "behavior": case.behavior}
        node = {"name": case.behavior, "body": {}, "scripts": [script]}
        return [(case.root, {"world": {"gravity": "zero"}, "nodes": [node]})]
    scene = case.root / Folder(case.root).locate(case.scene, beside=case.file)
    return [
        (root, scene.relative_to(root).as_posix())
        for root in dict.fromkeys([scene.parent, case.root])
        if (case.root / case.file).is_relative_to(root)
    ]


def _run(case: Case, host: Host, root: Path) -> Outcome:
    sides: list[Side] = []
    failure = None
    if not host.errors:
        if subject := _subject(case, host, root):
            failure, sides = _play(case, host, subject)
        else:
            message = f'no node in "{case.scene}" has the behavior {case.behavior}, to be `self`'
            failure = _at_test(case, "scene", message)
    if host.errors:
        failure = placed(Problem.of(host.errors[0]), root)
        if failure.code == "expect":
            failure = replace(failure, hook=None, node=None)
        else:
            sides = []
    return Outcome(case, failure, sides, list(host.log), host.tick)


def _subject(case: Case, host: Host, root: Path) -> Script | None:
    wanted = (case.root / case.file, case.behavior)
    scripts = (script for node in host.nodes for script in node.scripts)
    return next((each for each in scripts if (root / each.file, each.name) == wanted), None)


def _play(case: Case, host: Host, subject: Script) -> tuple[Problem | None, list[Side]]:
    game = host._game
    game.levels.is_held = True
    game.runtime.inspect("begin_test", subject._id, case.number)
    for _ in range(math.ceil(MAX_SECONDS * host.tick_rate) + 1):
        host.step()
        progress = game.runtime.inspect("test_progress")
        if progress["is_over"] or host.errors:
            break
    else:
        message = f"the test is still waiting here after {MAX_SECONDS} game seconds"
        frames = progress.get("waits_at", ())
        timeout = {"code": "test-timeout", "message": message, "frames": frames}
        game.report(timeout, subject.file, None, None)
    if not progress["expects"]:
        return _at_test(case, "no-expect", "the test ended without running an `expect`"), []
    return None, [Side(**side) for side in progress["sides"]]


def _at_test(case: Case, code: str, message: str) -> Problem:
    problem = Problem(code, message, case.file, case.line, source_line=case.source_line)
    return placed(problem, case.root)
