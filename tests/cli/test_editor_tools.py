"""`jostle new`, `stubs` and `api`."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from lupa.lua52 import LuaRuntime
from typer.testing import CliRunner

import jostle
from jostle.cli import make_app
from jostle.files import read_json
from jostle.scene.drafts import DraftReader
from jostle.scene.input_map import InputMap
from jostle.stubs.annotations import annotations
from jostle.stubs.schema import scene_schema
from jostle_api.catalogue import Catalogue
from jostle_api.hooks import HOOKS
from jostle_physics.settings import WorldSettings
from kit import texts

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft7Validator(json.loads(json.dumps(scene_schema())))


def call(*arguments):
    return CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)


def test_a_new_project_is_clean(tmp_path):
    assert call("new", tmp_path).exit_code == 0
    assert "0 errors, 0 warnings" in call("check", tmp_path).output
    assert "1 passed" in call("test", tmp_path).output
    assert call("fmt", "--check", tmp_path).exit_code == 0
    assert call("run", tmp_path, "--ticks", 30).exit_code == 0
    (mapping,) = read_json(tmp_path / ".vscode/settings.json")["json.schemas"]
    Draft7Validator(read_json(tmp_path / mapping["url"])).validate(
        read_json(tmp_path / "scene.json")
    )
    assert "+=" in read_json(tmp_path / ".luarc.json")["runtime.nonstandardSymbol"]


def test_a_new_project_can_be_won(game):
    call("new", game.root)
    host = game.load()
    player = host.find("player")
    host.press("d")
    for _ in range(180):
        if player.grounded and player.x > -2.8:
            host.press("space")
            host.release("space")
        host.step()
    assert texts(host) == ["Score: 10", "Score: 20", "Score: 30"]


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "player.lua").write_text("mine")
    result = call("new", tmp_path)
    assert (result.exit_code, "player.lua" in result.output) == (2, True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert call("new", tmp_path / "player.lua").exit_code == 2


def test_stubs_take_in_a_games_builtins_and_keep_its_settings(project):
    project.write("mine.py", 'def award(points: int, end: str = "") -> bool:\n    """Score."""')
    project.write(".luarc.json", "{}")
    assert project.jostle("stubs", "--builtins", "mine.py").returncode == 0
    source = (project.root / ".jostle/jostle.lua").read_text("utf-8")
    assert (
        "--- Score.\n---@param points number\n---@param end_? string\n---@return boolean" in source
    )
    LuaRuntime().execute(source)
    assert (project.root / ".luarc.json").read_text() == "{}"
    assert "Score." in project.jostle("api", "award", "--builtins", "mine.py").stdout


def test_the_annotations_define_every_builtin_and_hook():
    lua = LuaRuntime()
    lua.execute(annotations(Catalogue()) + "node = Node")
    names = [name for each in Catalogue() for name in (each.name, *each.aliases)]
    assert [name for name in (*names, *HOOKS) if lua.eval(f"type({name})") != "function"] == []


def test_the_schema_is_valid_and_has_every_key_of_a_node(tmp_path):
    Draft7Validator.check_schema(VALIDATOR.schema)
    reader = DraftReader(WorldSettings(), InputMap(), jostle.files.Folder(tmp_path), 10)
    assert set(VALIDATOR.schema["definitions"]["node"]["properties"]) == set(reader._keys._names)


def test_the_schema_accepts_the_examples_and_setups():
    files = [read_json(file) for file in ROOT.glob("examples/*/*.json")]
    scenes = [each for each in files if isinstance(each, dict)]
    setups = [read_json(file) for file in ROOT.glob("host/jostle/setups/**/*.json")]
    assert scenes and setups
    spelled = {"Body": {"gravityScale": 2, "type": "DYNAMIC"}, "collider": {"shape": "circle"}}
    for scene in (*scenes, {"nodes": [*setups, spelled]}):
        VALIDATOR.validate(scene)


@pytest.mark.parametrize(
    "node",
    [
        {"postion": [0, 0]},
        {"position": [0]},
        {"body": {"mass": "5"}},
        {"body": {"mass": -1}},
        {"body": {"gravityScale": True}},
        {"body": {"total_mass": 1}},
        {"children": [{"collider": {"shape": "blob"}}]},
        {"scripts": "a.lua"},
    ],
)
def test_the_schema_refuses_what_the_loader_does(node):
    assert not VALIDATOR.is_valid({"nodes": [node]})
    with pytest.raises(jostle.SceneError):
        jostle.Host({"nodes": [node]})


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("applyForce", "apply_force"),
        ("impulse", "apply_impulse"),
        ("body.gravityScale", "gravity_scale"),
        ("node:hasTag", "node.has_tag"),
        ("onReload", "on_reload(node)"),
        ("collider", "collider"),
    ],
)
def test_api_finds_a_name_in_any_spelling(name, first):
    sections = json.loads(call("api", name, "--json").stdout)["sections"]
    assert sections[0]["entries"][0]["name"] == first


def test_api_lists_every_builtin_and_advises_on_a_miss():
    listed = call("api").stdout.replace(",", " ").split()
    assert {each.name for each in Catalogue()} <= set(listed)
    miss = call("api", "raycsat")
    assert (miss.exit_code, "did you mean 'raycast'" in miss.output) == (2, True)
