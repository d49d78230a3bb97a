"""Files that the first release wrote. They are never made again: later releases must read them."""

import json
import shutil
from pathlib import Path

import pytest

import jostle
from kit import texts

SAVED = {
    "best": 12,
    "name": "Zoë",
    "home": jostle.Vec3(1, 2.5, 0),
    "tint": jostle.Color(1, 0.5, 0),
    "levels": [True, False],
    "times": {2: 1.5, 10: 3},
    "options": {"music": False},
}


@pytest.fixture
def samples(tmp_path):
    return shutil.copytree(Path(__file__).with_name("version_1"), tmp_path / "game")


def bonus(level: int) -> int:
    return level


def test_the_scene_loads(samples, vm):
    with jostle.load(samples, builtins=[bonus], strict=True, vm=vm) as host:
        barrel, player = host.find("barrel"), host.find("player")
        assert [node.name for node in host.nodes] == ["floor", "barrel", "player", "hat", "door"]
        assert (barrel.tags, barrel.body.mass, player.data["bag"]) == (["loot"], 10, ["rope"])
        host.press("space")
        host.step(120)
        assert (player.score, barrel.y) == (2, pytest.approx(0.5, abs=0.05))


def test_the_save_file_opens_whole(samples):
    with jostle.Host(save_file=samples / "save.json") as host:
        assert host.saved == SAVED
        assert (type(host.saved["home"]), type(host.saved["tint"])) == (jostle.Vec3, jostle.Color)


def test_the_recording_plays_to_its_end_without_the_games_files(samples, tmp_path, vm):
    log = shutil.move(samples / "run.jsonl", tmp_path)
    shutil.rmtree(samples)
    # Its checks hold only for the version that made it, so a divergence is no fault here.
    with jostle.replay(log, vm=vm).host as host:
        player, barrel, flag = map(host.find, ("player", "barrel", "flag"))
        assert (host.tick, host.errors) == (63, [])
        assert texts(host) == ["best 12", "score 20", "hello 4", "reloaded", "score 35", "open"]
        assert (player.score, player.x, player.data["bag"]) == (135, 1, ["rope", "key"])
        assert (barrel.body.mass, barrel.joint.kind) == (4, "rope")
        assert (flag.position, flag.tags, flag.scripts) == ((2, 6, 0), ["mark"], [])
        assert (host.find("hat"), host.camera.height) == (None, 8)
        assert (host.api.input.mouse(), host.saved) == ((1, 2, 0), {**SAVED, "best": 135})


@pytest.mark.parametrize("edited", [False, True])
def test_every_recorded_call_still_works(samples, vm, edited):
    """Without the checks, only a call that fails, or a builtin's that is missed, diverges."""
    log = samples / "run.jsonl"
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert sum(bool(line.pop("check", None)) for line in lines) == 2
    log.write_text("".join(json.dumps(line) + "\n" for line in lines))
    result = jostle.replay(log, edited, vm=vm)
    with result.host as host:
        assert (result.difference, host.tick, "reloaded" in texts(host)) == (None, 63, not edited)
