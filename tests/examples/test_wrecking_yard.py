import shutil
from pathlib import Path

import pytest
from pytest import approx

from kit import texts

YARD = Path(__file__).parents[2] / "examples" / "wrecking_yard"
WATER_LEVEL = -0.7


@pytest.fixture
def host(game):
    shutil.copytree(YARD, game.root, dirs_exist_ok=True)
    return game.load()


def tower_height(host):
    return max(storey.y for storey in host.tagged("storey"))


def broken_welds(host):
    return sum(storey.joint.broken for storey in host.tagged("storey"))


def test_with_no_input_it_knocks_the_tower_down_and_says_so(host):
    host.step(120)
    assert (broken_welds(host), tower_height(host)) == (0, approx(7.8, abs=0.05))
    host.step(480)
    assert len([text for text in texts(host) if text.startswith("The tower is down")]) == 1
    assert broken_welds(host) >= 2 and tower_height(host) < 3


def test_a_player_drives_the_crane_while_timber_floats_off(host):
    trolley, rope = host.find("trolley"), host.find("ball").joint
    host.press("a")
    host.press("w")
    host.step(60)
    host.release("a")
    host.release("w")
    host.step(540)
    assert (trolley.x, rope.length) == approx((-11, 8), abs=0.3)
    assert texts(host) == ["Knock the tower down.", "You have the crane."]
    assert broken_welds(host) == 0
    oldest = host.tagged("timber")[0]
    assert oldest.x > 12.5 and oldest.y == approx(WATER_LEVEL, abs=0.3)
    flag = host.find("flag")
    assert max(point[0] for point in flag.cloth.points) > flag.x
