"""Sweeps, box overlaps and lines of sight."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import jostle
from jostle_physics.backends.chipmunk import convex
from kit import WEIGHTLESS, crate, texts

SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
# Each has its top at y = 1, over the origin.
SHAPES = [
    {"size": [2, 2]},
    {"shape": "sphere", "radius": 1},
    {"shape": "capsule"},
    {"shape": "cylinder"},
    {"shape": "convex", "points": SQUARE},
    {"shape": "segment", "points": [[-1, 1], [1, 1]]},
    {"shape": "mesh", "points": [[-3, -1], [3, -1], [3, 4], [2, 1], [-2, 1], [-3, 4]]},
    {"shape": "heightfield", "heights": [3, 1, 1, 3], "size": [12, 1]},
]


def start(*nodes):
    return jostle.Host({"world": WEIGHTLESS, "nodes": list(nodes)}, strict=True)


def fixed(name, position, **collider):
    return {"name": name, "position": position, "collider": collider}


@pytest.mark.parametrize("collider", SHAPES)
def test_every_shape_is_hit_and_can_be_cast(collider):
    api = start(fixed("it", [0, 0], **collider), fixed("lid", [50, 9.5], size=[0.2, 1])).api
    hit = api.spherecast((0, 9), 0.5, (0, -3), 20)
    assert (hit.distance, *hit.point, *hit.normal) == approx((7.5, 0, 1, 0, 0, 1, 0))
    assert api.spherecast((0, 9), 0.5, (0, -1), 7.4) is None
    assert api.shapecast({"size": [1, 4]}, (0, 9), (0, -1), 20).distance == approx(6)
    assert api.spherecast((0, 0.9), 0.2, (0, 1), 5).distance == 0
    assert api.overlap_box((0, 1.4), (1, 1)).name == "it"
    assert api.overlap_box((0, 1.6), (1, 1)) is None
    assert api.shapecast(collider, (50, 0), (0, 1), 20).distance == approx(8)


def test_a_node_is_cast_as_it_is_turned_and_never_hits_itself():
    host = start(crate("a", rotation=45), fixed("wall", [5.5, 0], size=[1, 9]))
    for shape in ("a", host.find("a").collider):
        hit = host.api.shapecast(shape, "a", (1, 0), 9)
        assert (hit.node.name, hit.distance) == ("wall", approx(5 - math.sqrt(0.5)))


def test_a_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"shapecast.*radius"):
        start().api.shapecast({"shape": "sphere", "radius": -1}, (0, 0), (1, 0), 1)


def test_a_one_way_collider_stops_casts_only_from_its_side():
    api = start(fixed("ledge", [0, 0], size=[4, 1], one_way=[0, 1])).api
    for origin, way, hits in [
        ((0, 5), (0, -1), True),
        ((0, -5), (0, 1), False),
        ((-5, 0), (1, 0), False),
        ((0, 0), (0, -1), False),
    ]:
        assert (api.raycast(origin, way, 9) is not None) == hits
        assert (api.spherecast(origin, 0.2, way, 9) is not None) == hits
    assert api.overlap_box((0, 0), (0.1, 0.1)).name == "ledge"


def test_options_and_order():
    zone, far = fixed("zone", [2, 0], trigger=True), crate("far", (6, 0), tags=["foe"])
    api = start(far, crate("near", (4, 0), layer="enemy"), zone).api

    def first(**options):
        return api.spherecast((0, 0), 0.1, (1, 0), 9, **options).node.name

    assert [first(), first(triggers=True), first(tag="foe")] == ["near", "zone", "far"]
    assert first(ignore="near") == first(layers=["default"]) == "far"
    assert [each.name for each in api.overlap_box_all((0, 0), (12, 1))] == ["zone", "near", "far"]
    assert api.overlap_box((0, 0), (12, 1), triggers=False).name == "near"
    assert api.line_of_sight("near", "far") and api.line_of_sight((0, 0), (3.5, 0))
    assert not api.line_of_sight((0, 0), "far")
    assert api.line_of_sight((0, 0), "far", ignore="near")


def test_scripts_skip_their_own_body(game):
    game.write(
        "eyes.lua",
        """
        function start(node)
          log(spherecast(0, 0, 0, 0.5, 1, 0, 0, 9).distance, overlap_box(node, vec2(9, 1)).name)
          log(shapecast(node.collider, node, vec2(1, 0), 9).distance)
          log(shapecast({ size = { 2, 2 } }, node, vec2(1, 0), 9).distance)
          log(line_of_sight(node, find("b")), line_of_sight(0, 0, 0, 9, 0, 0))
        end""",
    )
    host = game.start(crate("a", scripts=["eyes.lua"]), crate("b", (4, 0)), world=WEIGHTLESS)
    host.step()
    assert texts(host) == ["3 b", "3", "2.5", "true false"]


points = st.tuples(st.integers(-4, 4).map(float), st.integers(-4, 4).map(float))
cores = st.lists(points, min_size=1, max_size=5).map(tuple)


@given(cores, cores, st.floats(0.1, 2), st.floats(0, 6.28), points)
def test_a_sweep_ends_exactly_where_the_gap_closes(first, second, radius, angle, aim):
    outline, heading = convex.difference(first, second), (math.cos(angle), math.sin(angle))
    origin = (aim[0] - 30 * heading[0], aim[1] - 30 * heading[1])

    def gap(distance):
        x, y = (origin[axis] + heading[axis] * distance for axis in (0, 1))
        return convex.separation(outline, x, y)[0] - radius

    found = convex.entry(outline, radius, origin, heading, 60)
    end = 60 if found is None else found[0]
    assert all(gap(end * step / 50) > -1e-4 for step in range(51))
    assert found is None or gap(end) == approx(0, abs=1e-6)
