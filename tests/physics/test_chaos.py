"""Whatever is done between steps, contacts pair up, numbers stay finite and nothing leaks."""

import random
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jostle_physics.components import COMPONENTS
from jostle_physics.errors import BadValueError
from jostle_physics.vectors import Vec3
from physics.pieces import GROUND

POINTS = [[-1, 0], [0, 0.4], [1, 0]]
CHOICES = {
    "body": {
        "type": ["dynamic", "dynamic", "kinematic", "static"],
        "mass": [0, 0.5, 4],
        "enabled": [True, True, False],
        "start_awake": [True, False],
        "gravity_scale": [0, 1],
        "linear_damping": [0, 3],
        "lock_position": ["", "x", "y", True],
        "lock_rotation": [True, False],
        "center_of_mass": [None, [0.2, 0]],
    },
    "collider": {
        "shape": ["box", "circle", "capsule", "segment", "convex"],
        "trigger": [True, False, False],
        "enabled": [True, True, False],
        "mass": [0, 2],
        "restitution": [0, 0.5],
    },
    "joint": {
        "kind": ["fixed", "hinge", "slider"],
        "target": [None, "n0", "n1", "n2"],
        "limits": [None, [-1, 1], [0, 0]],
        "motor_speed": [None, 0, 2],
        "goal": [None, 0.5],
        "break_force": [0, 50],
        "collide_connected": [True, False],
    },
    "thruster": {"throttle": [0, 0.05], "offset": [[0, 0], [1, 0]]},
}


def some_fields(rng, kind):
    picked = {k: rng.choice(v) for k, v in CHOICES[kind].items() if rng.random() < 0.3}
    return picked | ({"points": POINTS} if kind == "collider" else {})


def meddle(world, rng):
    sim, place = world.sim, Vec3(rng.uniform(-2, 2), rng.uniform(0, 2))
    entities = list(sim.by_row.values())
    entity, kind = rng.choice(entities), rng.choice(list(CHOICES))
    parent = rng.choice([None, None, *entities[:3]])
    odds = {"body": 0.7, "collider": 0.9, "joint": 0.2, "thruster": 0.1}
    node = {k: some_fields(rng, k) for k in CHOICES if rng.random() < odds[k]}
    node |= {"name": f"n{rng.randrange(5)}", "position": place}
    actions = [
        *[lambda: world.add(node, parent=parent)] * 3,
        *[
            lambda: (
                kind in entity.components and entity.components[kind].update(some_fields(rng, kind))
            )
        ]
        * 3,
        lambda: len(entities) > len(entity.subtree()) and sim.remove(entity),
        lambda: sim.set_enabled(entity, rng.random() < 0.7),
        lambda: sim.set_parent(entity, parent, keep_world=rng.random() < 0.5),
        lambda: sim.set_layer(entity, rng.choice(["debris", "player"])),
        lambda: sim.add_component(entity, kind, COMPONENTS[kind].parse(some_fields(rng, kind))),
        lambda: sim.remove_component(entity, kind),
        lambda: sim.teleport(entity, place),
        lambda: setattr(entity, "position", place),
        lambda: setattr(entity, "rotation", Vec3(0, 0, place.x)),
        lambda: setattr(entity, "scale", Vec3(rng.choice([-1, 0.5, 1]), 1, 1)),
        lambda: world.motion.apply_impulse(entity, place, place),
        lambda: world.motion.sleep(entity),
        lambda: world.queries.raycast_all(place, Vec3(1, -1), 9),
    ]
    with suppress(BadValueError):
        rng.choice(actions)()


def play(bench, seed):
    rng = random.Random(seed)
    world = bench(GROUND, substeps=rng.choice([1, 2]), gravity=rng.choice(["earth", "zero"]))
    touching = set()
    for _ in range(60):
        for _ in range(rng.randrange(4)):
            meddle(world, rng)
        for contact in world.step(rng.choice([1, 1, 1, 35])).contacts:
            key = (contact.entity, contact.other, contact.trigger)
            assert (key in touching) == (contact.phase == "exit")
            touching ^= {key}
        world.contacts.clear()
        stays = world.sim.staying(world.sim.by_row.values())
        assert {(stay.entity, stay.other, stay.trigger) for stay in stays} <= touching
        assert np.isfinite(world.table.rows[: world.table.top]).all()
    return world, touching


@pytest.mark.parametrize("axes", [2, 3])
@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_every_enter_gets_one_exit_and_nothing_leaks(plain_bench, axes, seed):
    world, touching = play(partial(plain_bench, dimensions=axes), seed)
    roots = [entity for entity in world.sim.by_row.values() if entity.parent is None]
    for entity in roots:
        world.sim.set_enabled(entity, False)
    exits = {(contact.entity, contact.other, contact.trigger) for contact in world.step().contacts}
    assert exits == {key for key in touching if key[0].alive}
    for entity in roots:
        world.sim.remove(entity)
    space = world.step().sim.native()
    if axes == 2:
        assert (len(space.bodies), len(space.shapes), len(space.constraints)) == (0, 0, 0)
    else:
        assert (len(space.colliders), len(space.impulse_joints)) == (0, 0)
        assert len(space.rigid_bodies) <= 1  # what joints to the world hold on to
    assert not world.table.rows.any()


def test_the_same_play_gives_the_same_state(bench):
    first, second = (play(bench, 7)[0].sim.state_bytes() for _ in range(2))
    assert first == second
