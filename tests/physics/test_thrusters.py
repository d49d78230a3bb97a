import pytest
from pytest import approx

from physics.pieces import crate


def test_thrust_spools_up_and_down_in_a_straight_line(bench):
    world = bench(crate("a", thruster={"throttle": 7, "spool": 0.1, "force": 60}), gravity="zero")
    thruster = world.get("a", "thruster")
    levels = [world.step().get("a", "thruster").thrust for _ in range(7)]
    assert levels == approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 1, 1])
    assert (levels[5], world["a"].velocity.y) == (1, approx(sum(levels)))
    thruster.throttle = 0
    assert world.step(3).get("a", "thruster").thrust == approx(0.5)


def test_a_key_gives_full_throttle_while_it_is_held(bench):
    engine = {"force": 6, "spool": 0, "direction": [0, 5]}
    nodes = [
        crate(key, (0, y), rotation=-90, thruster={**engine, "key": key})
        for key, y in (("w", 0), ("s", 5))
    ]
    world = bench(*nodes, gravity="zero")
    world.keys.add("w")
    world.step(10).keys.clear()
    assert world.step(10)["w"].velocity == approx((1, 0, 0))
    assert (world["s"].velocity.x, world.get("w", "thruster").throttle) == (0, 0)


@pytest.mark.parametrize(
    ("extra", "spin"),
    [({"offset": [0.5, 0]}, 3), ({"torque": -2}, -12)],
)
def test_an_offset_or_a_torque_turns_the_body(bench, dimensions, extra, spin):
    thruster = {"force": 1, "spool": 0, "throttle": 1, **extra}
    world = bench(crate("a", thruster=thruster), gravity="zero").step(60)
    assert world["a"].angular_velocity.z == approx(spin, rel=1e-6 if dimensions == 2 else 1e-4)


def test_thrusters_on_parts_push_their_body_about_its_centre(bench):
    def engine(name, x):
        return {
            "name": name,
            "position": (x, 0),
            "thruster": {"force": 2, "spool": 0, "throttle": 1},
        }

    ship = crate("ship", body={"center_of_mass": [1, 0]}, children=[engine("l", 0), engine("r", 2)])
    world = bench(ship, gravity="zero").step(60)
    assert (world["ship"].velocity.y, world["ship"].angular_velocity.z) == approx((4, 0))
    world.sim.set_enabled(world["l"], False)
    assert world.step()["ship"].angular_velocity.z == approx(2 * 6 / 60)
    assert world.get("l", "thruster").thrust == 0


def test_an_idle_thruster_lets_its_body_sleep(bench):
    world = bench(crate("a", thruster={"spool": 0}), {"thruster": {"throttle": 1}}, gravity="zero")
    assert world.step(60)["a"].asleep
    world.get("a", "thruster").throttle = 0.3
    assert world.step()["a"].velocity.y == approx(1)
