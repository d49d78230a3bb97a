"""What a renderer is given: poses between ticks, and outlines."""

import numpy as np
import pymunk
import pytest
from pytest import approx

from jostle.outlines import collider_outlines
from kit import WEIGHTLESS, crate, scripted

TICK = 1 / 60
MOVING = crate("a", body={"velocity": [60, 0]})  # a metre each tick


def shown(host, name, field="positions"):
    transforms = host.transforms()
    return getattr(transforms, field)[transforms.ids.tolist().index(host.find(name).id)].tolist()


def test_motion_is_even_from_the_first_frame_and_exact_after_a_step(game):
    host = game.start(MOVING, world=WEIGHTLESS)
    host.step(2)
    assert shown(host, "a") == list(host.find("a").position)
    xs = []
    for _ in range(8):
        host.advance(TICK * 0.4)
        xs.append(shown(host, "a")[0])
    assert xs == approx([1 + 0.4 * frame for frame in range(1, 9)])
    host.step()
    assert shown(host, "a") == list(host.find("a").position)


def test_every_generation_matches_its_world_pose_as_nodes_come_and_go(game):
    leaf = {"name": "leaf", "position": [1, 2, 3], "rotation": 20, "scale": [1, 2, 1]}
    limb = {"name": "limb", "position": [2, 1], "rotation": 50, "children": [leaf]}
    trunk = {"name": "trunk", "rotation": 30, "scale": [-2, 3, 2], "children": [limb]}
    host = game.start({"name": "first"}, trunk)
    host.transforms()
    host.find("first").destroy()
    for _ in range(2):
        ids, positions, rotations, scales = host.transforms()
        assert ids.tolist() == [node.id for node in host.nodes]
        poses = np.array([node._entity.world_pose for node in host.nodes])
        assert np.stack([positions, np.radians(rotations), scales], axis=1) == approx(poses)
        host.step()
        host.spawn({"position": [1, 0]}, parent="leaf")


def test_angles_go_the_short_way_and_children_swing_on_an_arc(game):
    game.write("s.lua", "function fixed_update() node.rotation = vec3(0, 0, -170) end")
    tip = {"name": "tip", "position": [1, 0]}
    host = game.start(scripted("a", "s.lua", rotation=170, children=[tip]))
    host.advance(1.5 * TICK)
    assert shown(host, "a", "rotations")[2] % 360 == approx(180)
    assert shown(host, "tip") == approx([-1, 0, 0])


@pytest.mark.parametrize(
    "jump",
    [
        'teleport("a", vec2(500, 0))',
        "physics.shift_origin(vec2(500, 0))",
        'find("a").parent = node',
        'spawn({name = "new"}, vec2(500, 0))',
        "scene.load(scene.current())",
    ],
)
def test_a_jump_is_never_smoothed(game, jump):
    game.write("s.lua", f"function fixed_update() if input.pressed('x') then {jump} end end")
    nodes = MOVING, scripted("b", "s.lua", position=[0, 9]), {"name": "old"}
    host = game.start(*nodes, world=WEIGHTLESS)
    host.find("old").destroy()  # a spawn takes its row
    host.advance(3.5 * TICK)
    host.press("x")
    host.advance(TICK)
    name = "new" if "spawn" in jump else "a"
    assert shown(host, name) == approx(list(host.find(name).world_position))


def test_a_write_between_ticks_shows_at_once_and_a_pause_holds_still(game):
    host = game.start(MOVING, world=WEIGHTLESS)
    host.advance(2.5 * TICK)
    host.find("a").position = (40, 0)
    assert shown(host, "a") == [40, 0, 0]
    host.api.pause_game()
    host.advance(1.2 * TICK)
    assert shown(host, "a") == [40, 0, 0]


def test_an_empty_world_has_empty_arrays(game):
    host = game.start()
    host.advance(1.5 * TICK)
    assert (host.transforms().positions.shape, host.debug_lines()) == ((0, 3), [])


@pytest.mark.parametrize(
    ("collider", "low", "high"),
    [
        ({"size": [2, 1], "rotation": 90, "offset": [1, 0]}, (1, -2), (3, 2)),
        ({"shape": "circle", "radius": 1}, (-2, -2), (2, 2)),
        ({"shape": "capsule", "radius": 0.5, "height": 3}, (-1, -3), (1, 3)),
        ({"shape": "cylinder", "radius": 0.5, "height": 3}, (-1, -3), (1, 3)),
        ({"shape": "segment", "points": [[0, 0], [1, 2]]}, (0, 0), (2, 4)),
        ({"shape": "convex", "points": [[0, 0], [1, 1], [1, 0], [0, 1]]}, (0, 0), (2, 2)),
        ({"shape": "mesh", "points": [[0, 0], [2, 0], [1, 1], [2, 2], [0, 2]]}, (0, 0), (4, 4)),
        ({"shape": "heightfield", "heights": [0, 1, 0], "size": [4, 1, 1]}, (-4, -1), (4, 2)),
    ],
)
def test_an_outline_is_scaled_but_not_moved(game, collider, low, high):
    host = game.start({"position": [7, 7], "rotation": 30, "scale": 2, "collider": collider})
    [outline] = collider_outlines(host)
    assert outline.closed == (collider.get("shape") != "segment")
    assert [*outline.points.min(axis=0), *outline.points.max(axis=0)] == approx([*low, 0, *high, 0])


def test_outlines_are_kept_until_they_change_and_only_for_active_shapes(game):
    host = game.start(crate("a"), {"name": "hero", "position": [5, 0], "character": {}})
    box, capsule = collider_outlines(host)
    assert (box.node.name, capsule.node.name) == ("a", "hero")
    host.step(3)
    assert collider_outlines(host)[0].points is box.points
    box.node.scale = (3, 1, 1)
    assert collider_outlines(host)[0].points[:, 0].max() == 1.5
    box.node.collider.enabled = capsule.node.enabled = False
    assert collider_outlines(host) == []


def test_debug_lines_are_in_world_space_and_change_nothing(game):
    bob = crate("bob", (3, 0), joint={"kind": "rope", "target": "post", "target_anchor": [1, 0]})
    post = {"name": "post", "position": [0, 5], "rotation": 90}
    host = game.start(bob, {**post, "collider": {"size": [4, 2], "trigger": True}})
    before = host.state_hash()
    solid, trigger, joint = host.debug_lines()
    assert (solid.kind, trigger.kind, joint.kind) == ("collider", "trigger", "joint")
    assert trigger.points[:, :2] == approx(np.array([(1, 3), (1, 7), (-1, 7), (-1, 3), (1, 3)]))
    assert joint.points[:, :2] == approx(np.array([(3, 0), (3, 0), (0, 6), (0, 5)]))
    assert host.state_hash() == before
    host.api.break_joint("bob")
    assert len(host.debug_lines()) == 2


def test_a_games_own_shapes_are_outlined_too(game):
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    body.position = (30, 10)
    ground = pymunk.Segment(space.static_body, (0, 40), (60, 40), 5)
    wall = pymunk.Poly(space.static_body, [(70, 0), (80, 0), (80, 40)])
    space.add(body, pymunk.Circle(body, 2, (1, 0)), ground, wall)
    host = game.start(space=space)
    host.adopt(ground, name="ground")
    host.adopt(body, name="ball")
    host.step()
    bounds = {
        line.node.name: [*line.points.min(axis=0)[:2], *line.points.max(axis=0)[:2]]
        for line in host.debug_lines()
    }
    assert bounds == {
        "world": approx([70, 0, 80, 40]),
        "ground": approx([-5, 35, 65, 45]),
        "ball": approx([29, 8, 33, 12]),
    }


def test_the_ids_of_transforms_stand_for_their_nodes(game):
    host = game.start({"name": "post", "position": [3, 4], "body": {"velocity": [1, 0]}})
    (node_id,) = host.transforms().ids
    assert host.api.distance(node_id, (0, 0)) == 5
    assert host.api.velocity(node_id).x == 1
