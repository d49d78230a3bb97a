import pytest
from pytest import approx

from jostle_physics.errors import BadValueError
from jostle_physics.queries import Filter
from jostle_physics.vectors import UNIT_X, ZERO, Vec3
from physics.pieces import crate, disc, fixture, sensor


@pytest.fixture
def row(bench):
    me = crate("me", children=[fixture("arm", (1, 0))])
    foe = disc(
        "foe", (8, 0), layer="enemy", children=[fixture("shield", (-1, 0)) | {"tags": ["hard"]}]
    )
    wall = fixture("wall", (5, 0)) | {"tags": ["hard"]}
    return bench(me, sensor("zone", (3, 0), (1, 1)), wall, foe, gravity="zero")


def test_a_ray_gives_the_first_hit(row):
    hit = row.queries.raycast(ZERO, Vec3(9, 0), 20, Filter(row["arm"]))
    assert (hit.entity.name, hit.part.name, hit.normal) == ("wall", "wall", (-1, 0, 0))
    assert (hit.point, hit.distance) == (approx((4.5, 0, 0)), approx(4.5))


@pytest.mark.parametrize(("reach", "hits"), [(4.49, False), (4.5, True), (1e12, True)])
def test_a_ray_reaches_as_far_as_it_is_told(row, reach, hits):
    assert (row.queries.raycast(ZERO, UNIT_X, reach, Filter(row["me"])) is not None) == hits


@pytest.mark.parametrize(
    ("only", "parts"),
    [
        ({}, ["me", "wall", "shield"]),
        ({"caller": "me", "triggers": True}, ["zone", "wall", "shield"]),
        ({"tag": "hard"}, ["wall", "shield"]),
        ({"layers": ["enemy"]}, ["foe"]),
        ({"layers": []}, []),
        ({"ignore": ["me", "shield"]}, ["wall", "foe"]),
    ],
)
def test_filters(row, only, parts):
    only = Filter(**only)
    only = only._replace(
        caller=only.caller and row[only.caller], ignore=[row[n] for n in only.ignore]
    )
    hits = row.queries.raycast_all(ZERO, UNIT_X, 20, only)
    assert [hit.part.name for hit in hits] == parts
    assert row.queries.raycast(ZERO, UNIT_X, 20, only) == (hits[0] if hits else None)


def test_an_unknown_layer_is_refused(row):
    with pytest.raises(BadValueError, match="did you mean 'enemy'"):
        row.queries.raycast(ZERO, UNIT_X, 1, Filter(layers=["enemi"]))


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "convex"])
@pytest.mark.parametrize("start", [0, 0.1])
@pytest.mark.parametrize("reach", [0, 0.1, 9])
def test_a_ray_from_inside_hits_where_it_starts(bench, shape, start, reach):
    world = bench(fixture("a", shape=shape, points=[[-1, -1], [1, -1], [0, 1]]))
    hit = world.queries.raycast(Vec3(start, 0), UNIT_X, reach)
    assert hit[2:] == ((start, 0, 0), (-1, 0, 0), 0)


def test_a_ray_that_leaves_a_surface_does_not_hit_it(row):
    hit = row.queries.raycast(Vec3(4.5, 0), -UNIT_X, 20)
    assert (hit.part.name, hit.distance) == ("arm", approx(3))


@pytest.mark.parametrize("kind", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("ticks", [0, 60])
def test_queries_see_a_teleport_at_once(bench, kind, ticks):
    world = bench(crate("a", body={"type": kind}), gravity="zero").step(ticks)
    world.sim.teleport(world["a"], Vec3(40, 0))
    assert world.queries.raycast(Vec3(-5, 0), UNIT_X, 99).distance == approx(44.5)
    assert world.queries.overlap_sphere(ZERO, 5) == []
    assert world.step(2)["a"].position == (40, 0, 0)


def test_overlaps_include_triggers_and_come_nearest_first(row):
    def names(radius, **only):
        return [e.name for e in row.queries.overlap_sphere(Vec3(3.2, 0), radius, Filter(**only))]

    assert (names(0), names(9)) == (["zone"], ["zone", "wall", "me", "foe"])
    assert names(2, triggers=False, caller=row["me"]) == ["wall"]


def test_bodies_near_a_point_are_measured_to_their_centres(row):
    found = row.queries.bodies_near(Vec3(0.5, 3), 8)
    assert [(near.entity.name, near.offset) for near in found[:1]] == [("me", (0, -3, 0))]
    assert [near.entity.name for near in found] == ["me", "foe"]
    assert [near.entity.name for near in row.queries.bodies_near(ZERO, 9, ["enemy"])] == ["foe"]
