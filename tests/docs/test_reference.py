"""The reference is current and complete, and its examples run."""

import subprocess
import sys
from pathlib import Path

import pytest

from jostle import Hit, reference
from jostle_api.catalogue import Catalogue
from jostle_dsl.diagnostics import CODES

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
SECTIONS = {section.title: section for section in reference.gather()}


def test_the_page_is_current(tmp_path):
    fresh = tmp_path / "reference.md"
    subprocess.run([sys.executable, "-m", "jostle.reference", fresh], check=True)
    assert PAGE.read_text("utf-8") == fresh.read_text("utf-8"), "run python -m jostle.reference"


def test_every_entry_is_explained():
    entries = [entry for section in SECTIONS.values() for entry in section.entries]
    assert [entry.name for entry in entries if not entry.doc] == []


def test_every_field_of_a_hit_is_listed():
    loose = [name for name, member in vars(Hit).items() if isinstance(member, property)]
    assert [entry.name for entry in SECTIONS["Hit fields"].entries] == [*Hit._fields, *loose]


@pytest.mark.parametrize(
    ("title", "call", "result"),
    [
        ("standard functions", "round(x: number, digits?: number)", "number"),
        ("standard functions", "min(values: number|list, ...)", "number"),
        ("list methods", "push(item)", ""),
        ("map methods", "get(key, default?)", "any"),
        ("string methods", "trim()", "string"),
        ("vec methods", "normalized()", "vec"),
    ],
)
def test_the_languages_own_calls_are_spelled_out(title, call, result):
    entries = SECTIONS[f"Behaviors: {title}"].entries
    assert {entry.name: entry.type for entry in entries}[call] == result


def test_every_diagnostic_code_is_listed():
    assert [entry.name for entry in SECTIONS["Diagnostics"].entries] == list(CODES)


def test_a_games_own_builtins_are_gathered():
    def award(points: float, why: str = "luck") -> bool:
        """Add to the score."""

    sections = {section.title: section for section in reference.gather(Catalogue([award]))}
    (entry,) = sections["Builtins: game"].entries
    assert entry.signature == 'award(points: number, why: string = "luck") -> bool'
    assert entry.doc == "Add to the score."


@pytest.mark.parametrize("builtin", list(Catalogue()), ids=lambda builtin: builtin.name)
def test_a_builtins_example_runs(builtin, game, play):
    assert builtin.name.rpartition(".")[2] in builtin.example
    if builtin.lua_only:
        file, opening = "example.lua", "function start(node)"
    else:
        file, opening = "example.behavior", "on start"
    game.write(file, f'{opening}\nlog("reached")\n{builtin.example}\nend\n')
    game.write("spin.lua", "defaults = { speed = 1 }")
    parts = {"spawner": {"prefab": "crate", "rate": 0}, "field": {"strength": 0}}
    parts |= {"character": {}} if builtin.topic == "characters" else {"joint": {"kind": "hinge"}}
    parts |= {"nav_agent": {}} if builtin.topic == "agents" else {}
    # A scene that loads itself at its start does so in every tick.
    parts |= {"ticks": 2} if builtin.name == "scene.load" else {}
    host = play(file, beside=["spin.lua"], **parts)
    assert host.log[0].text == "reached"
    assert host.errors == []
