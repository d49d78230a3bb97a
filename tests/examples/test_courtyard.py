import math
import shutil
from pathlib import Path

import pytest
from pytest import approx

from jostle.files import read_json
from kit import texts

COURTYARD = Path(__file__).parents[2] / "examples" / "courtyard"


@pytest.fixture
def host(game):
    shutil.copytree(COURTYARD, game.root, dirs_exist_ok=True)
    return game.load()


def test_the_playthrough_opens_the_door_and_scatters_the_crates(host):
    player, door, drone = map(host.find, ("player", "door", "drone"))
    top_crate = host.api.find_all("crate")[-1]
    for press in read_json(COURTYARD / "playthrough.json"):
        host.step(press["tick"] - host.tick)
        (host.press if press["pressed"] else host.release)(press["key"])
    assert player.z < -2 and door.joint.position == approx(90, abs=3)
    assert top_crate.world_position == approx((0, 2.5, -13), abs=0.05)
    host.step(420)
    assert texts(host) == ["The door opens.", "Boom."]
    assert top_crate.world_position.distance((0, 2.5, -13)) > 2
    assert door.joint.position == approx(0, abs=3)
    assert drone.position == approx((player.x + 2, 3.4, player.z - 1), abs=0.3)


def test_the_shut_door_bars_the_way(host):
    host.api.teleport("player", (0, 0.9, 1.5))
    host.press("w")
    host.step(120)
    assert host.find("player").z > 0


def test_the_mouse_turns_the_player_and_the_camera(host):
    player = host.find("player")
    host.step()
    host.move_mouse((0, 0), delta=(math.pi / 2 / 0.003, 0))
    host.step()
    host.press("w")
    host.step(60)
    assert player.x > 3 and player.z == approx(7, abs=0.05)
    assert host.camera.rotation.y == approx(-90) and host.camera.position.x < player.x - 4
