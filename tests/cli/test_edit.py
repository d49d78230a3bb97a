import json

import pytest
from typer.testing import CliRunner

from jostle.cli import make_app
from jostle.files import read_json
from kit import GROUND, crate

SCENE = """\
// The yard
{
  "prefabs": {"cart": {"name": "wagon", "children": [{"name": "axle"}]}},
  "nodes": [
    {"name": "ground", "position": [0, -1], "collider": {"size": [1e2, 2]}}, // flat
    {"name": "box", "Position": [0.0, /* high */ 4], "body": {"gravityScale": 1}},
    {"prefab": "cart"}, // parked
  ],
}
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.json").write_bytes(SCENE.encode())
    return tmp_path / "scene.json"


def edit(scene, *arguments):
    return CliRunner().invoke(make_app(), ["edit", str(scene), *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        ("set box body.gravity_scale=2", 'Scale": 1', 'Scale": 2'),
        ("set box position=[0,7]", "*/ 4", "*/ 7"),
        ("set nodes[1] position.y=7", "*/ 4", "*/ 7"),
        ("set wagon color=red data.é=1", '"cart"},', '"cart", "color": "red", "data": {"é": 1}},'),
        ("set world gravity=moon", "  ],\n", '  ],\n  "world": {"gravity": "moon"},\n'),
        ("set prefabs.cart children[0].name=rod", "axle", "rod"),
        ("add a body={}", "parked\n", 'parked\n    {"name": "a", "body": {}},\n'),
        ('add {"name":"a"} --parent box', ": 1}}", ': 1}, "children": [{"name": "a"}]}'),
        ("remove box body", ', "body": {"gravityScale": 1}', ""),
        ("remove box", SCENE.splitlines(keepends=True)[5], ""),
        ("remove wagon", '{"prefab": "cart"}, ', ""),
    ],
)
def test_an_edit_changes_only_its_own_text(scene, arguments, old, new):
    assert edit(scene, *arguments.split(), "--save").exit_code == 0
    assert scene.read_bytes().decode() == SCENE.replace(old, new)


def test_without_save_the_change_is_only_shown(scene):
    report = json.loads(edit(scene, "set", "box", "body.mass=3", "--json").stdout)
    assert (report["changed"], report["saved"]) == (True, False)
    assert '\n+    {"name": "box"' in report["diff"]
    assert scene.read_text() == SCENE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_the_encoding_and_mixed_line_ends_stay(scene, encoding, line_end):
    written = SCENE.replace("\n", line_end).replace(line_end, "\n", 1)
    scene.write_bytes(written.encode(encoding))
    assert edit(scene, "add", "a", "--save").exit_code == 0
    expected = written.replace("parked", f'parked{line_end}    {{"name": "a"}},')
    assert scene.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("set box body.mass=-1", "would not load"),
        ("set box body.mas=1", "did you mean 'mass'"),
        ("set bxo color=red", "did you mean 'box'"),
        ("set axle color=red", "a child of a prefab"),
        ("add a --parent wagon", "would replace them"),
        ("set box position=[1,", "the JSON for position is wrong"),
        ("set box position[5]=1", "is not written"),
        ("set box name.first=1", "has no field"),
        ("set box color", "FIELD=VALUE"),
        ("remove box color", "is not written"),
        ("remove", "which node"),
        ("settle --ticks 5", "still move"),
    ],
)
def test_a_wrong_edit_is_explained_and_writes_nothing(scene, arguments, answer):
    result = edit(scene, *arguments.split(), "--save")
    assert result.exit_code == 2
    assert answer in result.output
    assert scene.read_text() == SCENE


def test_twins_and_included_nodes_are_explained(project):
    project.write("more.json", '{"nodes": [{"name": "far"}]}')
    project.save(crate("twin"), crate("twin"), include=["more.json"])
    assert "nodes[0], nodes[1]" in edit(project.root, "remove", "twin").output
    assert "included file more.json" in edit(project.root, "remove", "far").output


def test_an_edit_can_mend_a_scene_and_give_a_script_params(project):
    project.write("s.lua", "defaults = { hp = 1 }")
    project.save(crate("a", body={"mass": -1}, scripts=["s.lua"]))
    edit(project.root, "set", "a", "body.mass=2", "scripts[0].params.hp=3", "--save")
    (node,) = read_json(project.root / "scene.json")["nodes"]
    assert node["scripts"] == [{"file": "s.lua", "params": {"hp": 3}}]


def test_settling_keeps_what_rests_and_names_what_does_not(project):
    plank = crate("plank", (5, 3), rotation=80, collider={"size": [0.5, 2]})
    holder = {"name": "holder", "position": [-5, 1], "children": [crate("inner", (0, 3))]}
    box = {**crate("box"), "position": {"x": 0, "y": 4}}
    project.save(GROUND, box, plank, holder, crate("lost", (500, 0)))
    settle = ("settle", "--ticks", "300", "--save")
    assert "still move after 300 ticks: lost" in edit(project.root, *settle).output
    _, box, plank, holder, lost = read_json(project.root / "scene.json")["nodes"]
    assert box["position"] == pytest.approx({"x": 0, "y": 0.5}, abs=0.02)
    assert "rotation" not in box
    assert (plank["position"][1], plank["rotation"]) == pytest.approx((0.25, 90), abs=0.2)
    assert holder["children"][0]["position"] == pytest.approx([0, -0.5], abs=0.02)
    assert lost["position"] == [500, 0]
    assert "Nothing to change" in edit(project.root, *settle).output


def test_a_script_error_stops_a_settle(project):
    project.write("s.lua", "function start() error('oops') end")
    project.save(GROUND, crate("a", (0, 4), scripts=["s.lua"]))
    result = edit(project.root, "settle", "--save")
    assert (result.exit_code, "oops" in result.output) == (1, True)
    assert read_json(project.root / "scene.json")["nodes"][1]["position"] == [0, 4]
