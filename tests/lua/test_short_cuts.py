"""What Lua does in the shared table is, to the bit, what Python's own code does."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jostle import Color, Vec3
from kit import crate, scripted

SOURCE = """
    function call(name, ...) return _G[name](...) end
    function read(target, field) return target[field] end
    function write(target, field, value) target[field] = value end
"""
NODES = (
    crate("free", body={"mass": 3}, thruster={}, children=[{"name": "part", "collider": {}}]),
    crate("rail", (9, 0), body={"mass": 0.7, "lock_position": "y"}, thruster={"spool": 0}),
    crate("lift", (18, 0), body={"type": "kinematic"}),
    crate("dozer", (27, 0), body={"start_awake": False}),
    crate("off", (36, 0), enabled=False),
)
NUMBER_FIELDS = ["x", "y", "z", "pitch", "yaw", "roll", "vx", "vy", "vz"]
VECTOR_FIELDS = ["position", "pos", "rotation", "velocity"]
FIELDS = [*NUMBER_FIELDS, *VECTOR_FIELDS, "world_position", "scale", "angular_velocity", "asleep"]

numbers = st.floats(-50, 50) | st.integers(-5000, 5000).map(lambda n: n / 97)
vectors = st.builds(Vec3, numbers, numbers, numbers)
bodies = st.sampled_from(["free", "part", "rail", "lift", "dozer", "off"])
engines = st.sampled_from(["free", "rail"])


def action(how, names, nodes, *arguments):
    return st.tuples(st.just(how), st.sampled_from(names), nodes, st.tuples(*arguments))


PUSHES = ["apply_impulse", "apply_force", "set_velocity"]
actions = st.one_of(
    action("call", PUSHES, bodies, vectors),
    action("call", PUSHES, bodies, numbers, numbers),
    action("call", PUSHES, bodies, numbers, numbers, numbers),
    action("call", ["velocity", "exists"], bodies),
    action("call", ["distance", "direction"], bodies, vectors),
    action("call", ["set_thrust"], engines, numbers.map(lambda n: n / 25)),
    action("call", ["thrust"], engines),
    action("write", [*NUMBER_FIELDS, "rotation"], bodies, numbers),
    action("write", VECTOR_FIELDS, bodies, vectors),
    action("read", FIELDS, bodies),
)


def in_lua(host, how, name, node, arguments):
    first = (name, host.find(node)) if how == "call" else (host.find(node), name)
    return host.find("a").script("s").call(how, *first, *arguments)


def in_python(host, how, name, node, arguments):
    if how == "call":
        return getattr(host.api, name)(host.find(node), *arguments)
    return (getattr if how == "read" else setattr)(host.find(node), name, *arguments)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(actions, min_size=2, max_size=6), min_size=1, max_size=4))
def test_a_short_cut_equals_the_call_through_python(game, ticks):
    nodes = (scripted("a", game.write("s.lua", SOURCE)), *NODES)
    fast, slow = game.start(*nodes), game.start(*nodes)
    for tick in ticks:
        for each in tick:
            assert in_lua(fast, *each) == in_python(slow, *each)
        fast.step()
        slow.step()
        assert fast.state_hash() == slow.state_hash()


FAMILY = (
    {"name": "root", "children": [{"name": "child", "children": [{"name": "leaf"}]}]},
    {"name": "loner"},
)
relatives = st.sampled_from(["root", "child", "leaf", "loner"])
factors = st.sampled_from([1, 2.5, -2.5, 0.3])
tree_actions = st.one_of(
    action("write", ["position", "rotation", "world_position"], relatives, vectors),
    action("write", ["scale"], relatives, factors | st.builds(Vec3, factors, factors, factors)),
    action("write", ["parent"], st.just("leaf"), st.sampled_from(["loner", "child", None])),
)


@pytest.mark.parametrize("dimensions", [2, 3])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(tree_actions, min_size=4, max_size=12))
def test_a_childs_place_in_the_world_equals_pythons(game, dimensions, writes):
    if dimensions == 3:
        pytest.importorskip("rapier3d")
    nodes = (scripted("a", game.write("s.lua", SOURCE)), *FAMILY)
    fast, slow = (game.start(*nodes, world={"dimensions": dimensions}) for _ in range(2))
    for each in writes:
        in_lua(fast, *each)
        in_python(slow, *each)
    for node in ("root", "child", "leaf", "loner"):
        reads = [("read", field) for field in ("position", "world_position", "scale")]
        for how, name in [*reads, *(("call", axis) for axis in ("forward", "right", "up"))]:
            assert in_lua(fast, how, name, node, ()) == in_python(slow, how, name, node, ())
        assert in_lua(fast, "read", "parent", node, ()) is fast.find(node).parent


def test_a_parent_is_not_mistaken_for_the_node_that_had_its_row(game):
    host = game.start(scripted("a", game.write("s.lua", SOURCE)), {"name": "old"})
    in_lua(host, "read", "x", "old", ())
    host.find("old").destroy()
    host.step()
    new = host.spawn({"name": "new", "children": [{"name": "child"}]})
    assert in_lua(host, "read", "parent", "child", ()) is new


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("color", each) for each in ("red", "#12345678", Color(1, 0.25, 0, 0.5), None)),
        *(("color", each) for each in (Color(255, 128, 0), [0, 1, 0])),
        *(("enabled", each) for each in (True, False)),
    ],
)
@pytest.mark.parametrize("node", ["free", "off"])
def test_colour_and_enabled_are_as_through_python(game, node, field, value):
    nodes = (scripted("a", game.write("s.lua", SOURCE)), *NODES)
    fast, slow = game.start(*nodes), game.start(*nodes)
    for each in (("read", field, node, ()), ("write", field, node, (value,))) * 2:
        assert in_lua(fast, *each) == in_python(slow, *each)
    assert repr(getattr(fast.find(node), field)) == repr(getattr(slow.find(node), field))
    assert fast.state_hash() == slow.state_hash()


@pytest.mark.parametrize("data", ["nil", "false", "3", "-0.0", "0.25", "2^30", "2^60"])
def test_a_plain_event_is_the_same_as_one_with_a_long_name(game, data):
    heard, long = [], "e" * 100
    source = f'function start(node) emit("e", {data}, node) emit("{long}", {data}, node) end'
    host = game.run(source, ticks=0)
    for name in ("e", long):
        host.on(name, lambda event: heard.append((repr(event.data), event.sender)))
    host.step(2)
    assert heard[0] == heard[1]
