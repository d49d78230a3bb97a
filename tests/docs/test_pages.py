"""Runs the fenced examples of README.md and docs/*.md on both VMs, and follows their links.

A page's blocks run in order, in one temporary folder. The info string says how:

    lua, behavior   attached to `player` in the stock scene of conftest.py, and stepped for three
                    seconds with no error or warning
    json            loaded as a scene, and stepped likewise
    python          run as a program in the folder; hosts default to the VM under test
    sh run          each line is a `jostle` command, which must succeed in the folder
    text output     what the block before must give: a script's or scene's log, a line for each
                    entry, or what a program prints. `...` stands for any text

Other blocks are not run. After the language may come:

    file=NAME       save it under this name for later blocks, in place of any earlier one
    part            only save it: it is a module, a prefab or data, which a later block uses
    fails           a script or scene that must give errors or warnings, which are its output;
                    or commands that must exit with status 1
"""

import doctest
import re
import runpy
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT
from urllib.parse import unquote

import pytest

import jostle
import jostle_api.vm
from kit import texts

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GAME_PAGES = sorted((ROOT / "examples").glob("*/README.md"))
FENCE = re.compile(r"^ *(`{3,})([^\n`]*)\n(.*?)^ *\1$", re.MULTILINE | re.DOTALL)
SUFFIXES = {"lua": "lua", "behavior": "behavior", "json": "json", "python": "py"}


@dataclass
class Example:
    line: int
    language: str
    flags: set[str]
    file: str
    source: str
    output: str | None = None


def examples_in(text):
    examples, previous = [], None
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        language, *words = fence[2].split() or ["text"]
        source = textwrap.dedent(fence[3])
        files = [word.removeprefix("file=") for word in words if word.startswith("file=")]
        flags = {word for word in words if not word.startswith("file=")}
        assert flags <= {"output", "part", "fails", "run"}, f"line {line}: unknown word in {flags}"
        if "output" in flags:
            assert previous and "part" not in previous.flags, f"line {line}: the output of nothing"
            previous.output, previous = source, None
        elif language in SUFFIXES or flags & {"run", "part"}:
            file = files[0] if files else f"line_{line}.{SUFFIXES.get(language, language)}"
            examples.append(previous := Example(line, language, flags, file, source))
        else:
            previous = None
    return examples


@pytest.fixture
def run_page(game, play, monkeypatch, capsys):
    monkeypatch.chdir(game.root)
    preferred = sorted(jostle_api.vm.VMS, key=lambda name: name != game.vm)
    monkeypatch.setattr(jostle_api.vm, "VMS", tuple(preferred))

    def run_world(example):
        fails = "fails" in example.flags
        if example.language == "json":
            with jostle.load(example.file, vm=game.vm, strict=not fails) as host:
                host.step(180)
        else:
            host = play(example.file, strict=not fails)
        problems = [str(each) for each in host.errors + host.warnings]
        assert bool(problems) == fails, problems
        return "\n".join(problems or texts(host))

    def run_python(example):
        capsys.readouterr()
        runpy.run_path(example.file, run_name="__main__")
        return capsys.readouterr().out

    def run_commands(example):
        output = ""
        for line in example.source.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "jostle"
            vm = [] if arguments[0] in ("fmt", "new", "stubs", "api") else ["--vm", game.vm]
            command = [sys.executable, "-m", "jostle", *arguments, *vm]
            done = subprocess.run(command, stdout=PIPE, stderr=STDOUT, encoding="utf-8")
            assert done.returncode == (1 if "fails" in example.flags else 0), done.stdout
            output += done.stdout
        return output

    def run(example):
        game.write(example.file, example.source)
        if "part" not in example.flags:
            runner = {"python": run_python, "sh": run_commands}.get(example.language, run_world)
            output = runner(example).strip()
            if example.output is not None:
                checker, wanted = doctest.OutputChecker(), example.output.strip()
                assert checker.check_output(wanted, output, doctest.ELLIPSIS), f"gave:\n{output}"

    def run_page(text):
        for example in examples_in(text):
            try:
                run(example)
            except Exception as error:
                error.add_note(f"in the example at line {example.line}")
                raise

    return run_page


def broken_links(page):
    for target in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)):
        if not re.match(r"\w+:", target):
            path, _, anchor = unquote(target).partition("#")
            file = page.parent / path if path else page
            if not file.exists() or (anchor and anchor not in anchors_of(file)):
                yield target


def prose_of(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples_run(page, run_page):
    run_page(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page", PAGES + GAME_PAGES, ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES + GAME_PAGES
    paths = [page.relative_to(ROOT).as_posix() for page in others]
    assert [path for path in paths if f"]({path})" not in prose_of(readme)] == []


@pytest.mark.parametrize(
    "text",
    [
        "```lua\nfunction start() error('no') end\n```",
        "```lua\nfunction on_trigger_entr() end\n```",
        "```lua fails\nfunction start() end\n```",
        "```behavior\non start\n  log 1\nend\n```\n```text output\n2\n```",
        "```python\nprint(1)\n```\n```text output\n2\n```",
        '```json\n{"nodez": []}\n```',
        "```text output\n1\n```",
        "```sh run fails\njostle run --help\n```",
    ],
)
def test_a_wrong_example_is_caught(text, run_page):
    with pytest.raises((AssertionError, jostle.JostleError)):
        run_page(text)


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A b\n[x](page.md#a-b) [x](#c) [x](gone.md) [x](https://example.org)")
    assert list(broken_links(page)) == ["#c", "gone.md"]
