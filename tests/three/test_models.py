import json

import numpy as np
import pytest
import trimesh
from pytest import approx

import jostle
from jostle_physics.errors import BadValueError
from jostle_physics.models import read_model
from kit import crate

SPACE = {"dimensions": 3}
CORNERS = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\n"


def exported(kind):
    """The files of a unit cube that the model puts 2 m up."""
    scene = trimesh.Scene()
    lift = trimesh.transformations.translation_matrix([0, 2, 0])
    scene.add_geometry(trimesh.creation.box(), transform=lift)
    data = scene.export(file_type=kind)
    if kind == "gltf":
        return {f"art/{name}": each for name, each in data.items()}
    return {f"art/model.{kind}": data.encode() if kind == "obj" else data}


def read(path, files):
    return read_model(path, lambda name, _: files[name])


def save(game, files):
    for name, data in files.items():
        (game.root / name).parent.mkdir(exist_ok=True)
        (game.root / name).write_bytes(data)


def height(host, x, z):
    hit = host.api.raycast((x, 50, z), (0, -1, 0), 100)
    return hit and hit.point.y


@pytest.mark.parametrize("kind", ["glb", "gltf", "obj"])
def test_a_file_gives_its_meshes_in_place(kind):
    model = read(f"art/model.{kind}", exported(kind))
    assert (len(model.vertices), len(model.triangles)) == (8, 12)
    assert model.vertices.mean(axis=0) == approx([0, 2, 0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_an_obj_is_read_as_people_save_it(encoding):
    text = f"{CORNERS}# café\nmtllib gone.mtl\nusemtl red\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
    model = read("a.OBJ", {"a.OBJ": text.replace("\n", "\r\n").encode(encoding)})
    assert (len(model.vertices), len(model.triangles)) == (4, 2)


def test_a_gltf_with_a_bad_index_is_refused():
    mesh = trimesh.Trimesh(np.eye(3), [[0, 1, 2]], process=False)
    files = mesh.export(file_type="gltf")
    indices = np.array([0, 1, 2], "<u4").tobytes()
    wrong = np.array([0, 1, 7], "<u4").tobytes()
    with pytest.raises(BadValueError, match="index of a vertex"):
        read("model.gltf", {name: data.replace(indices, wrong) for name, data in files.items()})


@pytest.mark.parametrize("shape", ["mesh", "convex"])
@pytest.mark.parametrize("kind", ["glb", "gltf", "obj"])
def test_a_model_scales_with_its_node(game, kind, shape):
    save(game, exported(kind))
    collider = {"shape": shape, "mesh": f"art/model.{kind}"}
    host = game.start({"scale": [4, 2, -1], "collider": collider}, world=SPACE)
    assert (height(host, 1.9, 0.4), height(host, 1.9, 0.6)) == (approx(5, abs=1e-4), None)


@pytest.mark.parametrize(
    ("file", "text", "shape", "cause"),
    [
        ("m.obj", None, "mesh", "no such file"),
        ("m.obj", "", "mesh", "no vertices"),
        ("m.obj", CORNERS, "mesh", "no triangles"),
        ("m.obj", CORNERS + "f 1 2 9\n", "mesh", "index of a vertex"),
        ("m.obj", CORNERS + "f 0 1 2\n", "mesh", "index of a vertex"),
        ("m.obj", CORNERS + "f 1 2 -9\n", "mesh", "index of a vertex"),
        ("m.obj", CORNERS + "f 1 2 3\n", "convex", "flat"),
        ("m.obj", "v nan 0 0\n" + CORNERS + "f 1 2 3\n", "mesh", "coordinates"),
        ("m.glb", "glTF and no more", "mesh", "not a whole .glb"),
        ("m.gltf", "{", "convex", "not a whole .gltf"),
        ("m.gltf", json.dumps({"buffers": [{"uri": "gone.bin"}]}), "mesh", "needs 'gone.bin'"),
        ("m.fbx", "", "mesh", "must be a .glb, .gltf or .obj"),
    ],
)
def test_a_bad_model_names_the_file_and_the_node(game, file, text, shape, cause):
    if text is not None:
        game.write(file, text)
    with pytest.raises(jostle.SceneError, match=cause) as raised:
        game.start({"name": "rock", "collider": {"shape": shape, "mesh": file}}, world=SPACE)
    assert file in str(raised.value) and "rock" in str(raised.value)


def test_a_model_is_read_once(game):
    game.write("deck.obj", CORNERS + "f 1 2 3 4\n")
    deck = {"collider": {"shape": "mesh", "mesh": "deck.obj"}}
    host = game.start(deck, world=SPACE, prefabs={"deck": deck})
    (game.root / "deck.obj").unlink()
    host.api.spawn("deck", (9, 3, 0))
    assert height(host, 9, 0.5) == approx(3, abs=1e-4)


def test_each_world_says_which_kind_of_mesh_it_takes(game):
    with pytest.raises(jostle.SceneError, match="needs a 3D world"):
        game.start({"collider": {"shape": "mesh", "mesh": "deck.obj"}})
    outline = {"shape": "mesh", "points": [[0, 0], [1, 0], [0, 1]]}
    with pytest.raises(jostle.SceneError, match="is for 2D"):
        game.start({"collider": outline}, world=SPACE)


def test_flat_points_make_a_slab(game):
    wedge = {"shape": "convex", "points": [[0, 0], [2, 0], [2, 2]]}
    host = game.start(crate("wedge", collider=wedge), world=SPACE)
    assert (height(host, 1, 0.4), height(host, 1, 0.6)) == (approx(1, abs=1e-4), None)


@pytest.mark.parametrize("source", [{"heights": [[0, 0], [0, 1]]}, {"heightmap": "land.r16"}])
def test_rows_run_along_x_and_follow_each_other_along_z(game, source):
    save(game, {"land.r16": np.array([0, 0, 0, 65535], "<u2").tobytes()})
    host = game.start(
        {"collider": {"shape": "heightfield", "size": [4, 3, 8], **source}}, world=SPACE
    )
    corners = [height(host, x, z) for z in (-3.99, 3.99) for x in (-1.99, 1.99)]
    assert corners == approx([0, 0, 0, 3], abs=0.03)


def test_one_row_is_the_same_at_every_z(game):
    ramp = {"shape": "heightfield", "size": [4, 1, 8], "heights": [0, 2]}
    host = game.start({"collider": ramp}, world=SPACE)
    assert [height(host, 1, z) for z in (-3, 3)] == approx([1.5, 1.5], abs=1e-4)


def test_a_replay_needs_no_model_on_disk(game):
    files = exported("gltf")
    save(game, files)
    block = {"collider": {"shape": "mesh", "mesh": "art/model.gltf"}}
    game.save(block, crate("a", (0, 4, 0)), world=SPACE)
    with game.load(record=game.root / "run.jsonl") as host:
        host.step(60)
        landed = host.find("a").position
    for name in files:
        (game.root / name).unlink()
    replayed = jostle.replay(game.root / "run.jsonl")
    with replayed.host as again:
        assert replayed.diverged_at is None
        assert again.find("a").position == landed == approx((0, 3, 0), abs=0.03)
