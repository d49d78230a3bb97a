"""The reference is current and complete, and its examples run."""

import subprocess
import sys
from pathlib import Path

import pytest

from jostle import Hit, reference
from jostle_api.catalogue import Catalogue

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
    host = play(file, beside=["spin.lua"], joint={"kind": "hinge"})
    assert host.log[0].text == "reached"
    assert host.errors == []
