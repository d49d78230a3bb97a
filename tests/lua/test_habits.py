"""An error that comes of another engine's habits says what to write here."""

import pytest

from kit import GROUND, scripted

LUA = {
    "love.graphics.print('x')": "hooks are plain functions",
    "go.set_position(vec2())": "node.position",
    "msg.post('#', 'x')": "emit(name, data, to)",
    "vmath.vector3()": "vec2 and vec3",
    "task.wait(1)": "after(seconds, fn)",
    "math.clamp(1, 2, 3)": "no math.clamp, so write math.max(low, math.min(high, x))",
    "table.find({}, 1)": "no table.find, so write a loop",
    "log(('a,b'):split(','))": "no string.split, so write for word in",
    "for k, v in {1, 2} do end": "loop over pairs(t) or ipairs(t)",
    "local t = {} for k, v in t do end": "loop over pairs(t) or ipairs(t)",
    "node:queue_free()": "did you mean 'destroy'?",
    "node:apply_impulse(vec2())": "takes the node first: apply_impulse(node, …)",
    "node.ammo = 5": "make it a global of its script, or a key of its data",
    "log(node.velocity.Magnitude)": "did you mean 'length'?",
    "draw.rect(node, vec2(1, 1))": "did you mean 'box'?",
    "log(raycast(vec2(0, 5), vec2(0, -1), 9).name)": "hit.node",
    "node.rotation += 5": "a 2D angle is its z",
    "find('foe'):hurt(1)": "call 'hurt' with a dot",
    "find('foe'):get_script('foe'):hurt(1)": "call 'hurt' with a dot",
}
BEHAVIOR = {
    "self.ammo = 5": "make it a `var` of its script",
    "self.apply_impulse((1, 0))": "takes the node first",
    "self.rotation += 5": "a rotation's `.z`",
}
UNADVISED = {
    "local t = {} t.clamp()": "attempt to call field 'clamp' (a nil value)",
    "log(node.position + 5)": "cannot add a vector and a number",
    "find('foe').hurt({})": "attempt to perform arithmetic on local 'amount' (a table value)",
    "log(node.positon)": "node 'a' has no field 'positon'; did you mean 'position'?",
    "require('nope')": "cannot require 'nope': nope.lua: there is no such file",
}


def error_of(game, source, file="s.lua"):
    foe = scripted("foe", game.write("foe.lua", "hp = 3\nfunction hurt(amount) hp -= amount end"))
    (error,) = game.run(source, foe, GROUND, file=file, strict=False).errors
    return error.message


@pytest.mark.parametrize("code", LUA)
def test_in_lua(game, code):
    assert LUA[code] in error_of(game, f"function start(node)\n{code}\nend")


@pytest.mark.parametrize("code", BEHAVIOR)
def test_in_a_behavior(game, code):
    assert BEHAVIOR[code] in error_of(game, f"on start\n  {code}\nend", "s.behavior")


@pytest.mark.parametrize("code", UNADVISED)
def test_another_mistake_gets_no_such_advice(game, code):
    assert error_of(game, f"function start(node)\n{code}\nend") == UNADVISED[code]


def test_a_function_named_draw_is_said_to_hide_the_builtins(game):
    source = "function draw() draw.text(vec2(), 'hi') end\nfunction update() draw() end"
    assert "hides Jostle's 'draw'" in error_of(game, source)


@pytest.mark.parametrize("name", ["on_input", "keypressed"])
def test_an_input_callback_is_said_to_be_no_hook(game, name):
    (warning,) = game.run(f"function {name}() end").warnings
    assert "did you mean 'fixed_update'?" in warning.message
