"""A change inside a copy of a field, or inside a const, is an error in every language."""

import copy
import json
import pickle

import pytest

import jostle
from kit import WEIGHTLESS, crate, texts

OUTLINE = [[0, 0], [1, 0], [0, 1]]
PARTS = {
    "tags": ["loot"],
    "collider": {"shape": "convex", "points": OUTLINE},
    "joint": {"kind": "hinge", "limits": [-10, 10]},
    "water": {"waves": {"height": 1}},
    "nav_agent": {},
}


def run(game, file, source):
    node = crate("a", scripts=[game.write(file, source)], **PARTS)
    host = game.start(node, world=WEIGHTLESS, strict=False)
    host.step()
    return host


def lua(game, code):
    return run(game, "s.lua", f"function start()\n{code}\nend")


def behavior(game, code):
    head = "const ITEMS = [[1], {a: 1}, (1, 2)]\nfn unknown(x: any) -> any\nreturn x\nend"
    return run(game, "s.behavior", f"{head}\non start\n{code}\nend")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("node.collider.points[1] = vec2(5, 5)", "collider.points gives a copy"),
        ("local joint, i = node.joint, 2 joint.limits[i] += 5", "joint.limits gives a copy"),
        ("x, node:get_component('water').Waves.height = 1, 2", "water.Waves gives a copy"),
        ("table.insert(node.collider.points, vec2(5, 5))", "collider.points gives a copy"),
        ("table.remove(node.nav_agent.path, 1)", "nav_agent.path gives a copy"),
        ("node.tags[#node.tags + 1] = 'new'", "add_tag"),
        ("table.insert(node.tags, 'new')", "add_tag"),
        ("node.body.points[1] = 0", "is not a field"),
        ("shape.points[1] = 0", "index global 'shape'"),
        ("local t = {} t.points[1] = 0", "index field 'points'"),
    ],
)
def test_lua_refuses(game, code, words):
    (error,) = lua(game, code).errors
    assert (error.line, words in error.message) == (2, True), error.message


def test_lua_changes_its_own_tables_and_a_copy_in_a_variable(game):
    host = lua(
        game,
        """local own = setmetatable({points = {1}, tags = {}}, {})
        own.points[1] += 1 table.insert(own.tags, 'mine')
        node.data.path = {} node.data.path[1] = 7
        local limits = node.joint.limits limits[1] = -20 node.joint.limits = limits
        log(own.points[1], own.tags[1], node.data.path[1], node.joint.limits[1])""",
    )
    assert (texts(host), list(host.errors)) == (["2 mine 7 -20"], [])


@pytest.mark.parametrize("owner", ["self", "unknown(self)"])
@pytest.mark.parametrize(
    "change",
    [
        "joint.limits[0] = 5",
        "collider.points[0].x += 1",
        "water.waves.height = 2",
        "collider.points.push((5, 5))",
        "tags.clear()",
    ],
)
def test_a_behavior_refuses(game, owner, change):
    (error,) = behavior(game, f"{owner}.{change}").errors
    assert (error.line, "a copy" in error.message) == (6, True), error.message


@pytest.mark.parametrize(
    "change",
    [
        "ITEMS[0] = 5",
        "ITEMS[1].a += 1",
        "ITEMS[2].x = 0",
        "ITEMS[0].push(2)",
        "log ITEMS.pop()",
        "log shuffle(ITEMS)",
    ],
)
def test_a_const_keeps_its_items(game, change):
    (error,) = behavior(game, change).errors
    assert (error.line, "`ITEMS` is a const" in error.message) == (6, True), error.message


def test_a_const_of_a_module_keeps_its_items(game):
    game.write("rules.behavior", "const ITEMS = [1]")
    (error,) = run(game, "s.behavior", 'use "rules"\non start\nrules.ITEMS[0] = 2\nend').errors
    assert (error.line, "`ITEMS` is a const" in error.message) == (3, True), error.message


def test_a_behavior_changes_its_own_maps_and_a_copy_in_a_variable(game):
    host = behavior(
        game,
        """let own = unknown({points: [1]})
        own.points[0] += 1
        let limits = self.joint.limits
        limits[0] = -20
        self.joint.limits = limits
        log [own.points[0], self.joint.limits.reverse()[1], ITEMS.slice(0).reverse().length]""",
    )
    assert (texts(host), list(host.errors)) == (["[2, -20, 3]"], [])


@pytest.mark.parametrize(
    "change",
    [
        lambda node: node.tags.append("new"),
        lambda node: node.tags.remove("loot"),
        lambda node: node.water.waves.update(height=2),
        lambda node: node.water.waves.__setitem__("height", 2),
        lambda node: node.nav_agent.path.clear(),
    ],
)
def test_python_refuses(game, change):
    with pytest.raises(jostle.JostleError, match="read-only copy"):
        change(game.start(crate("a", **PARTS)).find("a"))


def test_python_builds_on_a_copy(game):
    node = game.start(crate("a", **PARTS)).find("a")
    node.tags += ["new"]
    node.water.waves |= {"speed": 5}
    assert json.dumps(node.tags) == '["loot", "new"]'
    assert node.water.waves == {"height": 1, "length": 10, "speed": 5}
    for duplicate in (copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        assert [type(duplicate(each)) for each in (node.tags, node.water.waves)] == [list, dict]
