import json

import pytest

from jostle.checking import Checker
from kit import scripted

HOVER = "behavior Hover\n  param height = 2 in 0..5\n  on tick\n    log height\n  end\nend"
FOLLOW = "defaults = { speed = 1, target = noderef() }"


def found(game, source, file="s.lua"):
    checker = Checker(game.root, vm=game.vm, unsaved={file: source})
    checker.check_scripts([file])
    return checker.problems


def report(project, *arguments, status):
    result = project.jostle("check", "--json", *arguments)
    assert result.returncode == status, result.stdout + result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("body", "severity", "code", "words"),
    [
        ("aply_impulse(node, 0, 1, 0)", "error", "unknown-name", "'apply_impulse'"),
        ("log(os.time())", "error", "sandboxed-name", "time or tick"),
        ("load('return 1')", "error", "sandboxed-name", "require"),
        ("log(input.presed('a'))", "error", "unknown-field", "'pressed'"),
        ("log(math.flor(1))", "error", "unknown-field", "'floor'"),
        ("require('gone')", "error", "unknown-module", "gone"),
        ("if 1 != 2 then end", "error", "syntax", "~="),
        ("local speed = 1 log(spede)", "error", "unknown-name", "'speed'"),
        ("do local far = 1 end log(far)", "error", "unknown-name", "local"),
        ("log(whatever)", "warning", "unknown-name", "whatever"),
        ("if not cache then log(1) end", "warning", "unknown-name", "cache"),
        ("if jit then jit.off() end", "warning", "sandboxed-name", "jit"),
        ("log(math.tau or 6.28)", "warning", "unknown-field", "tau"),
        ("_G['f' .. 1] = log f1()", "warning", "unknown-name", "f1"),
    ],
)
def test_a_lua_mistake(game, body, severity, code, words):
    [problem] = found(game, f"function start(node)\n  {body}\nend")
    assert (problem.severity, problem.code, problem.line) == (severity, code, 2)
    assert words in problem.message


def test_correct_lua_has_no_problems(game):
    source = """
        defaults = { goal = noderef("pad") }
        function math.clamp(x) return math.min(x, 1) end
        function fixed_update(node, dt)
          total = (total or 0) + math.clamp(params.lift or time)
          applyImpulse(node, vec3(0, bit.band(1, 3), 0))
          if input.down("a") then print(table.unpack({ node.x })) end
        end"""
    assert found(game, source) == []


def test_loose_numbers_and_actions_are_correct_in_a_behavior(game):
    source = 'on tick\n  if pressed("jump") then set_gravity(0, 1, 0) end\nend'
    assert found(game, source, "s.behavior") == []


def test_an_editors_annotations_are_not_a_script(game):
    assert found(game, "---@meta\nfunction Node:destroy() end") == []


def test_a_top_level_is_tried_but_no_hook_runs(game):
    [problem] = found(game, "function start() error('ran') end\nfind('a')")
    assert (problem.severity, problem.line) == ("error", 2)
    assert "start" in problem.message


def test_problems_come_once_in_order_with_paths_from_here(project):
    project.write("game/lib.behavior", "fn f()\n  log zzz\nend")
    project.write("game/b.behavior", 'use "lib"\non start\n  lib.f()\n  log yyy\nend')
    project.write("game/a.lua", "function on_trigger_entr() end")
    result = project.jostle("check", "game", "game/b.behavior")
    lines = result.stdout.splitlines()
    assert result.returncode == 1
    assert [line.split(": ")[:2] for line in lines if line.startswith("game/")] == [
        ["game/a.lua:1:10", "warning[near-miss-hook]"],
        ["game/b.behavior:4:7", "error[unknown-name]"],
        ["game/lib.behavior:2:7", "error[unknown-name]"],
    ]
    assert lines[-2:] == ["     |       ^", "Checked 3 files: 2 errors, 1 warning"]


def test_every_wrong_param_is_named_where_the_scene_writes_it(project):
    hover, follow = project.write("hover.behavior", HOVER), project.write("follow.lua", FOLLOW)
    project.save(
        scripted("a", {"file": follow, "params": {"speed": "x", "target": "bb", "sped": 1}}),
        scripted("b", {"file": hover, "behavior": "Hovr"}),
        {"prefab": "drone"},
        {"prefab": "drone"},
        prefabs={"drone": {"scripts": [{"file": hover, "params": {"height": 9}}]}},
    )
    errors = report(project, ".", status=1)["errors"]
    assert [(each["node"], each["source_line"].split('"')[1]) for each in errors] == [
        ("drone", "height"),
        ("a", "speed"),
        ("a", "target"),
        ("a", "sped"),
        ("b", "behavior"),
    ]


def test_a_prefab_may_name_a_node_that_comes_later(project):
    script = {"file": project.write("follow.lua", FOLLOW), "params": {"target": "boss"}}
    project.save(prefabs={"minion": {"scripts": [script]}})
    [warning] = report(project, "scene.json", status=0)["warnings"]
    assert "boss" in warning["message"]


def test_a_wrong_scene_does_not_hide_its_scripts_errors(project):
    project.save(scripted("a", project.write("s.lua", "x = = 1"), body={"mass": -1}))
    script, scene = report(project, ".", status=2)["errors"]
    assert (script["code"], scene["code"]) == ("syntax", "scene")
    assert '"mass"' in scene["source_line"]


def test_only_scenes_are_loaded_as_scenes(project):
    part = {"nodes": [{"name": "bob", "body": {}, "joint": {"target": "hook"}}]}
    project.write("parts/bob.json", json.dumps(part))
    project.write("inputs.json", '[{"tick": 1, "key": "w", "pressed": true}]')
    project.write("barrel.json", '{"body": {}}')
    project.write("talk.json", '{"nodes": [{"text": "hello"}]}')
    project.save({"name": "hook", "body": {}}, include=["parts/bob.json"])
    project.write("levels/two.json", '{"nodes": [{"prefab": "barrel.json"}]}')
    assert report(project, ".", status=0)["errors"] == []
    project.write("three.json", '{"nodes": [{"body": {"mas": 1}}]}')
    assert [each["file"] for each in report(project, ".", status=2)["errors"]] == ["three.json"]


def test_a_games_builtins_are_known_but_never_called(project):
    project.write("extras.py", "def award(n: int) -> int:\n    open('called', 'w')\n    return n")
    project.write("s.lua", "function start() award(1) end")
    project.save(scripted("a", project.write("s.behavior", "var a = award(1)")))
    assert len(report(project, ".", status=1)["errors"]) == 2
    assert report(project, ".", "--builtins", "extras.py", status=0)["errors"] == []
    assert not (project.root / "called").exists()


@pytest.mark.parametrize("path", ["gone", "notes.txt"])
def test_a_wrong_call(project, path):
    project.write("notes.txt", "hello")
    [error] = report(project, path, status=2)["errors"]
    assert error["file"] == path
