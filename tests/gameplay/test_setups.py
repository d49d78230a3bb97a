import math

import pytest
from pytest import approx

import jostle
from jostle.files.folder import shipped_setups
from kit import GROUND, WEIGHTLESS, crate


def setup(prefab, position=(0, 0), **fields):
    return {"name": "it", "prefab": prefab, "position": list(position), **fields}


def run(game, ticks, *nodes, **options):
    host = game.start(*nodes, **options)
    host.step(ticks)
    return host


POOL = {"prefab": "water", "position": [0, -10], "water": {"size": [400, 20, 40]}}
CORK = crate("cork", (0, 1), body={"mass": 500})


@pytest.mark.parametrize("name", shipped_setups())
def test_each_can_be_spawned_twice_under_any_name(game, name):
    host = game.start(GROUND)
    copies = [host.api.spawn(name, (x, 5), name="mine") for x in (-20, 20)]
    host.step(30)
    for copy in copies:
        family = [copy, *copy.children()]
        targets = [each.joint.target for each in family if each.joint]
        assert all(target is None or target in family for target in targets)
        assert copy.color is not None
    assert not host.errors and not host.warnings


def test_fields_are_overridden_one_by_one(game):
    flag = game.start(setup("flag", cloth={"wind": 2})).find("it").cloth
    assert (flag.wind, flag.pin) == (2, "left")


def test_a_scenes_prefab_hides_a_setup_and_may_build_on_it(game):
    prefabs = {"car": {"tags": ["toy"]}, "flag": {"prefab": "flag", "cloth": {"wind": 3}}}
    host = game.start({"prefab": "car"}, {"prefab": "flag"}, prefabs=prefabs)
    assert host.find("car").body is None
    assert (host.find("flag").cloth.wind, host.find("flag").cloth.pin) == (3, "left")


def test_a_near_miss_names_the_setup(game):
    with pytest.raises(jostle.SceneError, match="did you mean 'tornado'"):
        game.start(setup("tornadoe"))


@pytest.mark.parametrize(("key", "sign"), [("d", 1), ("left", -1)])
def test_the_car_drives_by_its_keys_and_stops(game, key, sign):
    host = run(game, 30, GROUND, setup("car", (0, 1)))
    car = host.find("it")
    host.press(key)
    host.step(150)
    assert car.x * sign > 10 and abs(car.roll) < 0.2
    host.release(key)
    host.step(300)
    assert car.asleep and abs(car.roll) < 0.05


def test_the_car_parks_on_a_slope_and_climbs_it(game):
    slope = {"rotation": 20, "collider": {"size": [200, 1, 20]}}
    host = run(game, 120, slope, setup("car", (0, 1.5), rotation=20))
    car = host.find("it")
    parked = car.position
    host.step(300)
    assert car.position == approx(parked, abs=0.02)
    car.throttle = 1
    host.step(180)
    assert car.y > parked.y + 2


def test_params_set_the_cars_speed_and_turn_off_its_keys(game):
    params = {"throttle": 0.5, "top_speed": 8, "keys": False}
    scripts = [{"file": "@jostle/car.lua", "params": params}]
    host = game.start(GROUND, setup("car", (0, 1), scripts=scripts))
    host.press("a")
    host.step(240)
    assert host.find("it").vx == approx(4, abs=0.1)


def test_a_driven_car_reloads_and_replays(game):
    game.write("driver.behavior", 'on tick\n  find("it").throttle = 1\nend')
    game.save(GROUND, setup("car", (0, 1)), {"scripts": ["driver.behavior"]})
    host = game.load(record=game.root / "run.jsonl")
    host.step(60)
    assert host.reload().ok
    host.step(30)
    assert host.find("it").x > 2
    final = host.state_hash()
    host.close()
    with jostle.replay(game.root / "run.jsonl").host as again:
        assert again.state_hash() == final


def test_the_ship_rights_itself_sails_and_steers(game):
    host = run(game, 600, POOL, setup("ship", (0, 0.5), rotation=40))
    ship = host.find("it")
    assert abs(ship.roll) < 0.03 and 0 < ship.y < 0.5
    ship.throttle = 1
    host.step(240)
    assert ship.vx > 3 and abs(ship.roll) < 0.15
    ship.throttle, ship.steering = 0, -1
    host.step(240)
    assert -0.5 < ship.roll < -0.03


def test_a_ship_on_land_goes_nowhere(game):
    host = game.start(setup("ship"), world=WEIGHTLESS)
    host.press("d")
    host.step(30)
    assert host.find("it").x == 0


def test_water_floats_and_the_river_carries(game):
    assert run(game, 900, setup("water", (0, -2)), CORK).find("cork").y == approx(0, abs=0.1)
    assert run(game, 300, setup("river", (0, -1.5)), CORK).find("cork").vx > 2


def test_the_ocean_has_waves_and_no_shore(game):
    host = run(game, 900, setup("ocean", (5000, -15)), CORK)
    heights = []
    for _ in range(30):
        host.step(10)
        heights.append(host.find("cork").y)
    assert -1 < min(heights) < max(heights) - 0.2 < 1


@pytest.mark.parametrize("name", ["flag", "banner", "curtain"])
def test_cloths_hang_on_and_blow_about(game, name):
    calm, blown = (
        run(game, 180, setup(name), world={"wind": [wind, 0]}).find("it").cloth.points
        for wind in (0, 12)
    )
    assert blown[0] == calm[0]
    assert sum(b.x - a.x for a, b in zip(calm, blown, strict=True)) / len(calm) > 0.1


def test_the_wind_zone_blows_light_things_furthest(game):
    things = crate("light", (-4, 1)), crate("heavy", (-4, -1), body={"mass": 500})
    host = run(game, 40, setup("wind_zone"), *things, world=WEIGHTLESS)
    assert host.find("light").vx > max(2, 10 * host.find("heavy").vx)


def test_the_jump_pad_launches(game):
    host = game.start(GROUND, setup("jump_pad", (0, 0.1)), crate("box", (0, 2)))
    host.step(90)
    assert host.find("box").y == approx(1.5 + 12**2 / (2 * 9.81), abs=0.5)


def test_the_attractor_pulls(game):
    host = run(game, 20, setup("attractor"), crate("box", (3, 4)), world=WEIGHTLESS)
    assert host.find("box").velocity.normalized() == approx((-0.6, -0.8, 0))


def test_the_tornado_lifts(game):
    host = run(game, 75, GROUND, setup("tornado"), crate("box", (1, 0.5), preset="crate"))
    assert host.find("box").y > 4


@pytest.mark.parametrize("world", [{}, WEIGHTLESS])
def test_the_door_swings_open_and_shuts(game, world):
    host = game.start(setup("hinge_door"), world=world)
    door = host.find("it")
    host.api.apply_impulse(door, (90, 0))
    host.step(20)
    assert 30 < door.joint.position < 112
    host.step(600)
    assert door.position == approx((0, 0, 0), abs=0.05)


def test_the_chain_holds_a_load(game):
    load = crate("load", (0, -2.5), body={"mass": 20, "velocity": [2, 0]})
    load["joint"] = {"kind": "ball", "target": "link_8", "anchor": [0, 0.5]}
    host = game.start(setup("chain"), load)
    for _ in range(20):
        host.step(15)
        assert host.find("load").position.length() == approx(2.5, abs=0.2)


def test_the_crate_stack_stands_until_the_wrecking_ball_comes(game):
    def top(*others):
        host = run(game, 240, GROUND, setup("crate_stack"), *others)
        return host.api.find_all("crate")[-1].world_position

    assert top() == approx((0, 2.5, 0), abs=0.05)
    assert top({"prefab": "wrecking_ball", "position": [-1.5, 5.2]}).distance((0, 2.5)) > 1


def test_the_ragdoll_falls_in_one_piece(game):
    host = run(game, 300, GROUND, setup("ragdoll", (0, 4), rotation=30))
    torso = host.find("it")
    limbs = [each for each in torso.children() if each.joint]
    assert len(limbs) == 9 and torso.y < 0.6
    for limb in limbs:
        assert 0 < limb.world_position.y < 1
        assert math.dist(limb.world_position, limb.joint.target.world_position) < 0.55
