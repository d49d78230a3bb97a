"""Edits to a scene's files reach the running game, and nothing else changes."""

import json
import time

import pytest

import jostle
from kit import GROUND, WEIGHTLESS, crate, scripted, texts

COUNTER = "defaults = { step = 1, other = 1 } n = 0 function fixed_update() n = n + params.step end"


def begin(game, *nodes, **sections):
    game.save(*nodes, **{"world": WEIGHTLESS, **sections})
    host = game.load()
    host.step()
    return host


def edit(game, host, *nodes, **sections):
    game.save(*nodes, **{"world": WEIGHTLESS, **sections})
    report = host.reload()
    assert report.errors == []
    return report.notes


def using(file, **params):
    return {"file": file, "params": params}


def test_edited_fields_apply_and_the_rest_stays(game):
    data = {"hp": 1, "old": 1, "on": 1, "bag": {"a": 1, "b": 1}}
    host = begin(game, crate("a", (1, 2), tags=["x", "y"], data=data, color="red", layer="enemy"))
    a = host.find("a")
    a.position, a.body.gravity_scale = (7, 8), 3
    a.data["hp"], a.data["bag"]["a"] = 9, 9
    a.add_tag("mine")
    data = {"hp": 1, "on": True, "bag": {"a": 1, "b": 2}}
    after = crate("a", (1, 5), tags=["y", "z"], data=data, rotation=90, scale=2, body={"mass": 4})
    [note] = edit(game, host, after)
    assert (a.position, a.scale, a.rotation.z) == ((7, 5, 0), (2, 2, 2), pytest.approx(90))
    assert (a.tags, a.color, a.layer) == (["y", "mine", "z"], None, "default")
    assert a.data.copy() == {"hp": 9, "on": True, "bag": {"a": 9, "b": 2}}
    assert a.data["on"] is True
    assert (a.body.mass, a.body.gravity_scale) == (4, 3)
    assert note.startswith("scene.json: node 'a': position changed; ")
    assert note.endswith("; body.mass changed")
    edit(game, host, {**after, "body": {}, "enabled": False})
    assert (a.body.mass, a.enabled) == (1, False)


def test_a_kinematic_body_is_put_in_its_new_place_at_once(game):
    host = begin(game, crate("lift", preset="platform"), crate("bystander", (1.2, 0)))
    edit(game, host, crate("lift", (9, 0), preset="platform"), crate("bystander", (1.2, 0)))
    assert host.api.raycast((9, 5), (0, -1), 10).node.name == "lift"
    host.step()
    assert host.find("bystander").velocity == (0, 0, 0)


def test_components_come_and_go_with_those_that_they_imply(game):
    host = begin(game, crate("a", collider={"shape": "sphere"}), crate("b", (5, 0)))
    a, b = host.nodes
    edit(game, host, crate("a", joint={"target": "c"}), {"name": "b"}, crate("c", (2, 0)))
    assert (a.collider.shape, a.joint.target) == ("box", host.find("c"))
    assert (b.body, b.collider) == (None, None)


def test_process_is_inherited_by_children(game):
    group = {"name": "menu", "children": [scripted("a", game.write("s.lua", COUNTER))]}
    host = begin(game, group)
    host.api.pause_game()
    edit(game, host, {**group, "process": "always"})
    host.step(3)
    assert host.find("a").n == 4


def test_what_the_game_did_to_the_tree_stays(game):
    nodes = [{"name": name, "position": [i, 0]} for i, name in enumerate(("dead", "held", "hand"))]
    host = begin(game, *nodes, {"name": "cart", "tags": ["t"]}, {"name": "rider"})
    dead, held, hand, cart, rider = host.nodes
    spawned = host.spawn({"name": "spawned"})
    dead.destroy()
    held.parent, rider.parent = hand, cart
    host.step()
    nodes[0] |= {"children": [{"name": "orphan"}], "tags": ["x"]}
    nodes[1]["position"] = [10, 0]
    edit(game, host, *nodes, {"name": "rider"})
    host.step()
    assert host.nodes == [held, hand, rider, spawned]
    assert (held.parent, held.world_position.x) == (hand, 10)


def test_a_joint_to_a_destroyed_node_is_left_out_with_a_note(game):
    host = begin(game, crate("post"))
    host.find("post").destroy()
    host.step()
    [note] = edit(game, host, crate("post"), crate("sign", (2, 0), joint={"target": "post"}))
    assert "left out: joint.target cannot be found" in note
    assert host.find("sign").joint is None


def rock(x, **fields):
    return {"position": [x, 0], "collider": {}, **fields}


@pytest.mark.parametrize("name", [{}, {"name": "rock"}])
@pytest.mark.parametrize(
    ("xs", "ids"),
    [
        ([9, 1, 2, 3], {9: 4, 1: 1, 2: 2, 3: 3}),
        ([1, 3], {1: 1, 3: 3}),
        ([3, 1, 2], {1: 1, 2: 2, 3: 3}),
        ([1, 7, 3], {1: 1, 7: 2, 3: 3}),
        ([2.1, 3], {2.1: 2, 3: 3}),
        ([30, 20, 10], {30: 1, 20: 2, 10: 3}),
    ],
)
def test_nodes_without_a_name_of_their_own_are_told_apart(game, name, xs, ids):
    host = begin(game, *(rock(x, **name) for x in (1, 2, 3)))
    edit(game, host, *(rock(x, **name) for x in xs))
    assert {node.position.x: node.id for node in host.nodes} == ids


def test_a_node_is_followed_through_a_new_name_and_a_new_parent(game):
    host = begin(game, rock(1, name="a"), rock(2, name="b"), rock(3, name="c"))
    a, b, c = host.nodes
    shelf = {"name": "shelf", "position": [0, 5], "children": [rock(2, name="b")]}
    assert edit(game, host, rock(1, name="first"), shelf, rock(4, name="d")) == [
        "scene.json: node 'first': renamed from 'a'",
        "scene.json: node 'shelf': added",
        "scene.json: node 'd': added",
        "scene.json: node 'b': moved under 'shelf'",
        "scene.json: node 'c': removed",
    ]
    assert (host.find("first"), b.world_position, c.alive) == (a, (2, 5, 0), False)


def test_scripts_come_and_go_and_take_their_params(game):
    game.write("s.lua", COUNTER)
    game.write("bye.lua", "function on_destroy() log('bye') end")
    game.write("hi.behavior", 'on start\nlog "hi"\nend')
    host = begin(game, scripted("a", "s.lua", "bye.lua"), scripted("b", "bye.lua"))
    script = host.find("a").script("s")
    script.params.update(step=2, other=7)
    edit(game, host, scripted("a", using("s.lua", step=10), "hi.behavior"))
    host.step()
    assert (script.state["n"], dict(script.params)) == (11, {"step": 10, "other": 7})
    assert ([each.name for each in script.node.scripts], texts(host)) == (
        ["s", "hi"],
        ["bye", "hi"],
    )
    edit(game, host, scripted("a", "s.lua", "hi.behavior"))
    assert script.params["step"] == 1


def test_a_param_is_added_to_script_and_scene_in_one_save_and_names_a_new_node(game):
    host = begin(game, scripted("a", game.write("s.lua", "defaults = {}")))
    game.write(
        "s.lua", "defaults = { to = noderef() } function on_reload() log(params.to.name) end"
    )
    edit(game, host, scripted("a", using("s.lua", to="new")), {"name": "new"})
    assert texts(host) == ["new"]


def test_a_param_is_removed_from_script_and_scene_in_one_save(game):
    game.write("s.lua", "defaults = { x = 1 }")
    host = begin(game, scripted("a", using("s.lua", x=2)), scripted("b", using("s.lua", x=3)))
    game.write("s.lua", "defaults = {}")
    edit(game, host, scripted("a", "s.lua"))
    assert dict(host.find("a").script("s").params) == {}


@pytest.mark.parametrize(
    ("bad", "file", "words"),
    [
        (crate("bad", body={"mass": -1}), "scene.json", "body.mass"),
        (crate("bad", children=[{"joint": {"target": "bad"}}]), "scene.json", "another body"),
        (scripted("bad", "absent.lua"), "scene.json", "no such file"),
        (scripted("bad", using("s.lua", stpe=1)), "s.lua", "scene.json: node 'bad' (nodes[2])"),
        (scripted("bad", "syntax.lua"), "syntax.lua", ""),
        (scripted("bad", "raises.lua", data={"x": 1}), "raises.lua", "no 1"),
    ],
)
def test_a_wrong_edit_leaves_no_trace(game, bad, file, words):
    game.write("s.lua", COUNTER)
    game.write("syntax.lua", "function (")
    game.write("raises.lua", "error('no 1')")
    host = begin(game, scripted("a", "s.lua"), scripted("gone", "s.lua", tags=["t"]))
    twin = game.load()
    twin.step()
    game.edit("s.lua", "n + ", "n - ")
    game.save(scripted("a", using("s.lua", step=5), "s.lua"), crate("new"), bad)
    report = host.reload()
    [error] = report.errors
    assert (report.ok, error.file, words in error.message) == (False, file, True)
    assert error.line >= 1
    for each in (host, twin):
        each.spawn(scripted("later", "s.lua"))
        each.find("a").attach("s.lua")
        each.step(3)
    assert host.state_hash() == twin.state_hash()
    assert host.find("gone").n == 4


def test_a_wrong_script_holds_back_the_scene(game):
    host = begin(game, scripted("a", game.write("s.lua", "v = 1")))
    game.write("s.lua", "v = ")
    game.save(scripted("a", "s.lua"), crate("new"))
    assert (host.reload().ok, host.find("new")) == (False, None)
    game.write("s.lua", "v = 2")
    assert host.reload().files == ["s.lua", "scene.json"]
    assert (host.find("a").v, host.find("new").id) == (2, 2)


def test_prefabs_and_presets_reach_placed_nodes_and_later_spawns(game):
    nodes = [{"name": "a", "prefab": "p"}, {"name": "b", "prefab": "p", "body": {"mass": 3}}]
    host = begin(game, *nodes, prefabs={"p": {"preset": "prop"}})
    host.spawn("p")
    notes = edit(game, host, *nodes, prefabs={"p": {"preset": "crate"}})
    host.spawn("p")
    assert [node.body.mass for node in host.nodes] == [25, 3, 10, 25]
    assert "scene.json: prefab 'p' changed for later spawns" in notes


def test_a_dict_reloads_its_files_but_not_itself(game):
    node = {"name": "a", "prefab": game.write("p.json", '{"body": {"mass": 2}}')}
    game.write("late.json", '{"body": {"mass": 2}}')
    host = game.start(node)
    host.spawn("late.json")
    node["name"] = "changed"
    for old, new in ("23", "34"):
        for file in ("p.json", "late.json"):
            game.edit(file, old, new)
        assert host.reload().files == ["p.json", "late.json"]
    assert (host.find("a").body.mass, host.spawn("late.json").body.mass) == (4, 4)


def test_world_and_input_apply_through_an_include(game):
    game.write("shared.json", "{}")
    host = begin(game, GROUND, crate("a", (0, 0.5)), include=["shared.json"], world={})
    world = {"gravity": "moon", "tick_rate": 30, "layers": ["ghost"]}
    world["ignore_pairs"] = [["default", "static"]]
    game.write("shared.json", json.dumps({"world": world, "input": {"actions": {"go": ["g"]}}}))
    notes = host.reload().notes
    host.press("go")
    host.step(60)
    assert host.find("a").velocity.y == pytest.approx(-1.62, abs=0.05)
    assert host.spawn({"layer": "ghost"}).layer == "ghost"
    assert [note for note in notes if "restart" in note] == [
        "scene.json: world.tick_rate cannot change while the game runs; restart to apply it"
    ]


def test_a_missing_scene_file_holds_back_no_script(game):
    host = begin(game, scripted("a", game.write("s.lua", "v = 1")))
    (game.root / "scene.json").unlink()
    game.write("s.lua", "v = 2")
    assert host.reload().notes[0] == "scene.json is missing; its old version goes on"
    assert host.find("a").v == 2


def test_the_watcher_follows_editors(game):
    def scene(version, *more):
        return json.dumps({"nodes": [scripted("a", "s.lua", data={"v": version}), *more]})

    def run_until(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            host.step()
            time.sleep(0.01)

    path = game.root / game.write("scene.json", scene(1))
    game.write("s.lua", COUNTER)
    host, reports = game.load(watch=True), []
    host.on_reload(reports.append)
    a = host.find("a")
    (game.root / game.write("scene.tmp", scene(2))).replace(path)
    run_until(lambda: a.data["v"] == 2)
    for version, clear in ((3, lambda: path.write_text("")), (4, path.unlink)):
        clear()
        host.step()
        path.write_text(scene(version))
        run_until(lambda version=version: a.data["v"] == version)
    game.edit("s.lua", "other = 1", "other = 2")
    path.write_text(scene(5))
    run_until(lambda: a.data["v"] == 5)
    assert [report.files for report in reports] == [*[["scene.json"]] * 3, ["s.lua", "scene.json"]]
    path.write_text(scene(5, scripted("b", "late.lua")))
    run_until(lambda: len(host.errors) == 1)
    game.write("late.lua", "v =")
    run_until(lambda: len(host.errors) == 2)
    game.write("late.lua", "v = 1")
    run_until(lambda: host.find("b"))
    assert a.n == host.tick


def test_new_nodes_start_with_their_data_unless_disabled(game):
    game.write("s.lua", "function start() log(node.name, node.data.n) end")
    host = begin(game)
    edit(
        game, host, scripted("on", "s.lua", data={"n": 1}), scripted("off", "s.lua", enabled=False)
    )
    host.step(2)
    assert texts(host) == ["on 1"]


def test_a_behaviors_params_follow_the_scene(game):
    game.write(
        "b.behavior", 'param route = [1]\nparam speed = 1\non tick\nlog "{route} {speed}"\nend'
    )
    host = begin(game, scripted("a", using("b.behavior", route=[1, 2])))
    edit(game, host, scripted("a", using("b.behavior", route=[3], speed=2)))
    host.step()
    assert texts(host) == ["[1, 2] 1", "[3] 2"]


def test_a_recording_replays_scene_edits(game):
    game.save(crate("a"))
    with game.load(record=game.root / "run.jsonl") as host:
        host.step(30)
        edit(game, host, crate("a", (3, 0)), scripted("b", game.write("s.lua", COUNTER)))
        host.step(90)
        final = host.state_hash()
    game.save()
    again = jostle.replay(game.root / "run.jsonl")
    assert (again.diverged_at, again.host.state_hash()) == (None, final)


def test_namesakes_with_the_same_edit_share_a_note(game):
    host = begin(game, rock(1), rock(3))
    notes = edit(game, host, rock(1, color="red"), rock(3, color="red"))
    assert notes == ["scene.json: node 'node': color changed (2 nodes)"]


def speakers(game, *names):
    source = "n = 0 function fixed_update() n += 1 log(%r) end function on_event() log(%r) end"
    return [game.write(f"{name}.lua", source % (name, name.upper())) for name in names]


def next_tick(host):
    host.log.clear()
    host.step()
    return "".join(texts(host))


def test_scripts_take_the_files_order_and_keep_their_state(game):
    a, b, c, own = speakers(game, "a", "b", "c", "z")
    host = begin(game, scripted("n", a, b))
    node = host.find("n")
    node.attach(own)
    assert edit(game, host, scripted("n", b, a)) == ["scene.json: node 'n': scripts reordered"]
    host.emit("hello", to=node)
    assert next_tick(host) == "BAZbaz"
    edit(game, host, scripted("n", c, b, a))
    assert next_tick(host) == "cbaz"
    kept = [(script.name, script.state["n"]) for script in node.scripts]
    assert kept == [("c", 1), ("b", 3), ("a", 3), ("z", 2)]


def test_a_failed_reload_keeps_the_order(game):
    a, b = speakers(game, "a", "b")
    host = begin(game, scripted("n", a, b))
    game.save(scripted("n", b, a, game.write("bad.lua", "error('no')")), world=WEIGHTLESS)
    assert not host.reload().ok
    assert next_tick(host) == "ab"


def test_behaviors_take_their_files_order(game):
    def write(names):
        block = 'behavior {0}\n on tick\n log "{0}"\n end\nend\n'
        return game.write("all.behavior", "".join(map(block.format, names)))

    host = begin(game, scripted("n", write("AB"), *speakers(game, "z")))
    for names in ("BA", "BCA", "A", "DA"):
        write(names)
        assert host.reload().ok
        assert next_tick(host) == f"{names}z"
