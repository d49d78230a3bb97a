"""Edits to the heightmaps and models of a running game."""

import struct

import pytest
from pytest import approx

import jostle
from kit import crate


def write_heights(game, height):
    (game.root / "land.r16").write_bytes(struct.pack("<4H", *[round(height * 65535)] * 4))


def write_model(game, height):
    corners = "".join(f"v {x} {height} {z}\n" for x, z in [(-5, -5), (-5, 5), (5, 5), (5, -5)])
    game.write("land.obj", corners + "f 1 2 3\nf 1 3 4\n")


TERRAIN = {"shape": "heightfield", "heightmap": "land.r16", "size": [10, 1, 10]}
MODEL = {"shape": "mesh", "mesh": "land.obj"}


class Land:
    def __init__(self, game, dimensions, collider, write):
        self.game, self.collider = game, collider
        self.file = collider.get("mesh") or collider["heightmap"]
        self.raise_to = lambda height: write(game, height)
        self.raise_to(1)
        land = {"name": "land", "collider": collider}
        game.save(land, crate("box", (0, 1.5)), world={"dimensions": dimensions})


@pytest.fixture(
    params=[(2, TERRAIN, write_heights), (3, TERRAIN, write_heights), (3, MODEL, write_model)],
    ids=["2d", "3d", "model"],
)
def land(game, request):
    return Land(game, *request.param)


def top(host):
    return host.api.raycast((3, 5), (0, -1), 10).point.y


def test_the_new_shape_drops_what_slept_on_the_old_one_and_replays(land, game):
    host = game.load(record=game.root / "run.jsonl")
    host.step(90)
    assert host.find("box").asleep
    assert host.reload().files == []
    land.raise_to(0.2)
    report = host.reload()
    assert (report.ok, report.files) == (True, [land.file])
    assert report.notes == [f"{land.file}: its colliders have the new shape"]
    assert top(host) == approx(0.2, abs=0.01)
    host.step(90)
    assert host.find("box").y == approx(0.7, abs=0.02)
    assert host.reload().files == []
    expected = host.state_hash()
    host.close()
    land.raise_to(0.6)
    replayed = jostle.replay(game.root / "run.jsonl")
    assert (replayed.diverged_at, replayed.host.state_hash()) == (None, expected)


def test_a_broken_or_missing_file_leaves_the_old_shape(land, game):
    host = game.load(strict=False)
    (game.root / land.file).write_bytes(b"odd")
    report = host.reload()
    assert (report.ok, [error.file for error in report.errors]) == (False, [land.file])
    (game.root / land.file).unlink()
    report = host.reload()
    assert (report.ok, report.notes) == (True, [f"{land.file} is missing; its old version goes on"])
    host.find("land").collider.friction = 1
    assert top(host) == approx(1, abs=0.01)
    land.raise_to(0.2)
    assert host.reload().ok
    assert top(host) == approx(0.2, abs=0.01)


def test_it_waits_for_a_faulty_script(land, game):
    host = game.load(strict=False)
    host.find("box").attach(game.write("s.lua", "local a = 1"))
    land.raise_to(0.2)
    game.write("s.lua", "local a = ")
    assert not host.reload().ok
    host.find("land").collider.friction = 1
    assert top(host) == approx(1, abs=0.01)
    game.write("s.lua", "local a = 2")
    assert host.reload().ok
    assert top(host) == approx(0.2, abs=0.01)


def test_a_later_spawn_has_the_new_shape(land, game):
    host = game.load()
    host.find("land").destroy()
    host.step()
    land.raise_to(0.2)
    assert host.reload().notes == []
    host.spawn({"collider": land.collider})
    assert top(host) == approx(0.2, abs=0.01)


def test_the_file_is_watched(land, game):
    assert land.file in game.load()._game.library.watched()
