"""The host, nodes and scripts as a Python game uses them."""

import copy
import logging

import numpy as np
import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate, scripted, texts


def test_advance_runs_the_ticks_that_fit_and_one_update(game):
    source = "frames = 0 function update(_, dt) frames += 1 last = dt end"
    host = game.run(source, ticks=0)
    for _ in range(120):
        host.advance(1 / 120)
    assert host.tick == 60
    host.advance(5)
    assert (host.tick, host.find("a").frames, host.find("a").last) == (68, 120, 5)


def test_nodes_read_and_write_their_fields(game):
    host = game.start(crate("a", (1, 2), tags=["loot"], color="red"), world=WEIGHTLESS)
    node = host.find("a")
    node.position, node.rotation, node.vx = np.array([3, 4]), 90, 2
    assert (node.position, node.roll) == ((3, 4, 0), approx(np.pi / 2))
    assert (node.velocity, node.color) == ((2, 0, 0), (1, 0, 0, 1))
    node.name = "b"
    node.add_tag("new")
    assert (host.find("a"), host.find("b"), host.tagged("new")) == (None, node, [node])
    assert node.worldPosition == node.position


@pytest.mark.parametrize(
    ("field", "value", "kind", "words"),
    [
        ("position", (1, float("nan")), ValueError, "position of node 'a' y must be a finite"),
        ("x", "1", TypeError, "x of node 'a' must be a number"),
        ("id", 5, AttributeError, "read-only"),
        ("positon", (0, 0), AttributeError, "did you mean 'position'"),
        ("layer", "enemi", ValueError, "did you mean 'enemy'"),
        ("parent", "a", ValueError, "child of itself"),
        ("data", {"sprite": object()}, TypeError, "not a value of type object"),
    ],
)
def test_a_bad_write_is_refused_by_name_and_changes_nothing(game, field, value, kind, words):
    host = game.start(crate("a"))
    before = host.state_hash()
    with pytest.raises(kind, match=words) as raised:
        setattr(host.find("a"), field, value)
    assert isinstance(raised.value, jostle.JostleError)
    assert host.state_hash() == before


def test_a_destroyed_node_keeps_only_its_identity(game):
    host = game.start(crate("a", tags=["t"], children=[{"name": "part"}]))
    node, part = host.nodes
    node.destroy()
    assert (host.nodes, node.alive, part.alive) == ([], False, False)
    host.step()
    node.destroy()
    assert (node.id, node.name, node.tags, node.has_tag("t")) == (1, "a", ["t"], True)
    with pytest.raises(jostle.JostleError, match="node 'a' was destroyed"):
        _ = node.position
    assert host.spawn({"name": "next"}).id == 3


def test_data_is_one_map_in_both_languages_and_python(game):
    game.write("s.lua", 'function fixed_update(n) n.data.hp -= 1 table.insert(n.data.bag, "l") end')
    game.write("b.behavior", 'on tick\n  self.data.bag.push("b")\nend')
    host = game.start(scripted("a", "s.lua", "b.behavior", data={"hp": 5, "bag": []}))
    data = host.find("a").data
    data["bag"].append("p")
    data["deep"] = {"at": jostle.Vec3(1, 2, 3)}
    data["deep"]["n"] = 1
    host.step()
    assert data == {"hp": 4, "bag": ["p", "l", "b"], "deep": {"at": (1, 2, 3), "n": 1}}
    assert data.pop("deep") == {"at": (1, 2, 3), "n": 1}
    assert "deep" not in host.find("a").data


def test_a_script_shows_its_state_params_and_functions(game):
    source = """
        defaults = { speed = 2, aim = vec2(1, 0) }
        local ring = { n = 1 }
        ring.next = ring
        hp = 3
        local function hidden() end
        function hurt(by) hp -= by.amount * params.speed return { hp } end"""
    script = game.run(source).find("a").script("s")
    script.params["speed"], script.params["aim"] = 4, (0, 1)
    assert script.call("hurt", {"amount": 0.5}) == [1]
    assert script.params == {"speed": 4, "aim": (0, 1, 0)}
    state = script.state
    assert (sorted(state), state["ring"]["next"] is state["ring"]) == (["hp", "ring"], True)
    with pytest.raises(ValueError, match="must be a number like its default"):
        script.params["speed"] = "fast"
    with pytest.raises(ValueError, match="did you mean 'hurt'"):
        script.call("hurts")


def test_state_of_any_depth_or_size_is_copied(game):
    source = "for i = 1, 5000 do head = { next = head, i = i } end"
    host = game.run(source)
    link, length = host.find("a").script("s").state["head"], 0
    while link:
        link, length = link.get("next"), length + 1
    assert length == 5000


def test_detaching_ends_a_script_and_its_timers(game):
    host = game.run('function start() every(0.1, function() log("beat") end) end', ticks=7)
    script = host.find("a").script("s")
    host.find("a").detach("s")
    host.step(30)
    assert (texts(host), host.find("a").scripts) == (["beat"], [])
    with pytest.raises(jostle.JostleError, match="no longer on node 'a'"):
        _ = script.state


def test_params_are_shared_out_among_a_files_behaviors(game):
    game.write("two.behavior", "behavior A\n param a = 1\nend\nbehavior B\n param b = 1\nend")
    node = game.start(scripted("n", {"file": "two.behavior", "params": {"b": 2}})).find("n")
    assert [dict(script.params) for script in node.scripts] == [{"a": 1}, {"b": 2}]
    with pytest.raises(jostle.ScriptError, match="no param 'c'"):
        node.attach("two.behavior", {"c": 1})


def test_the_api_is_the_scripts_builtins(game):
    host = game.start(GROUND, crate("a", (0, 3), tags=["box"]), world=WEIGHTLESS)
    api = host.api
    api.applyImpulse("a", 2, 0, 0)
    assert api.velocity(node="a") == (2, 0, 0)
    assert api.raycast((0, 9), (0, -1), max=20).node is host.find("a")
    assert api.raycast((0, 9), (0, -1), 20, ignore="a").y == approx(0)
    assert api.explode((0, 2), 5, 1) == api.find_tagged("box") == [host.find("a")]
    with pytest.raises(TypeError, match="raycast: 'max' is missing"):
        api.raycast((0, 0), (1, 0))
    with pytest.raises(ValueError, match="set_thrust: 'node' must have a thruster"):
        api.set_thrust("a", 1)
    with pytest.raises(AttributeError, match="did you mean 'raycast'"):
        _ = api.raycats


def test_a_failed_spawn_leaves_nothing_behind(game):
    host = game.start(limits={"nodes": 3})
    with pytest.raises(ValueError, match="nobody"):
        host.spawn({"name": "a", "body": {}, "joint": {"target": "nobody"}})
    first = host.spawn({})
    with pytest.raises(ValueError, match="limits: nodes"):
        host.spawn({"children": [{}, {}]})
    assert (host.nodes, host.find("a")) == ([first], None)


def test_a_joints_target_is_the_nearest_of_its_name(game):
    arm = crate("arm", (1, 0), joint={"kind": "hinge", "target": "base"})
    host = game.start(prefabs={"crane": {"children": [crate("base"), arm]}})
    cranes = [host.spawn("crane", (x, 0)) for x in (0, 9)]
    assert [c.get_child("arm").joint.target for c in cranes] == [c.children()[0] for c in cranes]


def test_callbacks_run_once_the_tick_is_over(game):
    source = 'function start() destroy(spawn({name = "b"})) emit("hi", {n = 1}) end'
    host = game.run(source, ticks=0)
    heard = []
    for name in ("spawned", "destroyed", "hi"):
        host.on(name, lambda e: heard.append((host.tick, e.name, e.sender.name, e.data)))
    host.step()
    assert heard == [
        (1, "spawned", "b", None),
        (1, "hi", "a", {"n": 1}),
        (1, "destroyed", "b", None),
    ]


def test_the_host_hears_contacts_if_it_asks(game):
    host = game.start(GROUND, crate("a", (0, 1)))
    heard = []
    host.on("collision_enter", lambda event: heard.append((event.sender.name, event.data.ny)))
    host.step(60)
    assert heard == [("ground", approx(-1)), ("a", approx(1))]


def test_on_tick_is_the_place_for_a_games_own_forces(game):
    host = game.start(crate("a"), world=WEIGHTLESS)
    host.on_tick(lambda: host.api.apply_force("a", (3, 0)))
    host.step(60)
    assert host.find("a").vx == approx(3)


def test_strict_raises_once_the_frame_is_whole(game):
    game.write("ok.lua", "n = 0 function fixed_update() n += 1 end")
    host = game.run('function start() error("no") end', scripted("b", "ok.lua"), ticks=0)
    with pytest.raises(jostle.ScriptError, match=r"s.lua:1: error\[runtime\]: no \(in start"):
        host.step()
    host.step()
    assert host.find("b").n == 2


def test_lines_and_errors_go_to_the_logger(game, caplog):
    with caplog.at_level(logging.INFO, "jostle"):
        game.run('function start() log("100%s") error("no") end', strict=False)
    assert [(r.levelname, r.getMessage()[:18]) for r in caplog.records] == [
        ("INFO", "tick 0: a: 100%s"),
        ("ERROR", "s.lua:1: error[run"),
    ]


def test_hosts_share_nothing(game):
    game.write("count.lua", "return { n = 0 }")
    source = 'function start() local c = require("count") c.n += 1 log(c.n) end'
    first, second = game.run(source), game.run(source)
    assert texts(first) == texts(second) == ["1"]
    with pytest.raises(ValueError, match="another host"):
        first.api.destroy(second.find("a"))


@pytest.mark.parametrize(
    "change",
    [
        "n = 1",
        "node.x = 1",
        "after(9, log)",
        "math.random()",
        "node.data.k = 1",
        "node:add_tag('t')",
    ],
)
def test_the_hash_covers_state_but_not_source(game, change):
    template = "n = 0 function start(node) {} end"
    plain, commented, changed = (
        game.run(template.format(body)).state_hash() for body in ("", "--[[ no ]]", change)
    )
    assert plain == commented != changed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"limits": {"step": 5}}, "did you mean 'steps'"),
        ({"limits": {"memory": 64}}, "in bytes"),
        ({"vm": "python"}, "vm must be one of luajit, lua"),
        ({"seed": 1.5}, "seed must be a whole number"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        jostle.Host(**options)


def test_a_closed_host_says_so(game):
    with game.run("x = 1") as host:
        pass
    with pytest.raises(jostle.JostleError, match="closed"):
        host.step()


@pytest.mark.parametrize("hook", ["start", "fixed_update", "on_event"])
def test_destroyed_nodes_leave_nothing_behind_in_the_scripts_memory(game, hook):
    game.write("s.lua", f"function {hook}(node) every(9, function() node.x = 1 end) end")
    host = game.start(prefabs={"bullet": {"scripts": ["s.lua"]}})

    def memory_after(volleys):
        for _ in range(volleys):
            bullets = [host.spawn("bullet") for _ in range(50)]
            host.step()
            for bullet in bullets:
                bullet.destroy()
        host.step()
        return host._game.runtime.inspect("memory")

    # An instance that stayed would hold over 2,000 bytes; the JIT's own traces account for less.
    early = memory_after(10)
    assert (memory_after(20) - early) / (20 * 50) < 500


def test_spawn_takes_every_form_of_the_builtin(game):
    host = game.start(prefabs={"rock": {}})
    assert host.spawn("rock", 1, 2, 3).position == (1, 2, 3)
    assert host.spawn("rock", (1, 2), {"name": "flint"}).name == "flint"
    assert host.spawn("rock", name="slate").position == (0, 0, 0)


def test_params_can_be_assigned_together(game):
    script = game.run("defaults = { a = 1, b = 2, c = 3 }").find("a").script("s")
    script.params = {"a": 5, "b": 6}
    assert script.params == {"a": 5, "b": 6, "c": 3}


def test_a_closed_host_keeps_its_stats(game):
    host = game.run("n = 0 function fixed_update() n += 1 end", crate("box"), ticks=3)
    before = host.stats
    for _ in range(2):
        host.close()
        assert host.stats == before


def test_a_copy_of_a_node_is_the_node(game):
    node = game.run("function start() friend = node end").find("a")
    assert copy.copy(node) is node
    assert copy.deepcopy(node.script("s").state)["friend"] is node


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda host: host.find(3), "name must be a string"),
        (lambda host: host.tagged(["a"]), "tag must be a string"),
        (lambda host: host.find("a").attach(3), "file must be a path"),
        (lambda host: host.find("a").set_joint("hinge"), "fields must be a map"),
        (lambda host: host.find("a").script("s").call(3), "name must be a string"),
        (lambda host: host.find("a").script("s").params.update({3: 1}), "name must be a string"),
        (lambda host: setattr(host.find("a").script("s"), "params", 3), "params must be a map"),
        (lambda _: jostle.load(None), "path must be a path"),
        (lambda _: jostle.Host({}, None), "root must be a path"),
        (lambda _: jostle.replay(None), "path must be a path"),
        (lambda _: jostle.Node("a"), "use host.spawn"),
        (lambda _: jostle.Script("s.lua"), "use node.attach"),
        (lambda _: jostle.Camera(), "use host.camera"),
    ],
)
def test_a_wrong_type_is_jostles_own_error(game, call, words):
    with pytest.raises(TypeError, match=words) as caught:
        call(game.run(""))
    assert isinstance(caught.value, jostle.JostleError)


def test_a_nodes_methods_take_any_spelling(game):
    node = game.start({"name": "box", "tags": ["loot"], "body": {}}).find("box")
    assert node.hasTag("loot")
    assert node.getcomponent("RigidBody").mass == 1


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_closed_host_keeps_its_state_hash(game, dimensions):
    source = "n = 0 function fixed_update() n += 1 end"
    host = game.run(source, crate("box"), ticks=3, world={"dimensions": dimensions})
    before = host.state_hash()
    for _ in range(2):
        host.close()
        assert host.state_hash() == before


def test_a_behavior_may_reset_a_layer(game):
    source = 'on start\nself.layer = "enemy"\nself.layer = none\nlog self.layer\nend'
    assert texts(game.run(source, file="s.behavior")) == ["default"]
