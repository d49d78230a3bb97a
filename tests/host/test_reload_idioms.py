"""Two ways to the same game must agree, so these tests need no expected values."""

import random
import re
from pathlib import Path

import pytest

import jostle
from kit import scripted, texts

TICKS, SPAWN_TICK = 9, 2
OLD, NEW = 1, 2
# Naming its node keeps a top level from the short cut of twins.lua.
NO_TWINS = "\ndo local _ = node end"


def read_idioms():
    text = Path(__file__).with_name("reload_idioms.txt").read_text(encoding="utf-8")
    games = (each.split("\n", 1) for each in text.split("=== ")[1:])
    return {
        name: dict(file.split("\n", 1) for file in files.split("--- ")[1:]) for name, files in games
    }


IDIOMS = read_idioms()


class Run:
    def __init__(self, game, idiom, version=OLD, ending="", **options):
        self.game, self.files, self.ending = game, IDIOMS[idiom], ending
        self.main = "s.lua" if "s.lua" in self.files else "s.behavior"
        self.write(version)
        others = [scripted("t", "t.lua")] if "t.lua" in self.files else []
        self.host = game.start(*(scripted(name, self.main) for name in "abc"), *others, **options)

    def write(self, version):
        for file, text in self.files.items():
            chosen = re.sub("«([^|]*)[|]([^»]*)»", lambda edit: edit[version], text)
            self.game.write(file, chosen + self.ending)

    def edit(self):
        self.write(NEW)
        assert self.host.reload().errors == []
        return self

    def comment(self, file):
        self.game.write(file, "-- edited\n" + (self.game.root / file).read_text("utf-8"))
        assert self.host.reload().errors == []

    def fail(self):
        good = (self.game.root / self.main).read_text("utf-8")
        self.game.write(self.main, good + '\nerror("no")')
        assert not self.host.reload().ok
        self.game.write(self.main, good)

    def play(self, edit_at=None, chance=None):
        """With `chance`, reloads that fail or that edit only a comment come before most ticks."""
        for tick in range(TICKS):
            if tick == SPAWN_TICK:
                self.host.spawn(scripted("d", self.main))
            if tick == edit_at:
                self.edit()
            if chance and chance.random() < 0.2:
                self.fail()
            for _ in range(chance.randrange(3) if chance else 0):
                self.comment(chance.choice(list(self.files)))
            self.host.step()
        assert texts(self.host)
        return texts(self.host), self.host.state_hash()


@pytest.mark.parametrize("idiom", IDIOMS)
def test_an_edit_before_the_first_tick_is_like_a_fresh_load(game, idiom):
    assert Run(game, idiom).edit().play() == Run(game, idiom, NEW).play()


@pytest.mark.parametrize("idiom", IDIOMS)
def test_comments_and_failures_around_an_edit_change_nothing_and_replay(game, idiom):
    chance, record = random.Random(idiom), game.root / "run.jsonl"
    edit_at = chance.randrange(4, TICKS)
    disturbed = Run(game, idiom, record=record)
    outcome = disturbed.play(edit_at, chance)
    disturbed.host.close()
    assert outcome == Run(game, idiom).play(edit_at)
    with jostle.replay(record).host as replayed:
        assert (texts(replayed), replayed.state_hash()) == outcome


@pytest.mark.parametrize("idiom", [name for name in IDIOMS if list(IDIOMS[name]) == ["s.lua"]])
def test_twins_are_like_instances_that_run_their_own_top_levels(game, idiom):
    twins, loners = (Run(game, idiom, ending=ending).play(4)[0] for ending in ("", NO_TWINS))
    assert twins == loners
