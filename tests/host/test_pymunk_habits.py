"""What pymunk does behind a game's back, which a host on the game's space must allow for."""

import math
import pickle

import pymunk
import pytest
from pytest import approx

import jostle

DOWN = (0, 1)


@pytest.fixture
def space():
    space = pymunk.Space()
    space.gravity, space.sleep_time_threshold = (0, 900), 0.3
    return space


@pytest.fixture
def floor(space):
    floor = pymunk.Segment(space.static_body, (0, 400), (600, 400), 5)
    space.add(floor)
    return floor


@pytest.fixture
def host(space, floor, tmp_path):
    with jostle.Host({}, tmp_path, space=space, strict=True) as host:
        yield host


def ball(space, position=(300, 386)):
    body = pymunk.Body(2, 100)
    body.position = position
    space.add(body, pymunk.Circle(body, 10))
    return body


def off_and_on(host, node):
    node.enabled = False
    host.step()
    node.enabled = True


@pytest.mark.parametrize(
    "deed",
    [
        lambda host, node: host.api.sleep(node),
        lambda host, node: host.api.physics.ignore_pair(node, host.adopt(ball(host.space))),
        off_and_on,
    ],
)
def test_a_mass_outlasts_the_density_of_a_shape(host, space, deed):
    body = pymunk.Body()
    shape = pymunk.Circle(body, 10, (3, 0))
    shape.density = 0.01
    space.add(body, shape)
    body.moment = math.inf
    node = host.adopt(body)
    node.body.mass = 50
    host.step()
    deed(host, node)
    host.step()
    assert (node.body.mass, body.mass, body.moment) == (50, 50, math.inf)
    assert (body.center_of_gravity, body.position.x) == ((3, 0), approx(0))


@pytest.mark.parametrize("is_adopted", [True, False])
def test_a_motor_turns_against_the_games_static_shapes(host, space, floor, is_adopted):
    target = host.adopt(floor) if is_adopted else host.find("world")
    node = host.adopt(ball(space, (300, 100)))
    node.set_joint(kind="hinge", target=target, motor_speed=90, motor_force=1e6)
    host.step(3)
    assert node.joint.speed == approx(90)


def test_a_collision_with_a_concave_collider_can_be_refused(host, space):
    host.spawn({"collider": {"shape": "heightfield", "heights": [0, 0], "size": [99, 1]}}, (0, 20))
    space.on_collision(begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False))
    body = ball(space, (0, 0))
    host.step(30)
    assert body.velocity.y == approx(450)


def test_a_sweep_sees_a_shape_that_was_changed_in_place(host, space, floor):
    node, [circle] = host.adopt(floor), ball(space, (900, 100)).shapes

    def distances():
        return [host.api.spherecast((x, 0), 5, DOWN, 999).distance for x in (300, 900)]

    assert distances() == approx([390, 85])
    node.y = 500
    circle.unsafe_set_radius(30)
    space.reindex_shape(circle)
    assert distances() == approx([490, 65])


def destroy_a_node(host, body):
    host.adopt(body).destroy()
    host.step()


def disable_a_node(host, body):
    host.adopt(body).enabled = False


def step_the_space(host, body):
    body.velocity = (0, -500)
    host.space.step(0.1)


def remove_a_body(host, body):
    host.space.remove(*body.shapes, body)


PARTINGS = [destroy_a_node, disable_a_node, step_the_space, remove_a_body]


@pytest.mark.parametrize("part", PARTINGS)
def test_a_handler_may_ask_but_not_edit_whatever_set_it_off(host, space, part):
    body, other, heard = ball(space), host.adopt(ball(space, (100, 0))), []
    wall = host.spawn({"collider": {}}, (900, 0))

    def separate(*_):
        heard.append((host.api.raycast((500, 0), DOWN, 999).distance, other.x))
        for edit in (lambda: host.spawn({"body": {}, "collider": {}}), host.step):
            with pytest.raises(jostle.JostleError, match="cannot"):
                edit()
            heard.append("refused")

    space.on_collision(separate=separate)
    host.step(5)
    other.x, wall.x = 101, 901
    part(host, body)
    assert heard == [(approx(395), 101), "refused", "refused"]
    assert host.api.raycast((901, -5), DOWN, 9).node == wall


def test_a_handler_may_cast_at_the_collider_that_is_leaving(host, space):
    node, heard = host.spawn({"body": {}, "collider": {"size": [20, 20]}}, (300, 386)), []
    space.on_collision(separate=lambda *_: heard.append(host.api.raycast_all((300, 0), DOWN, 999)))
    host.step(5)
    node.destroy()
    host.step()
    [hits] = heard
    assert hits[-1].node.name == "world"


def mark_the_space(arbiter, space, data):
    space.iterations = data


@pytest.mark.parametrize("copy", [pymunk.Space.copy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("is_closed", [False, True])
def test_a_copy_of_the_space_has_only_the_games_callbacks(host, space, copy, is_closed):
    space.on_collision(begin=mark_the_space, data=7)
    node, heard = host.adopt(ball(space, (300, 300))), []
    host.on("collision_enter", heard.append)
    host.spawn({"body": {}, "joint": {"kind": "wheel", "motor_speed": 90}})
    host.step()
    if is_closed:
        host.close()
    twin = copy(space)
    for _ in range(60):
        twin.step(1 / 60)
    assert (twin.iterations, next(iter(twin.bodies)).position.y) == (7, approx(385, abs=1))
    assert (space.iterations, heard) == (10, [])
    assert is_closed or node.y == approx(300)


def test_a_scenes_own_space_can_be_copied(tmp_path):
    with jostle.Host({"nodes": [{"body": {}, "collider": {"restitution": 1}}]}, tmp_path) as host:
        host.step()
        twin = host.space.copy()
        twin.step(1)
        assert next(iter(twin.bodies)).velocity.y < -9 < host.nodes[0].vy


@pytest.mark.parametrize("is_adopted", [True, False])
@pytest.mark.parametrize("is_disabled", [False, True])
def test_the_games_joint_waits_while_neither_body_is_dynamic(host, space, is_adopted, is_disabled):
    node = host.adopt(ball(space, (9, 100))) if is_adopted else host.spawn({"body": {}}, (9, 100))
    space.add(pymunk.PinJoint(space.static_body, node.native, (9, 0), (0, 0)))
    for kind in ("static", "kinematic", "static", "dynamic"):
        node.body.type = kind
        if is_adopted and is_disabled:
            off_and_on(host, node)
        host.step(20)
        assert (node.y, space.static_body.velocity) == (approx(100, abs=0.1), (0, 0))
    assert len(space.constraints) == 1


def test_what_nobody_adopted_wakes_when_its_floor_is_moved(host, space, floor):
    node, body = host.adopt(floor), ball(space)
    host.step(60)
    assert body.is_sleeping
    node.y = 500
    host.step(60)
    assert body.position.y == approx(485, abs=1)


def test_what_sleeps_on_a_static_body_wakes_when_that_gets_a_new_type(host, space):
    shelf = pymunk.Body(body_type=pymunk.Body.STATIC)
    space.add(shelf, pymunk.Poly.create_box(shelf, (100, 20)))
    node, body = host.adopt(shelf), ball(space, (0, -20))
    host.step(60)
    assert body.is_sleeping
    node.body.type, node.vy = "kinematic", 100
    host.step(60)
    assert body.position.y == approx(80, abs=2)


def test_a_new_gravity_wakes_every_body(host, space):
    bodies = [ball(space, (50 + 40 * place, 386)) for place in range(8)]
    host.step(60)
    assert all(body.is_sleeping for body in bodies)
    host.api.set_gravity((0, -900))
    host.step()
    assert [body.velocity.y for body in bodies] == approx([-15] * 8, abs=0.1)


def test_a_body_stays_awake_while_the_games_joint_ties_it_to_one_that_is(host, space):
    top, bottom = ball(space, (300, 0)), ball(space, (300, 50))
    space.add(pymunk.PinJoint(top, bottom))
    host.api.sleep(host.adopt(top))
    host.step(30)
    assert bottom.position.y - top.position.y == approx(50)
