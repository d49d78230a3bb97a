import shutil
from pathlib import Path

import pytest
from pytest import approx

from jostle.files import read_json
from kit import texts

PLATFORMER = Path(__file__).parents[2] / "examples" / "platformer"
TICKS = 1500


@pytest.fixture
def host(game):
    shutil.copytree(PLATFORMER, game.root, dirs_exist_ok=True)
    return game.load()


def hud(host):
    return [each.text for each in host.drawings if each.kind == "text" and each.screen]


def enter_the_cavern(host):
    host.api.scene.load("cavern")
    host.step(2)
    return host.find("player")


def test_the_playthrough_finishes_both_levels_and_carries_the_score(host):
    arrivals, sounds = [], []
    host.on("scene_loaded", lambda event: arrivals.append((event.data, sounds.count("coin"))))
    host.on("sound", lambda event: sounds.append(event.data["name"]))
    for entry in read_json(PLATFORMER / "playthrough.json"):
        host.step(entry["tick"] - host.tick)
        (host.press if entry["pressed"] else host.release)(entry["key"])
    host.step(TICKS - host.tick)

    [(level, meadow_coins)] = arrivals
    assert level == "cavern" and sounds.count("coin") > meadow_coins >= 4
    score = 10 * sounds.count("coin") + 50 * sounds.count("squash")
    assert texts(host)[-1] == f"You are out, with {score} points and 0 falls."
    assert host.saved["best"] == score and f"Score {score}" in hud(host)
    assert host.camera.position.x == approx(host.find("player").x, abs=1)


def test_lava_sends_the_player_back(host):
    host.press("d")
    while "Ouch." not in texts(host) and host.tick < 600:
        host.step()
    assert host.find("player").x == approx(0, abs=0.5)
    assert "Falls 1" in hud(host)


def test_a_beetle_hurts_from_the_side_and_is_squashed_from_above(host):
    player = enter_the_cavern(host)
    [beetle] = host.tagged("beetle")
    host.api.teleport(player, (beetle.x - 0.8, 0.6))
    host.step(3)
    assert beetle.alive and "Falls 1" in hud(host)
    host.api.teleport(player, (beetle.x, 1.6))
    host.step(15)
    assert not beetle.alive and hud(host)[:2] == ["Score 50", "Falls 1"]


def test_a_crumbling_ledge_holds_for_a_moment(host):
    player = enter_the_cavern(host)
    host.api.teleport(player, (25.5, 5.7))
    host.step(30)
    assert player.grounded
    host.step(30)
    assert player.y < 5
