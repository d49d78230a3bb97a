import math

import pytest
from pytest import approx

from jostle_physics import state
from jostle_physics.errors import BadValueError
from jostle_physics.vectors import ZERO, Vec3
from physics.pieces import GROUND, G, crate, disc, fixture


@pytest.fixture
def rounding(dimensions):
    """The relative error of many steps. The 3D engine has single precision."""
    return 1e-6 if dimensions == 2 else 5e-5


@pytest.mark.parametrize("substeps", [1, 4])
def test_a_force_lasts_exactly_one_tick(bench, dimensions, substeps):
    world = bench(crate("a", body={"mass": 2}), gravity="zero", substeps=substeps)
    world.motion.apply_force(world["a"], Vec3(120, 0, 5))
    world.motion.apply_torque(world["a"], Vec3(1, 1, 20))
    solid = dimensions == 3
    assert world.step(3)["a"].velocity == approx((1, 0, solid / 24))
    assert world["a"].angular_velocity == approx((solid / 20, solid / 20, 1))


def test_an_impulse_has_the_bits_that_a_script_would_write(bench):
    world = bench(*(crate(n, (0, y), body={"mass": 3.7}) for n, y in (("a", 0), ("b", 5))))
    row = world.table.rows[world["b"].row]
    for _ in range(20):
        world.motion.apply_impulse(world["a"], Vec3(0.1, 0.7, 0.3))
        for axis, impulse in enumerate((0.1, 0.7, 0.3)):
            row[state.VX + axis] += impulse * row[state.INVERSE_MASS] * row[state.FREE_X + axis]
        row[state.PUSHED] = 1
        assert world["a"].velocity == world["b"].velocity
        world.step()


def test_an_impulse_off_centre_spins_at_once(bench, dimensions, rounding):
    world = bench(disc("a", (2, 0), body={"mass": 4}), gravity="zero")
    world.motion.apply_impulse(world["a"], Vec3(0, 2), Vec3(2.5, 0))
    spin = 2 if dimensions == 2 else 2.5  # of a disc, or a ball
    assert (world["a"].velocity.y, world["a"].angular_velocity.z) == approx((0.5, spin))
    assert world.step(60)["a"].rotation.z == approx(spin, rounding)


@pytest.mark.parametrize("body", [{"type": "static"}, {"type": "kinematic"}, {"enabled": False}])
def test_only_enabled_dynamic_bodies_feel_forces(bench, body):
    world = bench(crate("a", body=body))
    world.motion.apply_impulse(world["a"], Vec3(5, 0), Vec3(0, 1))
    world.motion.apply_force(world["a"], Vec3(5, 0), Vec3(0, 1))
    assert world.step(5)["a"].local_pose[:2] == (ZERO, ZERO)
    world.get("a", "body").update({"type": "dynamic", "enabled": True})
    assert world.step(6)["a"].velocity == approx((0, -G / 10, 0))


def test_a_node_without_a_body_cannot_be_pushed(bench):
    world = bench(fixture("wall"))
    with pytest.raises(BadValueError, match="node 'wall' has no body"):
        world.motion.apply_impulse(world["wall"], Vec3(1, 0))


SHAPES = [
    ({}, 1, 0.5),
    ({"shape": "sphere"}, [1, 3], 1.5),
    ({"shape": "capsule", "rotation": 90}, 1, 0.5),
    ({"shape": "capsule", "height": 0.2}, 1, 0.5),
    ({"size": [2, 1], "offset": [0, -1]}, 2, 3),
    ({"shape": "convex", "points": [[-1, -1], [0, 0], [0, 1], [1, -1]]}, [-1, 0.5], 0.5),
]


@pytest.mark.parametrize(("collider", "scale", "height"), SHAPES)
def test_a_shape_comes_to_rest_at_its_height_and_sleeps(bench, collider, scale, height):
    ground = fixture("ground", (0, -1), size=[400, 2, 400])
    world = bench(ground, crate("a", (0, 12), collider=collider, scale=scale)).step(400)
    assert world["a"].position.y == approx(height, abs=0.02)
    assert (world["a"].asleep, world["a"].velocity) == (True, ZERO)


@pytest.mark.flat
def test_a_disc_rolls_over_the_joins_of_a_polyline(bench):
    line = fixture("line", shape="segment", points=[[x, 0] for x in (-1, 0, 0, 1, 2, 3, 9)])
    world = bench(line, disc("a", (0, 0.5), body={"velocity": [3, 0]})).step(120)
    assert world["a"].velocity == approx((2, 0, 0), abs=0.01)
    assert world.heard("a") == ["enter line"]


def test_friction_is_the_geometric_mean(bench):
    ground = fixture("ground", (0, -0.5), size=[99, 1], friction=0.1)
    sled = crate("a", (0, 0.499), body={"velocity": [5, 0]}, collider={"friction": 0.9})
    assert bench(ground, sled).step(60)["a"].velocity.x == approx(5 - 0.3 * G, abs=0.02)


def test_restitution_is_the_larger(bench):
    wall = fixture("wall", (3, 0), restitution=0.25)
    ball = disc("a", body={"velocity": [4, 0]}, collider={"shape": "circle", "restitution": 0.75})
    assert bench(wall, ball, gravity="zero").step(60)["a"].velocity.x == approx(-3)


@pytest.mark.parametrize("substeps", [1, 3])
def test_damping_and_gravity_scale(bench, rounding, substeps):
    body = {"velocity": [8, 0], "angular_velocity": 8, "linear_damping": 1, "angular_damping": 2}
    slowed = crate("slowed", body={**body, "gravity_scale": 0, "mass": 3})
    world = bench(slowed, crate("risen", (0, 5), body={"gravity_scale": -2}), substeps=substeps)
    assert world.step(60)["slowed"].velocity == approx((8 / math.e, 0, 0), rounding)
    assert world["slowed"].angular_velocity.z == approx(8 / math.e**2, rounding)
    assert world["risen"].velocity.y == approx(2 * G, rounding)
    assert world.step(600)["slowed"].asleep


def test_a_weightless_sleeper_does_not_drop_when_it_is_hit(bench, dimensions):
    floating = {"gravity_scale": 0, "mass": 7}
    world = bench(
        disc("a", body=floating), disc("b", (-4, 0), body={**floating, "velocity": [2, 0]})
    )
    assert world.step(60)["a"].asleep
    assert world.step(60)["a"].velocity == approx((1, 0, 0), abs=1e-9 if dimensions == 2 else 1e-6)


def test_locks_hold_against_collisions_and_follow_teleports(bench):
    rail = crate("rail", body={"lock_position": "y", "lock_rotation": True})
    world = bench(rail, disc("hammer", (-0.7, 2), body={"mass": 3})).step(90)
    assert world["rail"].position.x > 0.1
    assert (world["rail"].position.y, world["rail"].rotation.z) == approx((0, 0), abs=1e-3)
    world["rail"].position = Vec3(0, 9)
    assert world.step(30)["rail"].position.y == approx(9)
    world.get("rail", "body").lock_position = False
    assert world.step(6)["rail"].velocity.y == approx(-G / 10, abs=1e-3)


def test_parts_add_mass_at_their_places(bench):
    parts = [fixture("tank", (0, -2), mass=3), fixture("radar", (9, 0), trigger=True)]
    world = bench(crate("ship", children=parts), gravity="zero")
    body = world.get("ship", "body")
    assert (body.total_mass, world.motion.center_of_mass(world["tank"])) == (4, (0, -1.5, 0))
    world.motion.apply_torque_impulse(world["tank"], Vec3(0, 0, 4 / 6 + 1.5**2 + 3 * 0.5**2))
    assert body.angular_velocity.z == approx(1)
    world["tank"].position = Vec3(2, 0)
    assert world.motion.center_of_mass(world["ship"]) == (1.5, 0, 0)
    body.center_of_mass = (0, 1)
    assert world.motion.center_of_mass(world["ship"]) == (0, 1, 0)
    world.sim.remove(world["tank"])
    assert (body.total_mass, world["ship"].position) == (1, ZERO)


def test_only_a_body_with_no_collider_at_all_gets_the_default_box(bench):
    world = bench({"name": "a", "body": {}}, {"name": "b", "body": {}, "children": [fixture("c")]})
    assert world.get("a", "collider").size == (1, 1, 1)
    assert "collider" not in world["b"].components


def test_a_body_keeps_its_velocity_through_edits(bench):
    world = bench(crate("a", body={"velocity": [3, 0]}), gravity="zero").step()
    body = world.get("a", "body")
    for field, value in [
        ("mass", 9),
        ("kinematic", True),
        ("kinematic", False),
        ("enabled", False),
    ]:
        setattr(body, field, value)
        assert world.step()["a"].velocity == (3, 0, 0)
    body.enabled = True
    assert world.step()["a"].position.x == approx(5 * 3 / 60)
    body.type = "static"
    assert world.step()["a"].velocity == ZERO


def test_a_disabled_body_may_be_given_a_velocity_for_later(bench, dimensions):
    world = bench(crate("a", enabled=False), gravity="zero")
    world.get("a", "body").velocity = (6, 0, 1)
    world.step(5).sim.set_enabled(world["a"], True)
    assert world.step(10)["a"].position == approx((1, 0, (dimensions == 3) / 6))


@pytest.mark.parametrize("substeps", [1, 2])
def test_a_stack_stands_and_falls_asleep(bench, substeps):
    stack = [crate(f"c{n}", (0, n + 0.5)) for n in range(5)]
    world = bench(GROUND, *stack, substeps=substeps).step(600)
    assert (world["c4"].position, world["c4"].asleep) == (approx((0, 4.5, 0), abs=0.04), True)
    assert world.heard("c3") == ["enter c2", "enter c4"]


def test_a_kinematic_write_moves_over_one_step_and_carries(bench):
    lift = crate("lift", (0, -0.5), body={"type": "kinematic"}, collider={"size": [6, 1]})
    world = bench(lift, crate("load", (0, 0.5)))
    for tick in range(1, 181):
        world["lift"].position = Vec3(tick / 60, tick / 120 - 0.5)
        assert world.step()["lift"].position == (tick / 60, tick / 120 - 0.5, 0)
    assert world["load"].position == approx((3, 2, 0), abs=0.1)
    assert world.step(60)["lift"].position == (3, 1, 0)


def test_a_velocity_set_on_every_tick_does_not_sink_into_a_wall(bench):
    world = bench(GROUND, fixture("wall", (3, 2), size=[1, 4]), crate("a", (0, 0.5)))
    for _ in range(120):
        world.motion.set_velocity(world["a"], Vec3(6, world["a"].velocity.y))
        world.step()
    assert world["a"].position.x == approx(2, abs=0.02)


@pytest.mark.parametrize("how", ["impulse", "gravity", "remove", "move", "disable", "wake"])
@pytest.mark.parametrize("start_awake", [True, False])
def test_what_wakes_a_sleeper(bench, how, start_awake):
    world = bench(GROUND, crate("a", (0, 0.499), body={"start_awake": start_awake})).step(60)
    assert world["a"].asleep
    {
        "impulse": lambda: world.motion.apply_impulse(world["a"], Vec3(0, 1)),
        "gravity": lambda: setattr(world.sim, "gravity", Vec3(0, 1)),
        "remove": lambda: world.sim.remove(world["ground"]),
        "move": lambda: setattr(world["ground"], "position", Vec3(0, -5)),
        "disable": lambda: world.sim.set_enabled(world["ground"], False),
        "wake": lambda: world.motion.wake(world["a"]),
    }[how]()
    assert not world.step()["a"].asleep


@pytest.mark.parametrize("allow_sleep", [True, False])
def test_a_body_put_to_sleep_hangs_in_the_air_if_sleep_is_allowed(bench, allow_sleep):
    world = bench(crate("a"), allow_sleep=allow_sleep).step(5)
    world.motion.sleep(world["a"])
    height = world["a"].position.y
    assert (world.step(5)["a"].position.y == height) == allow_sleep


def test_boxes_made_at_one_point_come_apart(bench):
    world = bench(crate("a"), crate("b"), gravity="zero").step(60)
    assert world["a"].position.distance(world["b"].position) > 0.98
    assert world.contacts[0].normal.length() == 1


def test_a_slow_drifter_in_space_keeps_going(bench, rounding):
    world = bench(crate("a", body={"velocity": [0.005, 0]}), gravity="zero").step(600)
    assert world["a"].position.x == approx(0.05, rounding)


def test_a_world_in_pixels_with_y_down(bench):
    ground = fixture("ground", (0, 425), size=[900, 50, 900])
    world = bench(ground, crate("a"), gravity=[0, 900], units_per_metre=50).step(200)
    assert (world["a"].position.y, world["a"].asleep) == (approx(375, abs=1), True)
    assert world.sim.up == (0, -1, 0)


@pytest.mark.flat
def test_z_yaw_and_pitch_are_kept_and_ignored(bench):
    world = bench(GROUND, crate("a", (0, 2, 7), rotation=[30, 60, 0])).step(120)
    assert world["a"].position == approx((0, 0.5, 7), abs=0.02)
    assert world["a"].rotation == approx((math.pi / 6, math.pi / 3, 0), abs=1e-3)


def test_a_runaway_number_in_the_table_stays_finite(bench):
    world = bench(crate("a"))
    world.table.rows[0, [state.VX, state.FY, state.PUSHED]] = (math.inf, math.nan, 1)
    assert all(map(math.isfinite, world.step(2)["a"].position))
