import multiprocessing
import os

import numpy as np
import pytest
from pytest import approx

from jostle_physics.backends.rapier.forms import hull_facets
from jostle_physics.vectors import UNIT_Z, Vec3, radians, rotate
from kit import GROUND, crate, scripted

SPACE = {"dimensions": 3, "gravity": "zero"}
TILTED = {"name": "tilted", "position": [1, 2, 3], "rotation": [90, 90, 0], "scale": 2}


def test_a_parents_whole_rotation_carries_its_parts(game):
    part = {"name": "part", "position": [0, 3, 0], "collider": {"size": [1, 1, 4]}}
    host = game.start({**TILTED, "body": {}, "children": [part]}, world=SPACE)
    host.step(3)
    assert host.find("part").world_position == approx((7, 2, 3), abs=1e-4)
    assert host.transforms().positions[1] == approx([7, 2, 3], abs=1e-4)
    assert host.api.raycast((7, 20, 3), (0, -1, 0), 50).point.y == approx(6, abs=1e-4)


def test_a_nested_body_moves_and_turns_in_world_space(game):
    child = crate("a", body={"velocity": [0, 0, 2], "angular_velocity": [0, 1, 0]})
    host = game.start({**TILTED, "children": [child]}, world=SPACE)
    before = host.api.up("a")
    host.step(60)
    assert host.find("a").world_position == approx((1, 2, 5), abs=1e-3)
    assert host.find("a").position == approx((-1, 0, 0), abs=1e-3)
    assert host.api.up("a") == approx(rotate(before, Vec3(0, 1, 0)), abs=1e-2)


@pytest.mark.parametrize("kind", ["kinematic", "static"])
def test_a_rider_goes_round_with_its_carrier(game, kind):
    rider = crate("rider", (0, 0, 3), body={"type": kind})
    body = {"angular_velocity": [-np.pi / 2, 0, 0]}
    host = game.start(crate("wheel", body=body, children=[rider]), world=SPACE)
    host.step(60)
    assert host.find("rider").position == approx((0, 0, 3))
    assert host.api.raycast((0, 9, 0), (0, -1, 0), 50).point.y == approx(3.5, abs=0.02)


@pytest.mark.parametrize("parent", [{}, TILTED])
def test_look_aims_forward(game, parent):
    script = game.write("s.behavior", "on start\n  look self at vec(4, 6, -9)\nend")
    host = game.start({**parent, "children": [scripted("a", script)]}, world=SPACE)
    host.step()
    way = (Vec3(4, 6, -9) - host.find("a").world_position).normalized()
    assert host.api.forward("a") == approx(way)


@pytest.mark.parametrize("node", [{}, {"body": {"type": "kinematic"}}, {"body": {}}])
def test_rotate_pitches_right_over(game, node):
    script = game.write("s.behavior", "on tick\n  rotate self by vec(4, 0, 0)\nend")
    host = game.start(scripted("a", script, **node), world=SPACE)
    host.step(45)
    assert host.api.forward("a") == approx(UNIT_Z, abs=0.01)


def test_a_tumbling_body_is_drawn_between_its_ticks(game):
    host = game.start(crate("a", body={"angular_velocity": [3, 0, 0]}), world=SPACE)
    host.advance(0.5 / 60)
    for tick in range(60):
        host.advance(1 / 60)
        shown = radians(Vec3(*host.transforms().rotations[0]))
        expected = rotate(UNIT_Z, Vec3(3 * (tick + 0.5) / 60, 0, 0))
        assert rotate(UNIT_Z, shown) == approx(expected, abs=0.005)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork loses threads")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("is_inherited", [False, True])
def test_a_forked_process_steps_without_the_engines_threads(game, is_inherited):
    def start():
        heap = [crate("c", (n % 10, 0.5 + n // 10, 0), collider={}) for n in range(100)]
        host = game.start(GROUND, *heap, world={"dimensions": 3})
        host.step()
        return host

    def go_on(host):
        host.step(5)
        return host.state_hash()

    host, forking = start(), multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)
    child = forking.Process(target=lambda: sender.send(go_on(host if is_inherited else start())))
    child.start()
    try:
        assert receiver.poll(60)
        assert receiver.recv() == go_on(host)
    finally:
        child.kill()
        child.join()


@pytest.mark.parametrize("side", [1, -1])
def test_a_hull_too_slender_for_single_precision_is_still_found(game, side):
    points, scale = [[0, 0, 0], [side, 0, 0], [0, 1, 0], [0, 0, 1]], [1e6, 1, 1]
    needle = {"scale": scale, "collider": {"shape": "convex", "points": points}}
    host = game.start(needle, world=SPACE)
    assert host.api.spherecast((side, -5, 0.2), 1, (0, 1, 0), 9).distance == approx(4, abs=1e-3)
    facets = hull_facets(np.multiply(points, scale))
    assert np.linalg.det(facets).sum() / 6 == approx(1e6 / 6, rel=1e-4)
