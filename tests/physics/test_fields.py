import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jostle_physics import values
from jostle_physics.components import COMPONENTS, check_node
from jostle_physics.errors import BadTypeError, BadValueError, FieldError, RemovedError
from jostle_physics.settings import WorldSettings
from jostle_physics.vectors import Vec3
from physics.pieces import crate, fixture

DECLARED = {**COMPONENTS, "world": WorldSettings}


def test_any_spelling_gives_the_canonical_name_and_value():
    raw = {"gravityScale": 2, "TYPE": "Kinematic", "lockposition": "ZX", "velocity": [1, 2]}
    assert COMPONENTS["body"].parse(raw) == {
        "gravity_scale": 2,
        "type": "kinematic",
        "lock_position": "xz",
        "velocity": (1, 2, 0),
    }


@pytest.mark.parametrize(
    ("section", "raw", "field", "kind", "words"),
    [
        ("body", {"masz": 1}, "masz", BadValueError, "did you mean 'mass'"),
        ("body", {"friction": 1}, "friction", BadValueError, "collider.friction"),
        ("body", {"motion": "static"}, "motion", BadValueError, "'type'"),
        ("body", {"mass": "5"}, "mass", BadTypeError, "the string '5'"),
        ("body", {"mass": True}, "mass", BadTypeError, "not true"),
        ("body", {"mass": None}, "mass", BadTypeError, "not nothing"),
        ("body", {"mass": -1}, "mass", BadValueError, "at least 0"),
        ("body", {"mass": math.nan}, "mass", BadValueError, "finite"),
        ("body", {"mass": 10**400}, "mass", BadValueError, "finite"),
        ("body", {"velocity": [0, 1e300]}, "velocity", BadValueError, "y must be at most"),
        ("body", {"total_mass": 1}, "total_mass", BadValueError, "read-only"),
        ("body", {"gravity_scale": 1, "gravityScale": 2}, "gravity_scale", BadValueError, "twice"),
        ("body", {"kinematic": True, "type": "static"}, "kinematic", BadValueError, "contradicts"),
        ("body", {"lock_position": "xw"}, "lock_position", BadValueError, "axes"),
        ("collider", {"sensor": True}, "sensor", BadValueError, "'trigger'"),
        ("collider", {"size": [1, 0]}, "size", BadValueError, "more than 0"),
        ("collider", {"shape": "polygon"}, "shape", BadValueError, "'convex'"),
        ("collider", {"points": [[0, 0], [1]]}, "points", BadValueError, "item 2"),
        ("joint", {"limits": [2, 1]}, "limits", BadValueError, "2 is more than 1"),
        ("thruster", {"direction": [0, 0]}, "direction", BadValueError, "zero"),
        ("world", {"dimensions": 4}, "dimensions", BadValueError, "at most 3"),
        ("world", {"substeps": 1.5}, "substeps", BadValueError, "whole"),
        ("world", {"gravity": "mooon"}, "gravity", BadValueError, "'moon'"),
    ],
)
def test_a_wrong_field_is_named_with_its_cause(section, raw, field, kind, words):
    with pytest.raises(kind, match=words) as raised:
        DECLARED[section].parse(raw)
    assert (raised.value.section, raised.value.field) == (section, field)


ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text("xyzbo", max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=6,
)
EVERY_FIELD = [(kind, name) for kind in DECLARED.values() for name in kind.fields]


@given(st.sampled_from(EVERY_FIELD), ANY_VALUE)
def test_any_value_is_refused_by_name_or_parses_to_itself_again(where, value):
    kind, name = where
    try:
        parsed = kind.parse({name: value})
    except FieldError as error:
        assert error.field == name
    else:
        assert kind.parse(parsed) == parsed


@pytest.mark.parametrize("raw", [[1, 2], (1, 2, 0), np.array([1, 2]), {"x": 1, "y": 2}, Vec3(1, 2)])
def test_a_vector_may_be_written_in_many_ways(raw):
    assert values.vector(raw) == (1, 2, 0)
    assert all(type(part) is float for part in values.vector(raw))


def test_short_forms():
    assert values.size([2, 3]) == values.scale([2, 3]) == (2, 3, 1)
    assert (values.scale(2), values.rotation(90)) == ((2, 2, 2), (0, 0, 90))


@pytest.mark.parametrize(
    ("components", "field"),
    [
        ({"collider": {"shape": "segment"}}, "points"),
        ({"collider": {"shape": "convex", "points": [[0, 0], [1, 1], [2, 2]]}}, "points"),
        ({"body": {"mass": 0}}, "mass"),
    ],
)
def test_values_that_do_not_go_together(components, field):
    parsed = {kind: COMPONENTS[kind].parse(raw) for kind, raw in components.items()}
    with pytest.raises(FieldError) as raised:
        check_node(parsed, parts_have_mass=False)
    assert raised.value.field == field


def test_settings_check_their_layers_and_scale_named_gravity():
    def settings(**raw):
        return WorldSettings(WorldSettings.parse(raw))

    assert settings(gravity="Moon", units_per_metre=100).gravity == (0, -162, 0)
    assert settings(gravity=[0, 900], units_per_metre=100).gravity == (0, 900, 0)
    with pytest.raises(FieldError, match="did you mean 'ghost'"):
        settings(layers=["ghost"], ignore_pairs=[["gost", "player"]])
    with pytest.raises(FieldError, match="limit is 32"):
        settings(layers=[f"layer{n}" for n in range(26)])
    with pytest.raises(AttributeError, match="read-only"):
        settings().seed = 1


def test_a_failed_write_changes_nothing(bench):
    world = bench(
        crate("a", joint={}, thruster={}),
        crate("b", (3, 0), body={"mass": 0}, collider={"mass": 2}),
    )
    before = world.sim.state_bytes()
    for name, kind, changes in [
        ("a", "body", {"gravity_scale": 2, "mass": "heavy"}),
        ("a", "body", {"mass": 0}),
        ("a", "collider", {"shape": "segment"}),
        ("b", "collider", {"mass": 0}),
        ("a", "joint", {"target": "nobody"}),
        ("a", "joint", {"target": "a"}),
        ("a", "joint", {"position": 1}),
        ("a", "thruster", {"throttle": math.inf}),
    ]:
        with pytest.raises(FieldError):
            world.get(name, kind).update(changes)
    assert world.sim.state_bytes() == before


def test_attributes_follow_the_spelling_rule(bench):
    body = bench(crate("a")).get("a", "body")
    body.gravityScale = 3
    assert (body.gravity_scale, body.GRAVITYSCALE) == (3, 3)
    with pytest.raises(AttributeError, match="did you mean 'mass'"):
        body.masz = 3
    assert not hasattr(body, "masz")


def test_a_removed_component_says_so(bench):
    world = bench(crate("a"), fixture("b"))
    body, collider = world.get("a", "body"), world.get("b", "collider")
    world.sim.remove(world["a"])
    world.sim.remove_component(world["b"], "collider")
    with pytest.raises(RemovedError, match="node 'a' has been destroyed"):
        body.mass = 2
    with pytest.raises(RemovedError, match="collider of node 'b'"):
        collider.size  # noqa: B018


def test_a_slider_out_of_the_plane_is_refused_in_two_dimensions(plain_bench):
    with pytest.raises(FieldError) as raised:
        plain_bench({"body": {}, "joint": {"kind": "slider", "axis": [0, 0, 1]}})
    assert raised.value.field == "axis"
