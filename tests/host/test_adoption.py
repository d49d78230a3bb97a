"""A host on a game's own pymunk space, in pixels with Y down."""

import math

import pymunk
import pytest
from pytest import approx

import jostle
from kit import texts

REPORTER = """
    function on_collision_enter(node, other) log("hit " .. other.name) end
    function on_collision_exit(node, other) log("left " .. other.name) end
    function on_trigger_enter(node, other) log("entered " .. other.name) end
"""


@pytest.fixture
def space():
    space = pymunk.Space()
    space.gravity = (0, 900)
    return space


@pytest.fixture
def floor(space):
    floor = pymunk.Segment(space.static_body, (0, 400), (600, 400), 5)
    floor.friction = 0.5
    space.add(floor)
    return floor


def ball(space, position=(300, 350), moment=100, **settings):
    body = pymunk.Body(2, moment)
    body.position = position
    shape = pymunk.Circle(body, 10)
    for name, value in settings.items():
        setattr(shape, name, value)
    space.add(body, shape)
    return body


def reporting(game, host, body):
    node = host.adopt(body, name="ball")
    node.attach(game.write("reporter.lua", REPORTER))
    return node


def test_adoption_changes_nothing_about_how_the_space_runs(game):
    def build():
        space = pymunk.Space()
        space.gravity, space.damping, space.iterations = (0, 900), 0.8, 7
        space.sleep_time_threshold = 0.3
        floor = pymunk.Segment(space.static_body, (-5000, 400), (5000, 400), 5)
        floor.friction, floor.elasticity = 0.5, 0.5
        space.add(floor)
        bodies = [ball(space, (300 + n, 350 - 25 * n), friction=0.4) for n in range(5)]
        bodies[0].center_of_gravity = (2, 0)
        return space, bodies

    (plain, expected), (space, bodies) = build(), build()
    host = game.start(space=space, world={"gravity": "moon", "iterations": 50})
    nodes = [host.adopt(body) for body in bodies]
    for _ in range(200):
        for each in (expected[1], bodies[1]):
            each.apply_force_at_local_point((30, 0), (0, 1))
        plain.step(1 / 60)
        host.step()
    assert [body.position for body in bodies] == [body.position for body in expected]
    assert [node.position[:2] for node in nodes] == [body.position for body in expected]
    assert (host.space, nodes[0].native, space.iterations) == (space, bodies[0], 7)
    assert host.api.gravity() == (0, 900, 0)


@pytest.mark.parametrize("is_late", [False, True])
def test_the_games_handlers_go_on(game, space, floor, is_late):
    heard = []

    def listen():
        space.on_collision(7, begin=lambda *_: heard.append("typed"))
        space.on_collision(
            begin=lambda _arbiter, _space, data: heard.append(data),
            separate=lambda *_: heard.append("parted"),
            data="wild",
        )

    if not is_late:
        listen()
    host, body = game.start(space=space), ball(space, collision_type=7)
    reporting(game, host, body)
    host.step()
    if is_late:
        listen()
    host.step(30)
    body.position = (300, 100)
    host.step(2)
    assert (heard, texts(host)) == (["typed", "wild", "parted"], ["hit world", "left world"])
    host.close()
    for _ in range(60):
        space.step(1 / 60)
    assert heard[3:5] == ["typed", "wild"]


def test_a_collision_that_the_game_refuses_is_not_reported(game, space, floor):
    space.on_collision(7, begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False))
    host = game.start(space=space)
    node = reporting(game, host, ball(space, collision_type=7))
    host.step(40)
    assert (texts(host), node.position.y > 450) == ([], True)


def test_each_side_sees_what_the_other_writes(game, space):
    space.gravity = (0, 0)
    host, body = game.start(space=space), ball(space)
    node = host.adopt(body)
    source = """
        function fixed_update(node) log(node.position.x, node.velocity.y, node.body.mass) end
        function update(node) apply_impulse(node, vec2(8, 0)) end
    """
    node.attach(game.write("s.lua", source))
    body.position, body.velocity, body.mass = (50, 50), (0, 60), 4
    assert (node.position, node.body.mass) == ((50, 50, 0), 4)
    host.step()
    assert (texts(host), body.velocity, body.moment) == (["50 60 4"], (2, 60), 100)
    node.position, node.body.mass = (7, 8), 8
    assert (body.position, body.mass, body.moment) == ((7, 8), 8, 200)
    body.position = (200, 0)
    assert host.api.raycast((0, 0), (1, 0), 500).distance == approx(190)


def test_forces_from_both_sides_add_up(game, space):
    space.gravity = (0, 0)
    host, body = game.start(space=space), ball(space)
    source = "function fixed_update(n) apply_force(n, vec2(120, 0)) n.vy = 5 end"
    host.adopt(body).attach(game.write("s.lua", source))
    host.on_tick(lambda: body.apply_impulse_at_local_point((0, 2)))
    body.force = (240, 0)
    host.step()
    assert body.velocity == approx((3, 6))


def test_a_body_that_cannot_turn_takes_a_gravity_scale_and_changes_type(game, space):
    host, body = game.start(space=space), ball(space, moment=math.inf)
    node = host.adopt(body)
    node.body.gravity_scale = 0
    host.step(10)
    assert (body.position, body.angle, body.moment) == ((300, 350), 0, math.inf)
    body.body_type = pymunk.Body.KINEMATIC
    host.step()
    assert node.body.type == "kinematic"
    node.body.update({"type": "dynamic", "gravity_scale": 1})
    host.step()
    assert (body.mass, body.moment, body.velocity.y) == (2, math.inf, approx(15))


def test_filters_are_kept_and_rays_skip_the_caller(game, space, floor):
    floor.filter = pymunk.ShapeFilter(group=1)
    host = game.start({"name": "crate", "position": [100, 380], "body": {}}, space=space)
    node = host.adopt(ball(space, filter=pymunk.ShapeFilter(group=1)))
    source = "function start(n) log(raycast(n.position, vec2(0, 1), 99).node.name) end"
    node.attach(game.write("s.lua", source))
    host.step(60)
    assert (texts(host), node.position.y > 450) == (["world"], True)
    assert host.find("crate").position.y == approx(394.5, abs=1)
    assert host.api.raycast((500, 0), (0, 1), 999, layers=["enemy"]) is None
    assert host.api.raycast((500, 0), (0, 1), 999, layers=["static"]).node.name == "world"


def test_a_static_sensor_is_a_trigger_that_can_be_moved_and_destroyed(game, space):
    coin = pymunk.Circle(space.static_body, 8, (100, 400))
    coin.sensor = True
    space.add(coin)
    host = game.start(space=space)
    node = host.adopt(coin, name="coin", tags=["loot"])
    reporting(game, host, ball(space))
    assert (host.tagged("loot"), node.position) == ([node], (100, 400, 0))
    node.position = (300, 400)
    host.step(30)
    assert (texts(host), coin.offset) == (["entered coin"], (300, 400))
    node.destroy()
    host.step()
    assert coin not in space.shapes


def test_a_body_that_is_adopted_at_rest_knows_what_it_touches(game, space, floor):
    body = ball(space)
    for _ in range(60):
        space.step(1 / 60)
    host = game.start(space=space)
    node = reporting(game, host, body)
    host.step(5)
    assert (texts(host), host.api.grounded(node)) == (["hit world"], True)


def test_removal_goes_both_ways(game, space, floor):
    host = game.start(space=space)
    first, second = ball(space), ball(space, (100, 350))
    space.add(pymunk.PinJoint(second, space.static_body))
    nodes = [host.adopt(first), host.adopt(second), host.spawn({"body": {}})]
    host.step(30)
    for body in (first, nodes[2].native):
        space.remove(body, *body.shapes)
    nodes[1].destroy()
    host.step()
    assert [node.name for node in host.nodes] == ["world"]
    assert (list(space.bodies), list(space.shapes), list(space.constraints)) == ([], [floor], [])
    space.add(first, *first.shapes)
    assert host.adopt(first).alive


MID_STEP_EDITS = {
    "collider": lambda host, node: setattr(node.collider, "friction", 0.3),
    "enabled": lambda host, node: setattr(node, "enabled", False),
    "position": lambda host, node: setattr(node, "x", 5),
    "sleep": lambda host, node: host.api.sleep(node),
    "impulse": lambda host, node: host.api.apply_impulse(node, (1, 0)),
    "joint": lambda host, node: node.set_joint(kind="hinge"),
    "spawn": lambda host, node: host.spawn({"body": {}}, node),
    "script": lambda host, node: node.script("s").call("hop"),
}


@pytest.mark.parametrize("edit", MID_STEP_EDITS)
def test_a_handler_may_not_edit_a_node_but_may_ask_for_that(game, space, floor, edit):
    host, refusals, done = game.start(space=space), [], []
    script = game.write("s.lua", "function hop() node.vy = -5 end")
    node = host.spawn({"body": {}, "collider": {"size": [20, 20]}, "scripts": [script]}, (300, 380))

    def begin(*_):
        try:
            MID_STEP_EDITS[edit](host, node)
        except jostle.JostleError as error:
            refusals.append(str(error))
        host.emit("landed")

    space.on_collision(begin=begin)
    host.on("landed", lambda _: done.append(MID_STEP_EDITS[edit](host, node)))
    while not refusals and host.tick < 30:
        host.step()
    assert "from a collision handler" in refusals[0]
    assert len(done) == 1


def test_a_body_that_a_handler_removes_still_hears_its_last_contact(game, space, floor):
    host, body = game.start(space=space), ball(space)
    space.on_collision(begin=lambda *_: space.remove(body, *body.shapes))
    node = reporting(game, host, body)
    host.step(30)
    assert (texts(host), node.alive) == (["hit world"], False)


def test_a_disabled_node_is_out_of_the_space_until_it_is_enabled(game, space, floor):
    host, body = game.start(space=space), ball(space)
    node = reporting(game, host, body)
    node.enabled = False
    host.step(30)
    assert (node.alive, body.space, body.position) == (True, None, (300, 350))
    node.enabled = True
    host.step(30)
    assert texts(host) == ["hit world"]


def test_a_new_scene_keeps_adopted_nodes_and_their_scripts(game, space, floor):
    game.write("next.json", '{"nodes": [{"name": "new", "body": {}}]}')
    host = game.start({"name": "old", "body": {}}, space=space)
    node = host.adopt(ball(space), name="ball")
    node.parent = "old"
    script = node.attach(game.write("s.lua", "n = 0 function fixed_update() n += 1 end"))
    host.step(3)
    host.api.scene.load("next")
    host.step(4)
    assert [each.name for each in host.nodes] == ["world", "ball", "new"]
    assert (script.state["n"], len(space.bodies), space.gravity) == (7, 2, (0, 900))


def test_a_character_stands_on_the_games_floor_and_jumps_up_the_screen(game, space, floor):
    hero = {"name": "hero", "position": [100, 300], "character": {}}
    host = game.start(hero, space=space, world={"units_per_metre": 32})
    host.step(60)
    assert host.api.jump("hero")
    host.step()
    assert host.find("hero").velocity.y < 0


def test_an_adopted_body_floats_in_the_scenes_water_and_hangs_from_a_joint(game, space):
    pool = {"position": [300, 500], "water": {"size": [400, 200], "density": 0.02}}
    host = game.start(pool, space=space)
    buoy, lamp = host.adopt(ball(space)), host.adopt(ball(space, (900, 0)))
    lamp.set_joint(kind="fixed")
    host.step(300)
    assert (buoy.position.y, lamp.position.y) == (approx(400, abs=30), approx(0, abs=1))


def test_the_game_may_clear_its_space_of_everything(game, space):
    space.sleep_time_threshold = 1
    host = game.start(space=space)
    node = host.adopt(ball(space))
    node.set_joint(kind="hinge")
    space.remove(*space.constraints, *space.shapes, *space.bodies)
    host.api.sleep(node)
    host.step()
    assert [each.name for each in host.nodes] == ["world"]


def test_mistakes_are_explained(game, space, floor, tmp_path):
    with pytest.raises(jostle.JostleError, match="cannot record with space="):
        game.start(space=space, record=tmp_path / "run.jsonl")
    with pytest.raises(TypeError, match=r"must be a pymunk\.Space"):
        game.start(space=3)
    with pytest.raises(jostle.JostleError, match="start with space="):
        game.start().adopt(floor)
    host, body, other = game.start(space=space), ball(space), pymunk.Space()
    with pytest.raises(ValueError, match="another host"):
        game.start(space=space)
    host.adopt(body, name="ball")
    for native, reason in [
        (body, "node 'ball' already"),
        (pymunk.Body(1, 1), "not in the space"),
        (ball(other), "another space"),
        (next(iter(ball(space).shapes)), r"adopt `shape\.body`"),
        (space.static_body, "adopt its shapes"),
        ("ball", "must be a pymunk body or shape"),
    ]:
        with pytest.raises(jostle.JostleError, match=reason):
            host.adopt(native)
    with pytest.raises(ValueError, match="cannot be destroyed"):
        host.find("world").destroy()
    assert len(host.nodes) == 2
