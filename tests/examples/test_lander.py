import shutil
from pathlib import Path

import pytest
from pytest import approx

from jostle.files import read_json
from kit import texts

LANDER = Path(__file__).parents[2] / "examples" / "lander"
TICKS = 600


@pytest.fixture
def host(game):
    shutil.copytree(LANDER, game.root, dirs_exist_ok=True)
    return game.load()


def door_angles(host):
    return [host.find(name).joint.position for name in ("left_door", "right_door")]


def said(host, start):
    return [text for text in texts(host) if text.startswith(start)]


def play(host, inputs):
    for entry in inputs:
        host.step(entry["tick"] - host.tick)
        (host.press if entry["pressed"] else host.release)(entry["key"])
    host.step(TICKS - host.tick)


def test_with_no_input_it_lands_on_the_pad_and_says_so(host):
    host.step(TICKS)
    lander = host.find("lander")
    assert len(said(host, "Landed on the pad")) == 1
    assert len(said(host, "altitude")) >= 3
    assert lander.position.x == approx(0, abs=1)
    assert lander.position.y == approx(1, abs=0.05)
    assert lander.velocity.length() < 0.05
    assert host.api.thrust(lander) == 0


def test_the_doors_stay_shut_until_the_ship_is_near(host):
    host.step(60)
    assert door_angles(host) == approx([0, 0], abs=1)
    host.step(300)
    assert door_angles(host) == approx([100, -100], abs=2)
    assert said(host, "Hangar") == ["Hangar doors opening."]


def test_the_crash_destroys_the_ship_and_scatters_the_cargo(host):
    stacked = [crate.position for crate in host.tagged("cargo")]
    play(host, read_json(LANDER / "crash.json"))
    assert (len(said(host, "You have")), len(said(host, "Crashed"))) == (1, 1)
    assert said(host, "Landed") == []
    assert (host.find("lander"), host.find("escape_pod").alive) == (None, True)
    crates = zip(host.tagged("cargo"), stacked, strict=True)
    assert min((crate.position - start).length() for crate, start in crates) > 1


def test_the_autopilot_lands_when_it_is_handed_back_the_controls(host):
    presses = [(10, "a", True), (25, "a", False), (30, "tab", True), (31, "tab", False)]
    play(host, [{"tick": tick, "key": key, "pressed": down} for tick, key, down in presses])
    assert len(said(host, "Autopilot on")) == len(said(host, "Landed")) == 1


def test_editing_a_constant_in_mid_flight_changes_the_flight(game, host):
    host.step(270)
    assert host.find("lander").velocity.y < -1
    game.edit("autopilot.lua", "DESCENT_SPEED = 3.5", "DESCENT_SPEED = -2")
    assert host.reload().ok
    host.step(120)
    assert host.find("lander").velocity.y == approx(2, abs=0.2)


def test_too_fast_a_touchdown_is_a_crash(game, host):
    game.edit("autopilot.lua", "TOUCHDOWN_SPEED = 0.4", "TOUCHDOWN_SPEED = 5")
    assert host.reload().ok
    host.step(TICKS)
    assert len(said(host, "Crashed into the pad")) == 1
