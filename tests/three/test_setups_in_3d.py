import math

import pytest
from pytest import approx

from jostle.files.folder import shipped_setups
from kit import crate

GROUND = {"name": "ground", "position": [0, -1, 0], "collider": {"size": [400, 2, 400]}}
POOL = {"prefab": "water", "position": [0, -10, 0], "water": {"size": [400, 20, 400]}}
CORK = crate("cork", (0, 1, 2), body={"mass": 500})


def setup(prefab, position=(0, 0, 0), **fields):
    return {"name": "it", "prefab": prefab, "position": list(position), **fields}


@pytest.fixture
def run(game):
    def run(ticks, *nodes, **world):
        host = game.start(*nodes, world={"dimensions": 3, **world})
        host.step(ticks)
        return host

    return run


@pytest.mark.parametrize("name", shipped_setups())
def test_each_can_be_spawned_turned(run, name):
    host = run(1, GROUND)
    copy = host.api.spawn(name, (0, 5, 9), rotation=(0, 70, 0))
    host.step(30)
    assert copy.name == name and copy.position.distance((0, 5, 9)) < 2
    assert not host.errors and not host.warnings


@pytest.mark.parametrize(("key", "sign"), [("w", -1), ("down", 1)])
def test_the_car_drives_by_its_keys_and_stops(run, key, sign):
    host = run(60, GROUND, setup("car", (0, 1, 0)))
    car = host.find("it")
    assert car.y == approx(0.9, abs=0.02)
    host.press(key)
    host.step(150)
    assert car.z * sign > 10 and abs(car.x) < 0.1
    host.release(key)
    host.step(180)
    assert car.velocity.length() < 0.01


@pytest.mark.parametrize(("key", "sign"), [("a", -1), ("d", 1)])
def test_the_car_steers_and_stays_on_its_wheels(run, key, sign):
    host = run(30, GROUND, setup("car", (0, 1, 0)))
    car = host.find("it")
    car.throttle = 1
    host.step(120)
    host.press(key)
    host.step(60)
    assert car.x * sign > 2 and host.api.forward(car).x * sign > 0.5
    for _ in range(10):
        host.step(20)
        assert host.api.up(car).y > 0.95


@pytest.mark.parametrize("tilt", [(20, 0, 0), (0, 0, 20)])
def test_the_car_parks_on_a_slope_and_drives_off(run, tilt):
    slope = {"rotation": tilt, "collider": {"size": [200, 1, 200]}}
    host = run(120, slope, setup("car", (0, 1.5, 0), rotation=tilt, body={"mass": 1100}))
    car = host.find("it")
    parked = car.position
    host.step(300)
    assert car.position == approx(parked, abs=0.02)
    car.throttle = 1
    host.step(180)
    assert car.z < parked.z - 5


def test_the_ship_rights_itself_sails_and_steers(run):
    host = run(600, POOL, setup("ship", (0, 0.5, 0), rotation=40))
    ship = host.find("it")
    assert host.api.up(ship).y > 0.998 and 0 < ship.y < 0.5
    ship.throttle = 1
    host.step(240)
    ahead = host.api.forward(ship)
    assert ship.velocity.dot(ahead) > 3 and ahead.z < -0.9
    ship.steering = 1
    host.step(180)
    assert ahead.cross(host.api.forward(ship)).y > 0.5 and host.api.up(ship).y > 0.97


def test_water_floats_and_the_river_carries(run):
    assert run(900, setup("water", (0, -2, 0)), CORK).find("cork").y == approx(0, abs=0.1)
    assert run(300, setup("river", (0, -1.5, 0)), CORK).find("cork").vx > 2


def test_the_ocean_has_waves_and_no_shore(run):
    host = run(600, setup("ocean", (0, -15, 5000)), CORK)
    heights = []
    for _ in range(30):
        host.step(10)
        heights.append(host.find("cork").y)
    assert -1 < min(heights) < max(heights) - 0.2 < 1


@pytest.mark.parametrize("name", ["flag", "banner", "curtain"])
def test_cloths_hang_on_and_billow_out_of_their_plane(run, name):
    points = run(180, setup(name), wind=[0, 0, 12]).find("it").cloth.points
    assert points[0].z == 0 and sum(point.z for point in points) / len(points) > 0.1


def test_the_wind_zone_blows_light_things_furthest(run):
    things = crate("light", (-4, 0, 3)), crate("heavy", (-4, 0, -3), body={"mass": 500})
    host = run(40, setup("wind_zone"), *things, gravity="zero")
    assert host.find("light").vx > max(2, 10 * host.find("heavy").vx)


def test_the_jump_pad_launches(run):
    host = run(90, GROUND, setup("jump_pad", (0, 0.1, 0)), crate("box", (0, 2, 0.5)))
    assert host.find("box").y == approx(1.5 + 12**2 / (2 * 9.81), abs=0.5)


def test_the_attractor_pulls(run):
    host = run(20, setup("attractor"), crate("box", (0, 3, 4)), gravity="zero")
    assert host.find("box").velocity.normalized() == approx((0, -0.6, -0.8), abs=1e-4)


def test_the_tornado_lifts_and_whirls(run):
    box = run(75, GROUND, setup("tornado"), crate("box", (1, 0.5, 0), preset="crate")).find("box")
    assert box.y > 4 and box.position.cross(box.velocity).y > 1


def test_the_door_swings_about_its_upright_edge_and_shuts(run):
    host = run(1, setup("hinge_door"))
    door = host.find("it")
    host.api.apply_impulse(door, (40, 0, 0))
    host.step(20)
    assert 30 < abs(door.joint.position) < 112 and door.y == approx(0, abs=0.01)
    host.step(600)
    assert door.position == approx((0, 0, 0), abs=0.05)


def test_the_chain_holds_a_load_that_swings_any_way(run):
    load = crate("load", (0, -2.5, 0), body={"mass": 20, "velocity": [1, 0, 2]})
    load["joint"] = {"kind": "ball", "target": "link_8", "anchor": [0, 0.5, 0]}
    host = run(30, setup("chain"), load)
    assert host.find("load").z > 0.5
    for _ in range(20):
        host.step(15)
        assert host.find("load").position.length() == approx(2.5, abs=0.2)


def test_the_crate_stack_stands_until_the_wrecking_ball_comes(run):
    def top(*others):
        host = run(240, GROUND, setup("crate_stack"), *others)
        return host.api.find_all("crate")[-1].world_position

    assert top() == approx((0, 2.5, 0), abs=0.05)
    ball = {"prefab": "wrecking_ball", "position": [0, 5.4, 0.5], "rotation": [0, 90, 0]}
    assert top(ball).distance((0, 2.5, 0)) > 1


def test_the_ragdoll_falls_in_one_piece(run):
    torso = run(300, GROUND, setup("ragdoll", (0, 4, 0), rotation=(30, 0, 20))).find("it")
    limbs = [each for each in torso.children() if each.joint]
    assert len(limbs) == 9 and torso.y < 0.6
    for limb in limbs:
        assert 0 < limb.world_position.y < 1
        assert math.dist(limb.world_position, limb.joint.target.world_position) < 0.55
