"""A ray finds the same, bit for bit, whichever way it is cast."""

import random
from pathlib import Path

import pymunk
import pytest

import jostle
from jostle_physics.backends.chipmunk import native_rays, world_queries
from jostle_physics.queries import Queries

pytestmark = pytest.mark.skipif(
    not native_rays.passes_structs_in_registers(), reason="rays go through Python here"
)

SHAPES = [
    {},
    {"size": [3, 1]},
    {"shape": "circle"},
    {"shape": "capsule", "radius": 0.5, "height": 2},
    {"size": [3, 0.5], "one_way": [0, 1]},
    {"size": [3, 3], "trigger": True},
    {"shape": "segment", "points": [[-2, 0], [0, 1], [2, 0]]},
    {"shape": "heightfield", "heights": [1, 0, 0.5, 0, 1], "size": [4, 1]},
]


def scenery(rng, count, shapes):
    def thing(name, spread):
        return {
            "name": name,
            "position": [rng.randint(-spread, spread), rng.randint(-spread, spread)],
            "rotation": rng.choice([0, 0, 90, rng.uniform(0, 360)]),
            "collider": rng.choice(shapes),
            "tags": ["any", *rng.sample(["red", "blue"], rng.randint(0, 1))],
            **rng.choice([{}, {}, {}, {"layer": "fog"}]),
        }

    def mover(name):
        body = {"type": rng.choice(["dynamic", "kinematic"]), "angular_velocity": rng.randint(0, 2)}
        parts = [thing(f"{name} part", 1)] * rng.randint(0, 1)
        node = {**thing(name, 7), "body": body, "children": parts}
        for each in (node, *parts):
            each["collider"] = rng.choice(shapes[:6])
        return node

    return [thing(f"n{n}", 7) if n % 2 else mover(f"n{n}") for n in range(count)]


def own_space(rng):
    space = pymunk.Space()
    for _ in range(12):
        body = pymunk.Body(1, 1)
        body.position = rng.randint(-7, 7), rng.randint(-7, 7)
        shape = pymunk.Poly.create_box(body, (1, 2))
        shape.sensor = rng.random() < 0.3
        space.add(body, shape)
    return space


def play(seed, way, *, vm="luajit", dimensions=2, shared=False):
    """The probers' answers, and the world that they leave."""
    rng = random.Random(seed)
    scripts = [{"file": "prober.lua", "params": {"roundabout": way == "roundabout"}}]
    probers = [
        {"name": "bare", "scripts": scripts},
        {"name": "lone", "position": [2, 2], "collider": {}, "scripts": scripts},
        {"name": "rig", "body": {}, "collider": {}, "scripts": scripts},
    ]
    probers[2]["children"] = [{"position": [1, 0], "collider": {}, "scripts": scripts}]
    nodes = [*probers, *scenery(rng, 36, SHAPES if dimensions == 2 else SHAPES[:6])]
    scene = {"world": {"seed": seed, "layers": ["fog"], "dimensions": dimensions}, "nodes": nodes}
    space = own_space(rng) if shared else None
    guests = list(space.bodies) if shared else []
    with jostle.Host(scene, Path(__file__).parent, vm=vm, strict=True, space=space) as host:
        if way == "in Python":
            host._game.physics.queries.listen(lambda *ray: None)
        for tick in range(8):
            host.step()
            if shared:
                host.adopt(guests[tick], name=f"guest {tick}", tags=["any"])
                for shape in guests[-1 - tick % 3].shapes:
                    shape.sensor = not shape.sensor
                guests[-1].position = tick, -tick
        answers = [script.state["answers"] for node in host.nodes for script in node.scripts]
        return [each for some in answers for each in some], host._game.physics.state_bytes()


@pytest.fixture
def rays_in_python(monkeypatch):
    rays, raycast = [], Queries.raycast
    monkeypatch.setattr(Queries, "raycast", lambda *ray: rays.append(ray) or raycast(*ray))
    return rays


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_native_rays_find_what_python_finds(seed, shared, rays_in_python):
    answers, _ = natively = play(seed, "natively", shared=shared)
    assert len(rays_in_python) < len(answers) / 3
    assert sum(" " in answer for answer in answers) > 300
    assert play(seed, "in Python", shared=shared) == natively
    assert play(seed, "roundabout", shared=shared) == natively


def test_the_vms_agree():
    assert play(7, "natively", vm="lua") == play(7, "natively")


def test_the_short_cut_holds_in_3d():
    pytest.importorskip("rapier3d")
    assert play(8, "natively", dimensions=3) == play(8, "roundabout", dimensions=3)


def test_the_installed_pymunk_passes_the_check():
    assert native_rays.can_cast_natively()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("_BODY_AT", 2),
        ("_CATEGORIES_AT", 41),
        ("_SERIAL_AT", 44),
        ("_LAYOUTS", {"cpVect": {"x": 0, "y": 4}}),
        ("_LAYOUTS", {"cpGone": {}}),
        ("_FUNCTIONS", {"cpBodyGetAngle": ("float (*)(cpBody *)", "")}),
        ("_FUNCTIONS", {"cpGone": ("", "")}),
    ],
)
def test_another_pymunk_fails_it(monkeypatch, name, value):
    monkeypatch.setattr(native_rays, name, value)
    assert not native_rays.can_cast_natively.__wrapped__()


def test_rays_then_go_through_python(monkeypatch, rays_in_python):
    natively = play(9, "natively")
    rays_in_python.clear()
    monkeypatch.setattr(world_queries, "can_cast_natively", lambda: False)
    assert play(9, "natively") == natively
    assert len(rays_in_python) > 0.9 * len(natively[0])
