"""The `physics` builtins."""

import pytest

from jostle import Vec3
from kit import GROUND, crate


def contacts_of(host):
    heard = []
    for name in ("collision_enter", "collision_exit", "trigger_enter", "trigger_exit"):
        host.on(name, lambda event: heard.append((event.name, event.sender.name)))
    return heard


def test_paused_physics_takes_single_steps_and_gathers_no_force(game):
    source = 'function fixed_update() push("box", 60, 0, 0) end'
    host = game.run(source, crate("box"), ticks=0)
    host.api.physics.pause(True)
    host.step(10)
    assert (host.tick, host.find("box").position) == (10, (0, 0, 0))
    host.api.physics.step(3)
    host.step(10)
    assert host.find("box").velocity == pytest.approx((3, -9.81 * 3 / 60, 0))
    assert host.api.physics.is_paused()
    host.api.physics.pause(False)
    host.step()
    assert host.find("box").velocity.x == pytest.approx(4)


def test_an_ignored_pair_parts_and_meets_again(game):
    host = game.start(GROUND, crate("low", (0, 0.5)), crate("top", (0, 1.5)))
    host.step(120)
    top, heard = host.find("top"), contacts_of(host)
    host.api.physics.ignore_pair("low", top)
    host.step(120)
    assert top.y == pytest.approx(0.5, abs=0.02)
    assert [name for name, who in heard if who == "low"] == ["collision_exit"]
    top.enabled = False
    top.position, top.enabled = (0, 2), True
    host.step(120)
    assert top.y == pytest.approx(0.5, abs=0.02)
    host.api.physics.ignore_pair(top, "low", False)
    host.step()
    assert ("collision_enter", "low") in heard


@pytest.mark.parametrize("mover", [{"body": {"ccd": True}}, {"character": {}}])
def test_fast_bodies_and_characters_ignore_a_pair_too(game, mover):
    host = game.start(GROUND, {"name": "mover", "position": [0, 30], **mover})
    host.api.physics.ignore_pair("mover", "ground")
    host.step(200)
    assert host.find("mover").y < -10


def test_a_new_node_inherits_no_ignored_pair(game):
    host = game.start(GROUND, crate("old", (0, 0.5)))
    host.api.physics.ignore_pair("old", "ground")
    host.find("old").destroy()
    host.step()
    new = host.spawn(crate("new", (0, 0.5)))
    host.step(30)
    assert new.y == pytest.approx(0.5, abs=0.02)
    host.api.physics.ignore_pair("default", "static")
    host.step(60)
    assert new.y < 0


def test_shifting_the_origin_changes_nothing_but_the_numbers(game):
    nodes = [
        GROUND,
        {"name": "zone", "position": [0, 1], "collider": {"trigger": True}},
        {"name": "group", "position": [0, 0.5], "children": [crate("nested")]},
        crate("lift", (20, 3), body={"type": "kinematic", "velocity": [1, 0]}),
        {"name": "rider", "position": [20, 4.45], "character": {}},
        {"name": "flag", "position": [-20, 9], "cloth": {"pin": "left"}},
        crate("bob", (5, 5), joint={"kind": "hinge", "anchor": [-2, 0]}),
        crate("hung", (-5, 5), joint={"kind": "rope", "target_anchor": [-6, 7]}),
    ]
    still, shifted, origin = game.start(*nodes), game.start(*nodes), Vec3(1000, -300, 0)
    for host in (still, shifted):
        host.step(20)
    heard = contacts_of(shifted)
    shifted.api.physics.shift_origin(origin)
    for host in (still, shifted):
        host.step(40)
    assert heard == []
    for before, after in zip(still.nodes, shifted.nodes, strict=True):
        assert after.world_position + origin == pytest.approx(before.world_position, abs=0.01)
    tips = [host.find("flag").cloth.points[-1] for host in (still, shifted)]
    assert tips[1] + origin == pytest.approx(tips[0], abs=0.01)
    assert shifted.camera.position + origin == pytest.approx(still.camera.position)
