import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from kit import texts

MINEFIELD = Path(__file__).parents[2] / "examples" / "minefield"
TICKS = 600


@pytest.fixture
def host(game):
    shutil.copytree(MINEFIELD, game.root, dirs_exist_ok=True)
    return game.load()


def run_command(*arguments):
    command = [sys.executable, "-m", "jostle", *arguments, MINEFIELD]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_with_no_input_the_rover_wins_with_a_dented_hull(host):
    host.step(TICKS)
    assert texts(host)[-1].startswith("You win")
    assert host.tagged("flag") == []
    assert host.find("rover").script("Rover").state["hull"] == 2
    assert host.warnings == []


def test_one_mine_sets_off_two_more_and_scatters_the_barrels(host):
    placed = [barrel.position for barrel in host.tagged("barrel")]
    host.step(TICKS)
    assert (texts(host).count("Click."), texts(host).count("Set off by a neighbour.")) == (1, 2)
    assert len(host.tagged("mine")) == 5
    barrels = zip(host.tagged("barrel"), placed, strict=True)
    assert min((barrel.position - start).length() for barrel, start in barrels) > 1


def test_a_player_who_stands_still_runs_out_of_time(host):
    host.press("w")
    host.step(2)
    host.release("w")
    host.step(31 * 60)
    assert texts(host)[1:] == [
        "You have the controls.",
        "Out of time.",
        "You lose, with 0 of 3 flags.",
    ]


def test_editing_the_module_changes_the_drive(game, host):
    host.step(30)
    assert host.find("rover").velocity.length() == approx(5, abs=0.3)
    game.edit("lib/steering.behavior", "goal) * speed", "goal) * speed / 5")
    assert host.reload().ok
    host.step(30)
    assert host.find("rover").velocity.length() == approx(1, abs=0.1)


def test_its_own_tests_pass(game):
    assert "8 passed" in run_command("test", "--vm", game.vm)


def test_it_is_formatted():
    run_command("fmt", "--check")


def test_it_checks_without_a_warning():
    assert json.loads(run_command("check", "--json"))["warnings"] == []
