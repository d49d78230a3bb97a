import copy
import dataclasses
import gc
import json
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jostle.files import Folder
from jostle.scene import NodeSpec, SceneError, read_scene
from jostle.scene.input_map import Axis
from jostle.scene.presets import PRESETS
from jostle_physics.components import COMPONENTS
from jostle_physics.errors import JostleError
from jostle_physics.vectors import Vec3


class Project:
    def __init__(self, root):
        self.root = root
        for name in ("a.lua", "ai/b.behavior", "notes.txt"):
            self.write(name, "")

    def write(self, name, content):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return self.root / name

    def read(self, source, max_nodes=200_000, max_nesting=150):
        return read_scene(source, Folder(self.root), max_nodes, max_nesting)

    def node(self, node, **prefabs):
        return self.read({"prefabs": prefabs, "nodes": [node]}).nodes[0]

    def refusal(self, source, **limits):
        with pytest.raises(SceneError) as raised:
            self.read(source, **limits)
        return raised.value


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("scene"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def nested(depth):
    node = {}
    for _ in range(depth - 1):
        node = {"children": [node]}
    return node


def test_an_empty_scene_and_an_empty_node(project):
    scene = project.read({})
    assert (scene.nodes, scene.files, scene.world.tick_rate) == ([], (), 60)
    assert project.node({}) == NodeSpec(name="node", scale=Vec3(1, 1, 1), process="pausable")


def test_every_field_in_any_spelling(project):
    node = {
        "Name": "Ship",
        "POSITION": [1, 2],
        "rotation": 30,
        "scale": 2,
        "color": "#f00",
        "tags": ["A", "b", "A"],
        "layer": "ships",
        "enabled": False,
        "process": "ALWAYS",
        "data": {"hitPoints": (1, np.float32(0.5)), "at": Vec3(1, 2, 3)},
        "scripts": ["A.lua", {"File": "ai\\b.behavior", "behavior": "B", "params": {"upTo": 2}}],
        "Body": {"gravityScale": 2, "type": "KINEMATIC"},
        "children": [{"name": "fin"}],
    }
    [spec] = project.read({"$schema": "s", "World": {"layers": ["ships"]}, "Nodes": [node]}).nodes
    assert (spec.position, spec.rotation, spec.scale) == ((1, 2, 0), (0, 0, 30), (2, 2, 2))
    assert (spec.name, spec.color, spec.tags) == ("Ship", (1, 0, 0, 1), ("A", "b"))
    assert (spec.layer, spec.enabled, spec.process) == ("ships", False, "always")
    assert spec.data == {"hitPoints": [1, 0.5], "at": Vec3(1, 2, 3)}
    assert [(script.file, script.behavior, script.params) for script in spec.scripts] == [
        ("a.lua", None, {}),
        ("ai/b.behavior", "B", {"upTo": 2}),
    ]
    assert spec.components == {"body": {"gravity_scale": 2, "type": "kinematic"}}
    assert (str(spec.children[0].origin), spec.count) == ("node 'fin' (nodes[0].children[0])", 2)


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"postion": [0, 0]}, "postion", "did you mean 'position'?"),
        ({"mass": 3}, "mass", "did you mean 'body.mass'?"),
        ({"rigidBody": {}}, "rigidBody", "did you mean 'body'?"),
        ({"qqq": 1}, "qqq", "the fields are name, position"),
        ({"scale": 1, "Scale": 2}, "scale", "twice"),
        ({"position": [0, float("nan")]}, "position", "finite"),
        ({"position": ["1", 2]}, "position", "the string '1'"),
        ({"scale": 0}, "scale", "not be 0"),
        ({"color": "oragne"}, "color", "did you mean 'orange'?"),
        ({"tags": "loot"}, "tags", "square brackets"),
        ({"tags": [1]}, "tags", "a string"),
        ({"layer": "enemi"}, "layer", "did you mean 'enemy'?"),
        ({"enabled": 1}, "enabled", "true or false"),
        ({"process": "allways"}, "process", "did you mean 'always'?"),
        ({"preset": "crat"}, "preset", "did you mean 'crate'?"),
        ({"prefab": "barel"}, "prefab", "did you mean 'barrel'?"),
        ({"prefab": "heavy"}, "prefab", '{"preset": "heavy"}'),
        ({"prefab": "gone.json"}, "prefab", "no such file"),
        ({"children": {"name": "x"}}, "children", "a list"),
        ({"data": [1]}, "data", "a map"),
        ({"data": {"a": [float("inf")]}}, "data", "inf at 'a.0'"),
        ({"data": {"a": 10**400}}, "data", "finite"),
        ({"data": {"a": {1, 2}}}, "data", "type set"),
        ({"data": {(1, 2): 3}}, "data", "keys"),
        ({"body": True}, "body", "a map"),
        ({"body": {"masz": 2}}, "body.masz", "did you mean 'mass'?"),
        ({"body": {"mass": "5"}}, "body.mass", "a number"),
        ({"body": {"mass": 0}}, "body.mass", "more than 0"),
        ({"body": {"friction": 1}}, "body.friction", "collider.friction"),
        ({"collider": {"shape": "convex"}}, "collider.points", "3 or more"),
        ({"thruster": {"key": "spcae"}}, "thruster.key", "did you mean 'space'?"),
        ({"joint": {"target": "flor"}}, "joint.target", "did you mean 'floor'?"),
        ({"joint": {"target": "it"}}, "joint.target", "another node"),
        ({"joint": {"target": 1}}, "joint.target", "a node's name"),
        ({"scripts": ["b.behavior"]}, "scripts[0]", "did you mean 'ai/b.behavior'?"),
        ({"scripts": ["../a.lua"]}, "scripts[0]", "outside"),
        ({"scripts": ["a.lua", "notes.txt"]}, "scripts[1]", ".lua or .behavior"),
        ({"scripts": [3]}, "scripts[0]", "a file's path"),
        ({"scripts": [{}]}, "scripts[0].file", "a string"),
        ({"scripts": [{"path": "a.lua"}]}, "scripts[0].path", "did you mean 'file'?"),
        ({"scripts": [{"file": "a.lua", "behavior": "B"}]}, "scripts[0].behavior", ".behavior"),
        ({"scripts": [{"file": "a.lua", "params": 3}]}, "scripts[0].params", "a map"),
    ],
)
def test_a_wrong_node_names_its_field_and_the_cause(shared_project, fields, field, words):
    nodes = [{"name": "floor"}, {"name": "it", **fields}]
    error = shared_project.refusal({"prefabs": {"barrel": {}}, "nodes": nodes})
    assert (error.node, error.field) == ("it", field)
    assert str(error).startswith(f"node 'it' (nodes[1]): {field} ")
    assert words in str(error)


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ([], "a scene must be a map"),
        ({"node": []}, "node is not a field; did you mean 'nodes'?"),
        ({"gravity": [0, 0]}, "did you mean 'world.gravity'?"),
        ({"future": 1, "version": 2}, "version is 2, but"),
        ({"version": "1"}, "version must be a number"),
        ({"version": 0}, "version must be at least 1"),
        ({"nodes": [7]}, "nodes[0]: must be a map"),
        ({"nodes": [{"name": ""}]}, "name must not be empty"),
        ({"world": 3}, "world must be a map"),
        ({"world": {"gravty": "moon"}}, "world.gravty is not a field; did you mean 'gravity'?"),
        ({"world": {"ignore_pairs": [["player", "ghost"]]}}, "world.ignore_pairs"),
        ({"input": {"action": {}}}, "did you mean 'actions'?"),
        ({"input": {"actions": {"jump": ["spce"]}}}, "input.actions.jump item 1 must be a key"),
        ({"input": {"axes": {"x": ["a", "b", "c"]}}}, "input.axes.x must be two keys"),
        ({"input": {"axes": {"x": "pad_left_stik"}}}, "did you mean 'pad_left_stick'?"),
        ({"prefabs": {"p": {"body": {"masz": 1}}}}, "prefab 'p': body.masz"),
        ({"prefabs": {"p": {"body": {"mass": 0}}}}, "prefab 'p': body.mass"),
        ({"prefabs": {"p": {"children": [{"x": 1}]}}}, "prefabs.p.children[0]: x"),
        ({"prefabs": {"p": {"prefab": "q"}, "q": {"children": [{"prefab": "p"}]}}}, "p → q → p"),
        ({"include": ["gone.json"]}, "include[0] names 'gone.json'"),
        ({"include": ["level.json"]}, "cycle: level.json → level.json"),
    ],
)
def test_a_wrong_scene_names_its_file_and_the_cause(project, scene, words):
    error = project.refusal(project.write("level.json", scene))
    assert (error.file, str(error)) == ("level.json", f"level.json: {error.message}")
    assert words in error.message


def test_faults_of_the_file_itself(project):
    error = project.refusal(project.write("scene.json", '{\n"nodes": [{} {}]}'))
    assert (error.file, error.line, error.column) == ("scene.json", 2, 14)
    assert isinstance(error, JostleError)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert "did you mean 'scene.json'?" in str(project.refusal(project.root / "scen.json"))


def test_a_path_may_start_from_the_working_directory_or_the_folder(project, monkeypatch):
    project.write("scene.json", {})
    monkeypatch.chdir(project.root.parent)
    for source in (Path(project.root.name, "scene.json"), Path("scene.json"), "scene.json"):
        assert project.read(source).files == ("scene.json",)


def test_input(project):
    axes = {"x": ["A", "d"], "move": ["left", "right", "down", "up"], "aim": "rightStick"}
    section = {"actions": {"Fire": ["Return", "enter", "mouseLeft"]}, "axes": axes}
    scene = project.read({"input": section, "nodes": [{"thruster": {"key": "Fire"}}]})
    assert scene.input.actions == {"Fire": ("enter", "mouse_left")}
    assert scene.input.axes["x"] == Axis(keys=("a", "d"))
    assert scene.input.axes["aim"] == Axis(stick="pad_right_stick")
    assert [axis.is_vector for axis in scene.input.axes.values()] == [False, True, True]
    assert scene.input.keys_for("ESC") == ("escape",)


def test_a_node_overrides_its_prefabs_field_by_field(project):
    base = {"preset": "ball", "tags": ["toy"], "data": {"a": 1, "b": 1}, "children": [{}]}
    red = {"prefab": "base", "color": "red", "body": {"gravityScale": 3}, "thruster": {}}
    node = {"prefab": "red", "tags": ["mine"], "data": {"b": 2}, "thruster": None}
    spec = project.node({**node, "collider": {"restitution": 0}}, red=red, base=base)
    assert (spec.name, spec.color, spec.tags) == ("red", (1, 0, 0, 1), ("mine",))
    assert spec.data == {"a": 1, "b": 2}
    assert spec.components["collider"] == {"shape": "sphere", "restitution": 0}
    assert (spec.components["body"]["mass"], spec.components["body"]["gravity_scale"]) == (2, 3)
    assert "thruster" not in spec.components


def test_a_preset_replaces_the_prefabs_preset(project):
    toy = {"preset": "ball", "body": {"mass": 3, "gravity_scale": 2}}
    heavy = project.node({"prefab": "toy", "preset": "heavy"}, toy=toy)
    assert heavy.components["body"] == {"mass": 2500, "gravity_scale": 2}
    assert "shape" not in heavy.components["collider"]
    plain = project.node({"prefab": "toy", "preset": "none"}, toy=toy)
    assert plain.components == {"body": toy["body"]}


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_a_valid_node(shared_project, preset):
    spec = shared_project.node({"preset": preset.upper()})
    assert set(spec.components) == PRESETS[preset].keys() & COMPONENTS.keys()


def test_a_prefab_may_leave_things_to_its_users(project):
    node = {"prefab": "rock", "collider": {"points": [[0, 0], [1, 0], [0, 1]]}}
    spec = project.node(node, rock={"name": "stone", "collider": {"shape": "convex"}})
    assert (spec.name, spec.components["collider"]["shape"]) == ("stone", "convex")


def test_a_massless_body_needs_a_part_with_mass(project):
    part = {"collider": {"mass": 2}}
    hull = {"body": {"mass": 0}}
    assert project.node({**hull, "children": [{"children": [part]}]}).count == 3
    error = project.refusal({"nodes": [{**hull, "children": [{**part, "body": {}}]}]})
    assert error.field == "body.mass"


def test_joints_find_nodes_anywhere(project):
    car = {"children": [{"name": "wheel", "body": {}, "joint": {"target": "car"}}]}
    assert project.node({"prefab": "car"}, car=car).count == 2
    error = project.refusal({"prefabs": {"car": car}, "nodes": [{"prefab": "car", "name": "x"}]})
    assert str(error).startswith("node 'wheel' (prefabs.car.children[0]): joint.target")


def test_prefab_files(project):
    project.write("parts/wheel.json", {"$schema": "s", "preset": "ball", "scripts": ["a.lua"]})
    project.write("parts/bad.json", {"colour": "red"})
    nodes = [{"prefab": "parts\\Wheel.json"}, {"prefab": "tyre"}]
    scene = project.read({"prefabs": {"tyre": "parts/wheel.json"}, "nodes": nodes})
    assert [node.name for node in scene.nodes] == ["wheel", "tyre"]
    assert scene.nodes[0].scripts[0].file == "a.lua"
    assert scene.files == ("parts/wheel.json",)
    for _ in range(2):
        with pytest.raises(SceneError, match=r"^parts/bad\.json: prefab 'bad': colour"):
            scene.describe("parts/bad.json")


def test_an_included_camera_and_navigation_merge_field_by_field(project):
    shared = {"camera": {"height": 3, "fov": 30}, "navigation": {"agent_radius": 1}}
    project.write("shared.json", {"world": shared})
    own = {"camera": {"fov": 40}, "navigation": {"max_climb": 2}}
    level = project.write("level.json", {"include": ["shared.json"], "world": own})
    world = project.read(level).world
    assert world.camera == {"height": 3, "fov": 40}
    assert world.navigation == {"agent_radius": 1, "max_climb": 2}


def test_includes_come_first_and_count_once(project):
    shared = {
        "world": {"seed": 1, "tick_rate": 30},
        "input": {"actions": {"jump": ["w"], "duck": ["s"]}},
        "prefabs": {"coin": {"tags": ["old"]}},
        "nodes": [{"prefab": "coin"}],
    }
    project.write("shared.json", shared)
    project.write("more.json", {"include": ["shared.json"], "world": {"seed": 2}})
    level = {
        "include": ["more.json", "shared.json"],
        "input": {"actions": {"jump": ["space"]}},
        "prefabs": {"coin": {"tags": ["new"]}},
        "nodes": [{"name": "own"}],
    }
    scene = project.read(project.write("level.json", level))
    assert (scene.world.seed, scene.world.tick_rate) == (2, 30)
    assert scene.input.actions == {"jump": ("space",), "duck": ("s",)}
    assert [(node.name, node.tags) for node in scene.nodes] == [("coin", ("new",)), ("own", ())]
    assert str(scene.nodes[0].origin) == "shared.json: node 'coin' (nodes[0])"
    assert scene.files == ("level.json", "more.json", "shared.json")


def test_describe(project):
    scene = project.read({"prefabs": {"foe": {"preset": "prop", "joint": {"target": "later"}}}})
    assert scene.describe("foe") is scene.describe("foe", {})
    handle = object()
    overrides = {"body": {"velocity": [1, 0]}, "data": {"owner": handle}, "thruster": []}
    spec = scene.describe("foe", overrides)
    assert (spec.name, spec.data) == ("foe", {"owner": handle})
    assert spec.components["body"] == {"mass": 10, "velocity": (1, 0, 0)}
    assert scene.describe("foe").components["body"] == {"mass": 10}
    described = scene.describe({"name": "a", "tags": ["x"]}, {"name": "b"})
    assert (described.name, described.tags) == ("b", ("x",))


@pytest.mark.parametrize(
    ("prefab", "overrides", "words"),
    [
        ("fo", None, "did you mean 'foe'"),
        ("", None, "prefab must not be empty"),
        (5, None, "prefab must be a name"),
        ("foe", {"body": {"mass": 0}}, "node 'foe': body.mass"),
        ("foe", {"prefab": "foe"}, "cannot be overridden"),
        ({"scripts": ["gone.lua"]}, None, "gone.lua"),
    ],
)
def test_describe_checks_as_a_scene_does(project, prefab, overrides, words):
    with pytest.raises(SceneError, match=words):
        project.read({"prefabs": {"foe": {}}}).describe(prefab, overrides)


def test_the_callers_dict_is_neither_changed_nor_kept(project):
    class Watched(dict):
        pass

    prefab = Watched(data={"items": [1]}, scripts=[{"file": "a.lua", "params": {"p": [1]}}])
    source = {"prefabs": {"p": prefab}, "nodes": [{"prefab": "p"}]}
    before = copy.deepcopy(source)
    scene = project.read(source)
    assert source == before
    prefab["data"]["items"].append(2)
    assert scene.describe("p").data == {"items": [1]}
    reference = weakref.ref(prefab)
    del prefab, source
    gc.collect()
    assert reference() is None


def test_specs_are_immutable_and_equal_wherever_they_are_written(project):
    node = {"body": {"mass": 2}, "data": {"a": [1]}, "scripts": [{"file": "a.lua", "params": {}}]}
    first, second, other = project.read({"nodes": [node, node, {**node, "data": {}}]}).nodes
    first.data["a"].append(2)
    first.scripts[0].params["x"] = 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.name = "x"
    with pytest.raises(TypeError):
        first.components["body"]["mass"] = 3
    assert first == second != other


def test_the_node_limit(project):
    assert len(project.read({"nodes": [nested(2)] * 5}, max_nodes=10).nodes) == 5
    assert "limit of 9 nodes" in str(project.refusal({"nodes": [nested(2)] * 5}, max_nodes=9))
    bomb = {f"p{n}": {"children": [{"prefab": f"p{n + 1}"}] * 10} for n in range(30)}
    assert "200,000 nodes" in str(project.refusal({"prefabs": {**bomb, "p30": {}}}))


def test_the_nesting_limit(project):
    assert project.read(project.write("deep.json", {"nodes": [nested(150)]})).nodes[0].depth == 150
    loop = {}
    loop["children"] = [loop]
    chain = {f"p{n}": {"prefab": f"p{n + 1}"} for n in range(200)} | {"p200": {}}
    for scene in (
        {"nodes": [nested(151)]},
        {"nodes": [loop]},
        {"nodes": [{"data": loop}]},
        {"prefabs": {"p": nested(150)}, "nodes": [{"children": [{"prefab": "p"}]}]},
        {"prefabs": chain},
    ):
        error = project.refusal(scene)
        assert "nesting limit of 150" in str(error)
        assert len(str(error)) < 250
    assert "recursion limit" in str(project.refusal({"nodes": [loop]}, max_nesting=10**6))


def test_a_script_is_looked_for_once_however_many_nodes_have_it(project):
    located = []

    class Counting(Folder):
        def locate(self, path, beside=None):
            located.append(path)
            return super().locate(path, beside)

    read_scene({"nodes": [{"scripts": ["a.lua"]}] * 100}, Counting(project.root), 1000, 10)
    assert located == ["a.lua"]


WORDS = st.sampled_from(
    [
        *(field.name.lstrip("_") for field in dataclasses.fields(NodeSpec)),
        *(word for name, kind in COMPONENTS.items() for word in (name, *kind.fields)),
        *("prefab", "preset", "file", "params", "behavior", "actions", "axes", "layers"),
        *("gravity", "p", "a.lua", "ball"),
    ]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


@given(key=WORDS, value=ANYTHING)
def test_any_value_anywhere_loads_or_is_a_scene_error(shared_project, key, value):
    entry = {key: value}
    scenes = [{"nodes": [entry]}, {"prefabs": {"p": entry}}, {"world": entry}, {"input": entry}]
    scenes += [{"nodes": [{name: entry}]} for name in COMPONENTS]
    scenes += [{name: value} for name in ("version", "include", "prefabs", "nodes")]
    for scene in scenes:
        try:
            assert all(node.name for node in shared_project.read(scene).nodes)
        except SceneError as error:
            assert error.field or error.node
