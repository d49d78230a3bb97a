import shutil
from pathlib import Path

import pytest
from pytest import approx

from kit import texts

ROCKET = Path(__file__).parents[2] / "examples" / "rocket"


@pytest.fixture
def host(game):
    shutil.copytree(ROCKET, game.root, dirs_exist_ok=True)
    return game.load()


def test_it_climbs_straight_drops_its_booster_and_lands_on_its_legs(host):
    rocket, pad = host.find("rocket"), host.find("landing_pad")
    host.step(200)
    assert rocket.y > 25 and host.api.up(rocket).y > 0.999
    host.step(1300)
    assert [text.split()[0] for text in texts(host)] == ["Lift-off.", "Booster", "Touchdown"]
    assert float(texts(host)[-1].split()[2]) < 1.5
    assert rocket.body.total_mass == approx(400)
    assert rocket.position == approx((pad.x, 2.27, pad.z), abs=0.5)
    assert rocket.y == approx(2.27, abs=0.05) and host.api.up(rocket).y > 0.999
    assert host.find("booster").world_position.y < 3.1


def test_without_the_autopilot_the_crooked_engine_turns_it_over(host):
    rocket = host.find("rocket")
    rocket.script("autopilot").params["wheels"] = 0
    host.step(180)
    assert host.api.up(rocket).y < 0.5
