"""Node handles: fields, methods, other scripts' variables, and destruction."""

import pytest

from kit import crate, scripted, texts

USES = {
    "log(node.id, node.name, node.alive, node.enabled, node.parent)": "1 a true true nil",
    "log(box.layer, find('wall').layer, find('zone').layer)": "default static trigger",
    "box.name = 'b' log(box.name, find('box'), find('b') == box)": "b nil true",
    "box.x, box.y, box.z = 1, 2, 3 log(box.pos, box.worldPosition)": "(1, 2, 3) (1, 2, 3)",
    "box.position = {1, 2} box.position += vec2(1, 0) log(box.position)": "(2, 2, 0)",
    "box.rotation = 90 log(box.roll == math.pi / 2, box.rotation)": "true (0, 0, 90)",
    "box.scale = 2 log(box.scale)": "(2, 2, 2)",
    "box.vx = 3 box.vy -= 1 log(box.velocity, node.velocity)": "(3, -1, 0) (0, 0, 0)",
    "box.color = '#ff0000' log(box.color.r, box.color)": "1 #ff0000",
    "box.data.bag = {1} table.insert(box.data.bag, 2) log(find('box').data)": "{bag = {1, 2}}",
    "local k = door:get_child('knob') log(k.parent, k.x, k.world_position)": "door 1 (1, -9, 0)",
    "log(door:children(), door:getChild('nope'))": "{knob} nil",
    "log(box.tags) box:add_tag('t') box:removeTag('loot') log(box.tags)": '{"loot"} | {"t"}',
    "log(box:has_tag('loot'), box:hasTag('Loot'))": "true false",
    "log(node.body, box:getcomponent('RigidBody') == box.body)": "nil true",
    "box.body.mass = 4 impulse(box, 4, 0) log(box.vx, box.body.gravityScale)": "1 1",
    "box.body.type = 'KINEMATIC' impulse(box, 4, 0) log(box.vx, box.body.kinematic)": "0 true",
    "box:set_joint{kind = 'hinge', target = far} log(box.joint.kind)": "hinge",
    "local seen = {[box] = 1} log(seen[find('box')], box == far)": "1 false",
    "box:destroy() log(exists(box), box.alive, find('box'), count('loot'))": "false false nil 1",
    "destroy(box) log(raycast(node, vec2(1, 0), 20).node, box.x)": "far 4",
    "local k = find('knob') destroy(door) log(exists(k))": "false",
    "destroy(box) after(0, function() destroy(box) box:destroy() log(box.id, box.name, "
    "box.tags, box:has_tag('loot'), box.alive) end)": '2 box {"loot"} true false',
}

MISUSES = {
    "log(box.positon)": "box positon position",
    "box.velocty = 1": "box velocty velocity",
    "box.x = 0 / 0": "x",
    "box.position = 'here'": "position",
    "box.id = 9": "id",
    "box.body.mass = 0": "mass",
    "log(box.body.friction)": "collider.friction",
    "box.position.x = 1": "vector",
    "box.has_tag('loot')": "has_tag colon",
    "box:attach('nope.lua')": "nope.lua",
}


@pytest.mark.parametrize("code", USES)
def test_fields_and_methods(logged, code):
    assert logged(code, ticks=2) == USES[code]


@pytest.mark.parametrize("code", MISUSES)
def test_a_misuse_is_explained_and_changes_nothing(stage, refused, code):
    assert refused(code, MISUSES[code]).state_hash() == stage("").state_hash()


@pytest.mark.parametrize(
    "use",
    [
        "log(box.x)",
        "box.x = 1",
        "box:children()",
        "impulse(box, 1, 0)",
        "log(body.mass)",
        "log(box.data)",
        "distance(node, box)",
        "script(box, 's')",
    ],
)
def test_a_node_that_has_left_is_named(stage, use):
    held = "local body, script = box.body, box.get_script"
    host = stage(f"{held} destroy(box) after(0, function() {use} end)", ticks=2, strict=False)
    (error,) = host.errors
    assert "'box'" in error.message and "destroyed" in error.message


def test_a_destroyed_node_gets_only_on_destroy_and_once(game):
    source = """
        function fixed_update() destroy(node) destroy(node) after(0, print) emit("x") end
        function update() log("update") end
        function on_event() log("event") end
        function on_destroy(n) log("gone", n.x, exists(n)) end
    """
    assert texts(game.run(source, ticks=3)) == ["gone 0 false"]


def test_other_scripts_variables_are_fields_in_order_of_attachment(game):
    game.write("one.lua", "hp = 3 function hurt(n) hp -= n log(node) return hp end")
    game.write("two.behavior", "var hp = 50\nvar ammo = 2\n")
    source = """
        function start()
          local b = find("b")
          b.hp -= 1
          b.ammo += 1
          log(b:get_script("one").hurt(1), b:get_script("two").hp, b.ammo, b:get_script("no"))
        end
    """
    assert texts(game.run(source, scripted("b", "one.lua", "two.behavior"))) == ["b", "1 50 3 nil"]


def test_attach_and_detach(game, logged):
    game.write(
        "t.lua", "defaults = {n = 1} function start() every(0, function() log(params.n) end) end"
    )
    code = "box:attach('t.lua', {n = 7}) after(3 / 60, function() box:detach('t') end)"
    assert logged(code, ticks=9) == "7"


def test_a_flat_vector_is_a_size_or_a_scale_of_depth_one(game):
    source = """
        function start()
          local b = find("b")
          b.scale, b.collider.size = vec2(2, 3), vec2(4, 5)
          log(b.scale, b.collider.size)
        end"""
    assert texts(game.run(source, crate("b"))) == ["(2, 3, 1) (4, 5, 1)"]


def test_a_behaviors_tests_do_not_run_in_a_game(game):
    source = 'on start\n  log "game"\nend\ntest "t"\n  log "test"\n  expect false\nend'
    assert texts(game.run(source, file="s.behavior", ticks=3)) == ["game"]
