"""A seeded game that uses every fast path at once, and the ways to turn each of them off."""

import json
import shutil
from pathlib import Path

from jostle_api import portable_state
from jostle_physics.backends.chipmunk import handling, moulds, private_lua, world_queries
from jostle_physics.templates import Templates

PHASES = ("enter", "stay", "exit")
# Those that agree with their fast paths to the bit.
FALLBACKS = {
    "private LuaJIT": (private_lua, "luajit", lambda: None),
    "rays": (world_queries, "can_cast_natively", lambda: False),
    "handling": (moulds, "best_handling", lambda: handling.Handling),
    "templates": (Templates, "make", lambda *_: None),
    "pages": (portable_state, "layout_is_known", lambda _: False),
}


def toy(*tags, scripts=("toy.lua",), **fields):
    return {"tags": ["toy", *tags], "scripts": list(scripts), **fields}


def circle(radius, **fields):
    return {"shape": "circle", "radius": radius, **fields}


def prefabs(bounce):
    box = {"size": [0.6, 0.5], "restitution": bounce}
    bent = [[-0.5, 0.3], [-0.2, 0], [0.2, 0], [0.5, 0.3]]
    weights = [toy(position=[x, 0], collider=circle(0.2, mass=1)) for x in (-0.4, 0.4)]
    return {
        "ball": toy(body={}, collider=circle(0.3, restitution=bounce)),
        "box": toy("red", body={}, collider=box),
        "mute": toy(body={"settle": 0}, collider=box, scripts=()),
        "bullet": toy("bullet", body={"ccd": True, "mass": 0.1}, collider=circle(0.1)),
        "feather": toy(body={"gravity_scale": 0.5}, collider=box, layer="debris"),
        "pill": toy(body={}, collider={"shape": "capsule", "radius": 0.2, "height": 0.8}),
        "leaner": toy(body={}, collider=box, scripts=("toy.lua", "leaner.lua")),
        "lift": toy(body={"type": "kinematic", "velocity": [0.5, 0]}, collider=box),
        "peg": toy(collider=circle(0.15)),
        "ledge": toy(collider={"size": [1, 0.2], "one_way": [0, 1]}),
        "sensor": toy(collider={"size": [1.5, 1], "trigger": True}),
        "bowl": toy(body={}, collider={"shape": "segment", "points": bent, "radius": 0.1}),
        "lantern": toy(body={}, collider=circle(0.25), children=[toy(position=[0, 0.4])]),
        "fountain": toy(spawner={"prefab": "ball", "rate": 6, "max_alive": 2, "lifetime": 0.3}),
        "dumbbell": toy(body={}, children=weights),
    }


def write_scene(root, seed, floor=-1.0, **params):
    side = params.get("reach", 5) + 1.5
    walls = [([0, floor], [2 * side, 2]), ([-side, 5], [2, 10]), ([side, 5], [2, 10])]
    nodes = [
        {"name": f"wall{number}", "position": position, "collider": {"size": size}}
        for number, (position, size) in enumerate(walls)
    ]
    nodes.append({"name": "director", "scripts": [{"file": "director.lua", "params": params}]})
    scene = {
        "world": {"seed": seed, "substeps": 1 + seed % 2},
        "prefabs": prefabs(bounce=0.4 if seed % 4 > 1 else 0),
        "nodes": nodes,
    }
    (root / "scene.json").write_text(json.dumps(scene))


def write_game(root, seed, **params):
    root.mkdir(exist_ok=True)
    for script in Path(__file__).parent.glob("*.lua"):
        shutil.copy(script, root)
    write_scene(root, seed, **params)


def listen(host):
    contacts = [f"{kind}_{phase}" for kind in ("collision", "trigger") for phase in PHASES]
    for name in (*contacts, "spawned", "destroyed", "impact"):
        host.on(name, lambda event: None)


def inspect(host):
    """All that an editor or a renderer might read."""
    seen = [host.transforms(), host.debug_lines(), host.state_hash(), host.stats]
    for node in host.nodes:
        seen += (node.world_position, node.layer, node.collider and node.collider.friction)
        if node.body:
            seen += (node.body.mass, node.velocity, node.asleep, node.grounded)
    return seen


def faults(lines):
    """The enters and exits of a diary that are out of turn, and its internal errors."""
    touching, found = set(), []
    for line in lines:
        word, *rest = line.split()
        contact = tuple(rest[:3])
        if word in ("enter", "exit"):
            if (contact in touching) == (word == "enter"):
                found.append(line)
            (touching.add if word == "enter" else touching.discard)(contact)
        elif word == "refused" and " raised " in line:
            found.append(line)
    return found
