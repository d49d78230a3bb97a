"""The character and footing, against closed-form answers."""

import math
from itertools import pairwise

import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate, texts

STANDING = 0.905  # half the height, and the skin


def hero(position=(0, STANDING), name="hero", **fields):
    return {"name": name, "position": list(position), "character": fields}


def slab(position, size, name="slab", collider=None, **fields):
    collider = {"size": size, **(collider or {})}
    return {"name": name, "position": position, "collider": collider, **fields}


def lift(position, size, velocity, **fields):
    return slab(position, size, "lift", body={"type": "kinematic", "velocity": velocity}, **fields)


def terrain(*points, shape="segment"):
    return {"name": "terrain", "collider": {"shape": shape, "points": points}}


def start(*nodes, **world):
    host = jostle.Host({"world": world, "nodes": list(nodes)}, strict=True)
    return host, host.find("hero")


def stroll(host, direction, ticks):
    """Walk the hero, and give its position and whether it was grounded after each tick."""
    node, path = host.find("hero"), []
    for _ in range(ticks):
        host.api.walk(node, direction)
        host.step()
        path.append((node.position, node.grounded))
    return path


def always_grounded(path):
    return all(grounded for _, grounded in path)


def test_walk_lasts_one_tick_and_is_no_faster_for_a_long_direction():
    host, node = start(GROUND, hero())
    stroll(host, (30, 0), 1)
    assert node.velocity == approx((5, 0, 0))
    host.step(10)
    assert node.position == approx((5 / 60, STANDING, 0))
    stroll(host, (-0.5, 0), 60)
    assert node.x == approx(5 / 60 - 2.5)


@pytest.mark.parametrize(("metre", "sign"), [(1, 1), (1, -1), (50, -1)])
def test_a_jump_reaches_its_height_in_any_units_and_either_way_up(metre, sign):
    floor = slab([0, -sign * metre], [100 * metre, 2 * metre])
    world = {"units_per_metre": metre, "gravity": [0, -10 * sign * metre]}
    host, node = start(floor, hero((0, sign * STANDING * metre)), **world)
    assert host.api.jump(node)
    assert not host.api.jump(node)
    path = stroll(host, (0, 0), 80)
    assert max(at.y * sign for at, _ in path) / metre == approx(STANDING + 1.8, abs=0.01)
    assert node.grounded and node.up == (0, sign, 0)
    assert node.y * sign / metre == approx(STANDING)


@pytest.mark.parametrize("shape", ["segment", "mesh"])
def test_it_keeps_its_pace_and_its_feet_over_a_hill(shape):
    hill = terrain([-9, -1], [-9, 0], [1, 0], [4, 2.5], [7, 0], [30, 0], [30, -1], shape=shape)
    host, node = start(hill, hero())
    path = stroll(host, (1, 0), 120)
    assert always_grounded(path)
    assert [b.x - a.x for (a, _), (b, _) in pairwise(path)] == approx([5 / 60] * 119, abs=1e-3)
    assert node.y == approx(STANDING)


def test_it_cannot_climb_a_steep_slope_even_by_jumping():
    host, node = start(terrain([-9, 0], [1, 0], [11, 13]), hero())
    assert max(at.y for at, _ in stroll(host, (1, 0), 60)) == approx(STANDING)
    assert node.wall_normal.x < -0.7
    for _ in range(300):
        host.api.jump(node)
        assert stroll(host, (1, 0), 1)[0][0].y < STANDING + 1.9


def test_it_slides_down_a_steep_slope_and_stands_in_a_wedge():
    host, node = start(terrain([-5, 10], [0, 0], [5, 10]), hero((-2, 7)))
    host.step(180)
    assert node.x == approx(0, abs=1e-3)
    assert node.grounded and host.api.jump(node)


@pytest.mark.parametrize("pace", [1, 0.1])
@pytest.mark.parametrize(("height", "climbs"), [(0.1, True), (0.3, True), (0.33, False)])
def test_steps(height, climbs, pace):
    host, node = start(GROUND, slab([10.5, 0], [20, 2 * height]), hero())
    assert always_grounded(stroll(host, (pace, 0), 120))
    assert node.position[:2] == approx((10 * pace, STANDING + height) if climbs else (0.195, 0.905))


def test_stairs_up_and_down():
    stairs = [slab([11 + 0.3 * n, 0.1 + 0.2 * n], [20, 0.2], f"s{n}") for n in range(8)]
    host, node = start(GROUND, *stairs, hero())
    assert always_grounded(stroll(host, (1, 0), 60))
    assert node.y == approx(STANDING + 1.6)
    assert always_grounded(stroll(host, (-1, 0), 60))
    assert node.position == approx((0, STANDING, 0), abs=0.01)


def test_seams_between_tiles_catch_nothing():
    floor = [slab([x, -0.5], [1, 1], f"f{x}") for x in range(6)]
    wall = [slab([5, y + 0.5], [1, 1], f"w{y}") for y in range(6)]
    host, node = start(*floor, *wall, hero())
    stroll(host, (1, 0), 60)
    assert (node.x, node.wall_normal) == (approx(4.195), approx((-1, 0, 0)))
    host.api.jump(node)
    path = stroll(host, (1, 0), 80)
    assert max(at.y for at, _ in path) == approx(STANDING + 36 / 19.62, abs=0.01)
    assert node.y == approx(STANDING)


def test_a_ceiling_ends_a_jump_at_once_and_keeps_its_run():
    host, node = start(GROUND, slab([0, 2.5], [50, 1]), hero())
    host.api.jump(node)
    path = stroll(host, (1, 0), 20)
    assert sum(at.y > 1.094 for at, _ in path) == 1
    assert node.position == approx((5 / 3, STANDING, 0))


@pytest.mark.parametrize("one_way", [None, [0, 1]])
@pytest.mark.parametrize("velocity", [[2, 0], [0, 4], [-1, -8]])
def test_it_rides_a_platform(velocity, one_way):
    host, node = start(lift([0, -0.5], [4, 1], velocity, collider={"one_way": one_way}), hero())
    assert always_grounded(stroll(host, (0, 0), 60))
    assert node.position == approx((velocity[0], velocity[1] + STANDING, 0))
    assert node.velocity == approx((*velocity, 0))


def test_it_rides_a_scripted_platform_and_lands_back_on_it(game):
    game.write("lift.lua", "function fixed_update(node, dt) node.x = node.x + 3 * dt end")
    host = game.start(lift([0, -0.5], [2, 1], [0, 0], scripts=["lift.lua"]), hero())
    host.step(10)
    assert host.api.jump("hero")
    host.step(110)
    assert host.find("hero").position == approx((6, STANDING, 0), abs=0.06)


@pytest.mark.parametrize(("speed", "lands"), [(7, True), (6, False)])
def test_a_one_way_ledge_holds_only_what_got_right_over_it(speed, lands):
    host, node = start(GROUND, slab([0, 1.9], [4, 0.2], collider={"one_way": [0, 1]}), hero())
    host.api.jump(node, speed)
    host.step(120)
    assert node.y == approx(STANDING + 2 * lands)


def test_it_walks_through_the_side_of_a_one_way_ledge():
    host, node = start(GROUND, slab([3, 0.5], [2, 1], collider={"one_way": [0, 1]}), hero())
    stroll(host, (1, 0), 60)
    assert node.position == approx((5, STANDING, 0))


@pytest.mark.parametrize(("mass", "moves"), [(1, True), (25, True), (120, False)])
def test_it_pushes_what_its_strength_allows(mass, moves):
    host, node = start(GROUND, crate("box", (1.5, 0.5), body={"mass": mass}), hero())
    stroll(host, (1, 0), 120)
    box = host.find("box")
    assert box.x > 8 if moves else box.x == approx(1.5, abs=0.02)
    assert box.x - node.x == approx(0.8, abs=0.15)
    assert box.roll == approx(0, abs=0.02)


def test_it_stands_on_a_crate_which_falls_asleep():
    host, node = start(GROUND, crate("box", (0, 0.5), body={"mass": 25}), hero((0.2, 3)))
    host.step(240)
    assert node.grounded and node.position == approx((0.2, 1.9, 0), abs=0.02)
    assert host.find("box").asleep


def test_characters_block_each_other():
    host, node = start(GROUND, hero(), hero((3, STANDING), "other"))
    for _ in range(60):
        host.api.walk("other", (-1, 0))
        stroll(host, (1, 0), 1)
        assert host.find("other").x - node.x > 0.6
    assert node.x == approx(1.2, abs=0.1)


def test_a_moving_wall_shoves_it_and_a_press_leaves_it_above_the_floor():
    host, node = start(GROUND, lift([-2, 1], [1, 2], [2, 0]), hero())
    host.step(120)
    assert node.x == approx(2.805)
    host, node = start(terrain([-9, 0], [9, 0]), lift([0, 3], [6, 1], [0, -2]), hero())
    assert min(at.y for at, _ in stroll(host, (0, 0), 180)) > 0.9


def test_contacts_and_triggers_come_once_with_the_closing_speed(game):
    game.write(
        "ears.lua",
        """
        local function say(what, other, hit) log(what, other.name, math.floor(hit.speed + 0.5)) end
        function on_collision_enter(node, other, hit) say("hit", other, hit) end
        function on_collision_exit(node, other, hit) say("left", other, hit) end
        function on_trigger_enter(node, other, hit) log("in", other.name) end
        function on_trigger_exit(node, other, hit) log("out", other.name) end""",
    )
    gate = slab([2, 1], [0.2, 2], "gate", {"trigger": True})
    falling = {**hero((0, STANDING + 64 / 19.62)), "scripts": ["ears.lua"]}
    host = game.start(GROUND, gate, slab([4, 1], [1, 2], "wall"), falling)
    host.step(60)
    stroll(host, (1, 0), 60)
    host.step(10)
    host.find("wall").destroy()
    host.step(3)
    assert texts(host) == ["hit ground 8", "in gate", "out gate", "hit wall 5", "left wall 0"]


def test_impulses_blasts_and_set_velocity():
    host, node = start(GROUND, hero())
    host.api.apply_impulse(node, (700, 0))
    assert node.velocity == approx((10, 0, 0))
    host.step(90)
    assert 1.5 < node.x < 3 and node.velocity == (0, 0, 0)
    assert host.api.explode(node.position - (0, 1), 2, 12, ignore_mass=True) == [node]
    host.step(30)
    assert node.vy == approx(6 - 4.905)
    host.api.set_velocity(node, (-2, 0))
    host.step(6)
    assert node.character.velocity == approx((-2, -0.981, 0))


@pytest.mark.parametrize("control", [0, 0.5, 1])
def test_air_control(control):
    host, node = start(hero(air_control=control))
    stroll(host, (1, 0), 3)
    assert node.vx == approx(2.5 * control)


def test_from_above_it_walks_along_every_axis_slides_and_turns():
    host, node = start(slab([2.5, 0], [1, 50]), hero((0, 0), turn_speed=90), **WEIGHTLESS)
    stroll(host, (1, 1), 15)
    assert node.rotation.z == approx(22.5)
    stroll(host, (1, 1), 45)
    assert node.position == approx((1.695, 5 / math.sqrt(2), 0))
    assert node.rotation.z == approx(45) and not host.api.jump(node)


def test_from_the_side_it_turns_by_its_yaw():
    host, node = start(GROUND, hero(turn_speed=720))
    stroll(host, (-1, 0), 30)
    assert (abs(node.yaw), node.roll) == approx((math.pi, 0))


def test_it_floats_drifts_dives_and_jumps_out():
    pool = {"position": [0, -10], "water": {"size": [200, 20], "current": [1, 0]}}
    host, node = start(pool, hero((0, 2)))
    host.step(600)
    assert (node.y, node.vx) == approx((-0.45, 1), abs=0.01)
    stroll(host, (0, -1), 60)
    assert node.y < -2
    stroll(host, (0, 1), 120)
    assert host.api.jump(node)
    assert max(at.y for at, _ in stroll(host, (0, 0), 40)) > 1


def test_it_walks_round_a_planet():
    field = {"kind": "gravity", "radius": 20, "strength": 10, "falloff": False}
    planet = {"collider": {"shape": "sphere", "radius": 4}, "field": field}
    host, node = start(planet, hero((0, 4 + STANDING)))
    path = stroll(host, (0, 0), 5)
    for _ in range(185):
        path += stroll(host, (node.up_y, -node.up_x), 1)
    assert always_grounded(path)
    assert node.position == approx((0, -4 - STANDING, 0), abs=0.2)
    assert abs(node.rotation.z) == approx(180, abs=4)


def test_height_keeps_the_feet_in_place():
    capsule = crate("pill", (5, 1), collider={"shape": "capsule"}, body={"lock_rotation": True})
    host, node = start(GROUND, capsule, hero())
    node.height = host.find("pill").height = 1.2
    host.step(30)
    assert (node.y, node.character.height, node.grounded) == (approx(0.605), 1.2, True)
    assert host.find("pill").y == approx(0.6, abs=0.01)
    assert host.find("ground").height is None
    with pytest.raises(ValueError, match="height of node 'ground'"):
        host.find("ground").height = 1


def test_a_teleport_or_a_disabling_is_felt_at_once():
    host, node = start(GROUND, hero())
    host.step(2)
    node.position = (0, 9)
    assert not node.grounded
    assert host.api.raycast((0, 20), (0, -1), 50).distance == approx(10.1)
    node.enabled = False
    host.step(10)
    node.enabled = True
    assert node.y == 9
    host.step(120)
    assert node.y == approx(STANDING)


def test_it_overrules_a_body_and_keeps_its_parts_under_a_parent():
    sword = slab([1, 0], [1, 0.1], "sword", {"trigger": True})
    dressed = {**hero((0, 2)), "body": {}, "collider": {}, "children": [sword]}
    host, node = start(GROUND, {"position": [10, 1], "children": [dressed]})
    host.step(60)
    stroll(host, (1, 0), 60)
    assert node.world_position == approx((15, STANDING, 0))
    assert host.api.overlap_sphere((16.2, STANDING), 0.1) == node


def test_a_sleeping_body_has_footing_in_both_languages(game):
    game.write("feet.lua", "function on_event(n) log(n.grounded, n.wall_normal, n.up_y) end")
    game.write(
        "feet.behavior", 'on event "ask"\n  log "{self.ground_normal} {grounded(self)}"\nend'
    )
    box = crate("box", (0, 0.5), scripts=["feet.lua", "feet.behavior"])
    host = game.start(GROUND, slab([1, 1], [1, 2]), box, crate("flier", (-9, 900)))
    host.step(90)
    host.api.emit("ask")
    host.step()
    assert host.find("box").asleep
    assert texts(host) == ["true (-1, 0, 0) 1", "(0, 1, 0) true"]
    assert (host.find("flier").grounded, host.find("flier").ground_normal) == (False, None)


def test_a_scene_reload_adds_edits_and_removes_a_character(game):
    def reload(node):
        game.save(GROUND, node)
        host.reload()

    game.save(GROUND, crate("hero", (0, 2)))
    host = game.load()
    node = host.find("hero")
    reload(hero((0, 2)))
    host.step(60)
    reload(hero((0, 2), move_speed=2, mass=10))
    stroll(host, (1, 0), 60)
    assert node.position == approx((2, STANDING, 0))
    host.api.apply_impulse(node, (0, 10))
    assert node.vy == approx(1)
    reload({**hero((0, 2)), "body": {}})
    reload(crate("hero", (0, 2)))
    host.step(120)
    assert node.character is None and node.y == approx(0.5, abs=0.02)


def test_a_box_that_is_kicked_from_under_it_does_not_fling_it():
    host, node = start(GROUND, crate("box", (0, 0.5)), hero((0, 1 + STANDING)))
    host.step(10)
    host.find("box").velocity = (15, 0)
    host.step(60)
    assert abs(node.x) < 1 and node.y == approx(STANDING)


def test_a_wall_takes_away_the_speed_of_the_platform_that_it_left():
    host, node = start(lift([0, -0.5], [2, 1], [8, 0]), slab([3, 3], [1, 5]), hero())
    host.step(2)
    host.api.jump(node)
    host.step(25)
    assert (node.x, node.vx) == approx((2.195, 0))


def test_it_sails_on_a_raft():
    pool = {"position": [0, -10], "water": {"size": [200, 20], "current": [1, 0]}}
    raft = crate("raft", (0, 0), body={"mass": 2000}, collider={"size": [4, 1]})
    host, node = start(pool, raft, hero((0, 0.5 + STANDING)))
    assert always_grounded(stroll(host, (0, 0), 400))
    assert node.x > 3 and node.x == approx(host.find("raft").x, abs=0.05)
