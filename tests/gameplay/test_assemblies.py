"""Bodies with parts: splitting, merging, anchoring, gripping, and what scripts read of them."""

import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate, texts

TANK = {"name": "tank", "position": [2, 0], "collider": {"mass": 30}}


def ship(*children, **fields):
    body = {"mass": 10, "velocity": [2, 1], "angular_velocity": 3}
    return crate("ship", **{"body": body, "collider": {}, "children": [TANK, *children], **fields})


def start(*nodes, world=WEIGHTLESS, **options):
    return jostle.Host({"world": world, "nodes": list(nodes)}, strict=True, **options)


def momentum(host, *nodes):
    """Linear, and angular about the origin."""
    infos = [host.api.assembly.info(node) for node in nodes]
    turning = sum(i.inertia.z * i.ang_vel.z + i.mass * i.com.cross(i.vel).z for i in infos)
    return (*(sum(i.mass * i.vel[axis] for i in infos) for axis in (0, 1)), turning)


def test_info_adds_up_the_parts():
    host = start(ship())
    info = host.api.assembly.info("tank")
    assert (info.mass, info.com.x, info.angVel.z) == approx((40, 1.5, 3))
    assert info.inertia.z == approx(40 / 6 + 10 * 1.5**2 + 30 * 0.5**2)
    assert info.parts == [host.find("tank")]
    assert not (info.grounded or info.anchored or info.gripped)
    with pytest.raises(AttributeError, match="ang_vel"):
        _ = info.ang_vell


def test_a_split_keeps_momentum_and_ids():
    host = start(ship())
    host.step(20)
    tank, before, called = host.find("tank"), momentum(host, "ship"), []
    place = tank.world_position
    piece = host.api.assembly.split("ship", [tank], called.append)
    assert called == [piece] == [tank.parent]
    assert momentum(host, "ship", piece) == approx(before)
    assert tuple(tank.world_position) == approx(tuple(place))
    assert (piece.body.mass, piece.body.total_mass, piece.collider) == (0, 30, None)
    assert piece.angular_velocity.z == approx(3)


def test_a_merge_keeps_momentum_and_can_be_undone():
    pod = crate("pod", (0, 3), body={"mass": 5, "velocity": [-4, 0], "angular_velocity": -2})
    host = start(ship(), pod)
    before = momentum(host, "ship", "pod")
    host.api.assembly.merge("ship", "pod")
    assert host.find("pod").body is None
    assert host.find("ship").body.total_mass == approx(45)
    assert momentum(host, "ship") == approx(before)
    piece = host.api.assembly.split("ship", "pod")
    assert piece.body.total_mass == approx(5)
    assert momentum(host, "ship", piece) == approx(before)


def test_a_part_without_a_mass_takes_its_share():
    host = start(ship({"name": "fin", "position": [0, 2], "collider": {"size": [3, 1]}}))
    before = momentum(host, "ship")
    piece = host.api.assembly.split("ship", ["fin"], prefab={"name": "junk", "body": {}})
    assert (piece.name, piece.body.total_mass, piece.collider) == ("junk", approx(7.5), None)
    assert momentum(host, "ship", piece) == approx(before)


def test_thrusters_and_joints_go_with_their_part():
    engine = {**TANK, "thruster": {"force": 40, "throttle": 1, "spool": 0}}
    load = crate("load", (2, -2), body={"mass": 10}, joint={"target": "tank"})
    host = start(ship(body={}, children=[engine]), load)
    host.api.assembly.split("ship", "tank")
    host.step(60)
    assert [host.find(n).velocity.y for n in ("ship", "tank", "load")] == approx([0, 1, 1])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (([],), "at least one"),
        ((["ship"],), "must be parts"),
        ((["tank", "rock"],), "rock"),
        ((["light"],), "weigh nothing"),
        ((["tank"], 5), "must be a function"),
        ((["tank"], None, "nothing"), "nothing"),
    ],
)
def test_a_wrong_split_changes_nothing(arguments, complaint):
    host = start(ship({"name": "light"}), crate("rock", (9, 9)))
    before = host.state_hash()
    with pytest.raises((ValueError, TypeError), match=complaint):
        host.api.assembly.split("ship", *arguments)
    assert host.state_hash() == before


def test_an_anchored_body_stays_until_it_is_let_go():
    host = start(ship(), world={})
    assembly, node = host.api.assembly, host.find("ship")
    assembly.set_anchored(node, True)
    assembly.impulse_at(node, (500, 0), (0, 1))
    host.step(60)
    assert (*node.position, node.roll) == approx((0, 0, 0, 0), abs=1e-6)
    assert assembly.info(node).anchored
    assembly.set_anchored(node, False)
    host.step(60)
    assert node.velocity.y == approx(-9.81)


def test_a_grip_holds_through_a_teleport_until_released():
    host = start(crate("claw", body={"type": "kinematic"}), crate("load", (0, -2)), world={})
    assembly, load = host.api.assembly, host.find("load")
    before = host.state_hash()
    assembly.grip("claw", load)
    assert host.state_hash() != before
    assembly.teleport("claw", (5, 5), 90)
    assert tuple(load.position) == approx((7, 5, 0))
    host.step(60)
    assert tuple(load.position) == approx((7, 5, 0), abs=0.01)
    assert assembly.info(load).gripped
    assembly.release("claw")
    host.step(60)
    assert load.velocity.y == approx(-9.81, abs=0.01)


@pytest.mark.parametrize("ending", ["claw", "load", None])
def test_a_grip_ends_with_either_node_or_its_force(ending):
    host = start(crate("claw", body={"type": "static"}), crate("load", (0, -2)), world={})
    host.api.assembly.grip("claw", "load", 0 if ending else 5)
    if ending:
        host.api.destroy(ending)
    host.step(3)
    assert not host.api.assembly.info("claw" if ending == "load" else "load").gripped


def test_forces_act_where_they_are_put():
    host = start(crate("box"))
    host.api.assembly.force("box", (60, 0))
    host.api.assembly.force_at("box", (0, 60), (1, 0))
    host.api.assembly.torque("box", -30)
    host.api.assembly.rebuild("box")
    host.step()
    info = host.api.assembly.info("box")
    assert (info.vel.x, info.vel.y, info.ang_vel.z) == approx((1, 1, 3))


def test_a_body_on_the_ground_is_grounded():
    host = start(crate("box", (0, 0.5)), GROUND, world={})
    host.step(10)
    assert host.api.assembly.info("box").grounded


def test_a_split_with_a_python_function_replays(game):
    game.save(ship())
    with game.load(record=game.root / "run.jsonl") as host:
        host.api.assembly.split("ship", "tank", fn=lambda new: host.api.apply_impulse(new, (90, 0)))
        host.api.assembly.grip("ship", "tank")
        host.step(10)
        ending = host.state_hash()
    assert jostle.replay(game.root / "run.jsonl").host.state_hash() == ending


LUA = """
function start(node)
  log(assembly.info(node).angVel.z, #assembly.info(node).parts)
end
function on_collision_enter(node)
  for _, blow in ipairs(assembly.impacts(node)) do
    log(blow.part.name, blow.Other.name, math.floor(blow.speed + 0.5))
    assembly.split(node, { blow.part }, function(piece) log(piece.name) end)
  end
end
"""
BEHAVIOR = """
fn named(piece)
  log piece.name
end
on start
  log(assembly.info(self).angVel.z, assembly.info(self).parts.length)
end
on collide
  for blow in assembly.impacts(self)
    log(blow.part.name, blow.Other.name, round(blow.speed))
    assembly.split(self, [blow.part], named)
  end
end
"""


@pytest.mark.parametrize(("file", "source"), [("s.lua", LUA), ("s.behavior", BEHAVIOR)])
def test_a_script_sheds_the_part_that_was_hit(game, file, source):
    foot = {**TANK, "position": [0, -2]}
    falling = ship(body={"velocity": [0, -4]}, children=[foot], scripts=[game.write(file, source)])
    host = game.start({**falling, "position": [0, 3]}, GROUND, world=WEIGHTLESS)
    host.step(20)
    assert texts(host) == ["0 1", "tank ground 4", "ship_split"]


def test_a_misspelt_field_of_a_result_is_named(game):
    source = "function start() log(assembly.info('ship').mas) end"
    assert "mass" in game.run(source, ship(), strict=False).errors[0].message
    source = 'on start\n  log assembly.info("ship").mas\nend'
    with pytest.raises(jostle.ScriptError, match="has no `mas`"):
        game.run(source, ship(), file="s.behavior")
