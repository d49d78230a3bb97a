import pytest
from pytest import approx

from jostle_physics.vectors import Vec3
from physics.pieces import GROUND, G, crate, disc, fixture, sensor

AWAY = Vec3(50, 50)


@pytest.mark.parametrize("substeps", [1, 4])
def test_both_sides_are_told_how_they_met(bench, substeps):
    ball = disc("a", (1, 1.01), body={"velocity": [0, -4], "mass": 3})
    contacts = bench(GROUND, ball, gravity="zero", substeps=substeps).step(9).contacts
    assert [(c.entity.name, c.other.name, c.normal) for c in contacts] == [
        ("ground", "a", approx((0, -1, 0))),
        ("a", "ground", approx((0, 1, 0))),
    ]
    for contact in contacts:
        assert (contact.speed, contact.impulse) == approx((4, 12))
        assert contact.point == approx((1, 0, 0), abs=0.03)


def edit(name, kind, **changes):
    return lambda world: world.get(name, kind).update(changes)


ENDINGS = {
    "remove": lambda world: world.sim.remove(world["a"]),
    "disable": lambda world: world.sim.set_enabled(world["a"], False),
    "disable other": lambda world: world.sim.set_enabled(world["other"], False),
    "teleport": lambda world: world.sim.teleport(world["a"], AWAY),
    "teleport other": lambda world: world.sim.teleport(world["other"], AWAY),
    "collider off": edit("a", "collider", enabled=False),
    "body off": edit("a", "body", enabled=False),
    "static": edit("a", "body", type="static"),
    "offset": edit("other", "collider", offset=[0, -9]),
    "layers": lambda world: world.sim.ignore_pair("default", world["other"].layer),
}
KEEPINGS = {
    "wake": lambda world: world.motion.wake(world["a"]),
    "sleep": lambda world: world.motion.sleep(world["a"]),
    "mass": edit("a", "body", mass=5),
    "kinematic": edit("a", "body", kinematic=True),
    "shape": edit("a", "collider", shape="circle"),
    "friction": edit("other", "collider", friction=0.1),
    "slide": lambda world: setattr(world["other"], "position", world["other"].position + Vec3(0.2)),
    "layer": lambda world: world.sim.set_layer(world["a"], "player"),
}


@pytest.fixture(params=["solid", "trigger", "solid asleep", "trigger asleep"])
def touching(request, bench, dimensions):
    other = sensor("other") if "trigger" in request.param else {**GROUND, "name": "other"}
    # Rapier pushes out of the least overlap, and with no gravity the crate would then drift off.
    world = bench(other, crate("a", (0, 0.498 if dimensions == 2 else 0.5)), gravity="zero")
    world.step(60 if "asleep" in request.param else 2)
    assert (world.heard("other"), world["a"].asleep) == (["enter a"], "asleep" in request.param)
    return world


@pytest.mark.parametrize("how", ENDINGS)
def test_what_ends_a_contact(touching, how):
    ENDINGS[how](touching)
    assert touching.step().heard("other") == ["enter a", "exit a"]
    assert touching.step(60).heard("other") == ["enter a", "exit a"]
    assert touching.heard("a") == ["enter other", "exit other"][: 1 if how == "remove" else 2]


@pytest.mark.parametrize("how", KEEPINGS)
def test_what_does_not_end_a_contact(touching, how):
    KEEPINGS[how](touching)
    assert touching.step(20).heard("other") == ["enter a"]
    touching.sim.teleport(touching["a"], AWAY)
    assert "exit a" in touching.step().heard("other")


def test_a_sleeper_that_is_knocked_awake_keeps_its_contacts(bench):
    world = bench(GROUND, sensor("zone"), crate("a", (0, 0.5))).step(60)
    assert world["a"].asleep
    world.add(disc("b", (0, 1.6)))
    assert world.step(20).heard("a") == ["enter ground", "enter zone", "enter b"]


def test_a_trigger_finds_a_sleeper_and_lets_it_sleep(bench):
    world = bench(crate("a"), sensor("zone", (9, 0)), gravity="zero").step(60)
    for x, heard in ((0, 1), (0.5, 1), (9, 2), (0, 3)):
        world["zone"].position = Vec3(x, 0)
        assert world.step(2).heard("zone") == ["enter a", "exit a", "enter a"][:heard]
    world.add(sensor("late"))
    assert (world.step().heard("late"), world["a"].asleep) == (["enter a"], True)


@pytest.mark.parametrize(
    ("own", "seen"),
    [
        (None, ["dozing", "kinematic"]),
        ("static", ["dozing", "kinematic"]),
        ("kinematic", ["dozing", "kinematic", "static", "lone"]),
        ("dynamic", ["dozing", "kinematic", "static", "lone"]),
    ],
)
def test_whom_a_trigger_sees(bench, own, seen):
    zone = sensor("zone", size=(20, 2)) | ({"body": {"type": own}} if own else {})
    others = [
        crate(kind, (x, 0), body={"type": kind}) for kind, x in (("kinematic", 2), ("static", 4))
    ]
    dozing = crate("dozing", body={"start_awake": False})
    world = bench(zone, dozing, *others, fixture("lone", (6, 0)), gravity="zero").step(90)
    assert world.heard("zone") == [f"enter {name}" for name in seen]
    assert all(contact.trigger for contact in world.contacts)


def test_a_body_enters_once_and_each_part_hears_its_own(bench):
    parts = [fixture("front", (1, 0)), fixture("back", (-1, 0)), fixture("mast", (0, 5))]
    cart = crate("cart", (-4, 0), body={"velocity": [4, 0]}, children=parts)
    world = bench(sensor("gate", size=(0.2, 2)), cart, gravity="zero").step(120)
    assert world.heard("gate") == ["enter cart", "exit cart"]
    for name in ("cart", "front", "back"):
        assert world.heard(name) == ["enter gate", "exit gate"]
    assert world.heard("mast") == []
    assert [c.other_part.name for c in world.contacts if c.entity.name == "gate"] == [
        "front",
        "back",
    ]


def test_a_touch_within_one_tick_enters_then_exits(bench):
    bullet = disc("a", (-3, 0), body={"velocity": [360, 0]})
    world = bench(sensor("zone"), bullet, gravity="zero", substeps=8).step()
    assert world.heard("zone") == ["enter a", "exit a"]


def test_turning_a_collider_into_a_trigger_swaps_the_contact(bench):
    world = bench(GROUND, crate("a", (0, 0.49))).step(5)
    world.get("ground", "collider").trigger = True
    heard = [(c.phase, c.trigger) for c in world.step().contacts if c.entity.name == "a"]
    assert heard == [("enter", False), ("exit", False), ("enter", True)]


def test_stays_begin_the_tick_after_the_enter_and_last_through_sleep(bench):
    world = bench(GROUND, crate("a", (0, 0.499), body={"mass": 6})).step()
    assert world.sim.staying([world["a"]]) == []
    for ticks in (10, 90):
        [stay] = world.step(ticks).sim.staying([world["a"]])
        assert (stay.phase, stay.other.name, stay.normal) == (
            "stay",
            "ground",
            approx((0, 1, 0), abs=1e-3),
        )
        assert stay.impulse == approx(6 * G / 60, rel=0.01)
    assert world["a"].asleep


def test_ignored_layers_neither_collide_nor_report(bench):
    world = bench({**GROUND, "layer": "player"}, crate("a", (0, 1), layer="debris")).step(60)
    assert (world.contacts, world["a"].position.y < -2) == ([], True)
    world.sim.ignore_pair("debris", "player", False)
    world.sim.teleport(world["a"], Vec3(0, 1))
    assert world.step(10).heard("a") == ["enter ground"]
