"""`save.get`, `save.set`, `host.saved` and the save file."""

import json

import pytest

import jostle
from jostle import Color, Vec3
from kit import scripted, texts

COUNT_RUNS = 'function start() save.set("runs", save.get("runs", 0) + 1) log(save.get("runs")) end'


def test_values_are_copied_hashed_and_outlive_a_scene(game):
    host = game.run(
        """
        function start()
          local bag = {keys = {1, 2}}
          if not save.get("bag") then save.set("bag", bag) scene.load(scene.current()) end
          bag.keys[1] = 9
          save.get("bag").keys[2] = 9
          log(save.get("bag").keys[2])
        end
        """,
        ticks=2,
    )
    assert host.saved == {"bag": {"keys": [1, 2]}} and texts(host) == ["2", "2"]
    before = host.state_hash()
    host.saved["open"] = False
    assert host.state_hash() != before and host.api.save.get("open", True) is False
    del host.saved["open"]
    assert host.state_hash() == before


@pytest.mark.parametrize(
    ("value", "problem"),
    [("{node}", "node"), ("{start}", "function"), ("0 / 0", "finite"), ("loop", "itself")],
)
def test_only_plain_data_is_saved(game, value, problem):
    source = f'function start() local loop = {{}} loop[1] = loop\nsave.set("k", {value}) end'
    host = game.run(source, strict=False)
    assert host.errors[0].line == 2 and problem in host.errors[0].message
    assert host.saved == {}


def test_the_file_gives_back_every_kind_of_value(game):
    file = game.root / "slots" / "one.json"
    value = {"at": Vec3(1, 2, 3), "tint": Color(1, 0, 0), "é": {3: True, "$vec": [0.1, "x"]}}
    with game.start(save_file=file) as host:
        host.saved["all"] = value
        assert not file.exists()
    read = game.start(save_file=file).saved["all"]
    assert read == value and type(read["at"]) is Vec3
    assert [each.name for each in file.parent.iterdir()] == ["one.json"]


@pytest.mark.parametrize(
    "text",
    ["", "{", "[]", '{"version": 2, "values": {}}', '{"version": 1, "values": {"a": {"$vec": 1}}}'],
)
def test_a_corrupt_or_newer_file_is_refused_and_kept(game, text):
    game.write("save.json", text)
    with pytest.raises(jostle.SaveError, match=r"save\.json"):
        game.run(COUNT_RUNS, save_file=game.root / "save.json")
    assert (game.root / "save.json").read_text() == text


def test_a_replay_starts_from_the_recorded_values_and_leaves_the_file(game):
    file, log = game.root / "save.json", game.root / "run.jsonl"
    node = scripted("a", game.write("s.lua", COUNT_RUNS))
    for record in (None, log, None):
        with game.start(node, save_file=file, record=record) as host:
            host.step()
            assert json.loads(file.read_text())["values"] == host.saved
    again = jostle.replay(log)
    again.host.close()
    assert (again.diverged_at, texts(again.host)) == (None, ["2"])
    assert json.loads(file.read_text()) == {"version": 1, "values": {"runs": 3}}
