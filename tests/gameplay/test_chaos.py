"""Hooks do anything, at random, to a scene that has every component. The world must stay sound."""

import math
import re

import pytest

from jostle_physics.components import COMPONENTS
from kit import crate, scripted, texts

SEEDS = range(4)
TICKS = 50

MISCHIEF = """
local random = math.random
local function pick(list) return list[random(#list)] end
local function between(low, high) return low + (high - low) * random() end
local function place() return vec2(between(-7, 7), between(0, 4)) end
local function nudge() return vec2(between(-5, 5), between(-5, 5)) end
local function anyone()
  return count("toy") > 0 and pick(find_tagged("toy")) or spawn(pick(PREFABS), place())
end
local function flip() return random() < 0.5 end

local BAD = { 0 / 0, math.huge, -1, 0, "nonsense", true, {}, { 0 / 0, 1 }, { 0, 0 }, print }
local GOOD = {
  number = function() return pick({ 0, 0.3, 1, between(0.1, 3), between(-3, 30) }) end,
  vec = function() return pick({ nudge(), vec2(between(0.2, 2), between(0.2, 2)) }) end,
  list = function() return pick({ { 0, 2 }, { 3, 4 }, { { -1, 0 }, { 1, 0 }, { 0, 1 } } }) end,
  string = function() return pick({ "", "x", "z", "xy", "toy", "pebble" }) end,
  bool = flip,
  node = anyone,
}

local function or_bad(value) return random() < 0.2 and pick(BAD) or value end

local function edit(target)
  local fields = {}
  for _, field in ipairs(FIELDS) do
    if target[field.section] then fields[#fields + 1] = field end
  end
  if #fields == 0 then return end
  local field = pick(fields)
  local value = (GOOD[field.kind] or GOOD[pick({ "number", "vec", "list", "string" })])()
  if #field.choices > 0 then value = pick(field.choices) end
  target[field.section][field.name] = or_bad(value)
end

local DEEDS = {
  edit = edit,
  spawn = function(a) spawn(pick(PREFABS), or_bad(place()), { parent = flip() and a or nil }) end,
  destroy = function(a) destroy(a) end,
  disable = function(a)
    a.enabled = false
    after(between(0, 0.1), function() if exists(a) then a.enabled = true end end)
  end,
  teleport = function(a, b) teleport(a, or_bad(flip() and b or place())) end,
  move = function(a) a[pick({ "position", "rotation", "velocity" })] = or_bad(place()) end,
  scale = function(a) a.scale = or_bad(between(0.7, 1.3)) end,
  layer = function(a) a.layer = or_bad(pick({ "default", "debris", "player" })) end,
  reparent = function(a, b) a.parent = flip() and b or nil end,
  split = function(a) assembly.split(a, { a }) end,
  merge = function(a, b) assembly.merge(a, b) end,
  grip = function(a, b) if flip() then assembly.grip(a, b, 500) else assembly.release(a) end end,
  anchor = function(a) assembly.set_anchored(a, flip()) end,
  join = function(a, b) a:set_joint({ kind = pick(JOINTS), target = b, break_force = 2000 }) end,
  shove = function(a) apply_impulse(a, or_bad(nudge())) end,
  blast = function(a) explode(a, 3, or_bad(5)) end,
  rest = function(a) (flip() and sleep or wake)(a) end,
  walk = function() walk("walker", or_bad(nudge())); jump("walker") end,
}

local CHOICES = { "edit", "edit", "edit", "edit", "edit" }
for name in pairs(DEEDS) do CHOICES[#CHOICES + 1] = name end

local function meddle(chance, a, b)
  if random() > chance or not may_meddle() then return end
  if not (a and a:has_tag("toy")) or flip() then a = anyone() end
  if not (b and b:has_tag("toy")) or flip() then b = anyone() end
  local name = pick(CHOICES)
  local ok, message = pcall(DEEDS[name], a, b)
  tried(name, ok and "" or tostring(message))
end

local function listener(phase, kind, chance)
  return function(node, other)
    heard(phase, kind, node.id, other.id)
    meddle(chance, node, other)
  end
end

on_collision_enter = listener("enter", "collision", 0.2)
on_collision_stay = listener("stay", "collision", 0.01)
on_collision_exit = listener("exit", "collision", 0.2)
on_trigger_enter = listener("enter", "trigger", 0.2)
on_trigger_stay = listener("stay", "trigger", 0.01)
on_trigger_exit = listener("exit", "trigger", 0.2)
function start(node) meddle(0.1, node) end
function fixed_update(node) meddle(node:has_tag("toy") and 0.03 or 0.7, node) end
function on_event(node) meddle(0.1, node) end
function on_destroy(node) meddle(0.3, node) end
"""


def toy(**fields):
    return {"tags": ["toy"], "scripts": ["mischief.lua"], **fields}


def part(x):
    return toy(position=[x, 0], collider={"size": [0.6, 0.6], "mass": 1})


PREFABS = {
    "pebble": toy(body={"ccd": True}, collider={"shape": "circle", "radius": 0.3}),
    "box": toy(body={"aero": 0.3, "settle": 0.2}, collider={}),
    "rocket": toy(body={}, thruster={"force": 15, "hover": 2}, children=[part(-0.8), part(0.8)]),
    "pendulum": toy(body={}, joint={"kind": "hinge", "anchor": [0, 1], "break_force": 300}),
    "lift": toy(body={"type": "kinematic", "velocity": [0.5, 0]}, collider={"size": [2, 0.3]}),
    "ledge": toy(collider={"size": [2, 0.2], "one_way": [0, 1]}),
    "sensor": toy(collider={"size": [4, 3], "trigger": True}),
    "walker": toy(name="walker", character={}),
    "rover": toy(nav_agent={"destination": [6, 2]}),
    "whirl": toy(field={"kind": "vortex"}),
    "pond": toy(water={"size": [4, 2], "density": 3}),
    "fountain": toy(spawner={"prefab": "pebble", "rate": 5, "max_alive": 3, "lifetime": 0.5}),
    "sheet": toy(cloth={"resolution": [3, 3]}),
}


def lua(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {lua(each)}" for key, each in value.items()) + "}"
    return repr(value) if isinstance(value, str) else "{" + ", ".join(map(lua, value)) + "}"


def mischief():
    """The script, after the lists that it picks from."""
    fields = [
        {"section": section, "name": name, "kind": field.kind, "choices": field.choices}
        for section, component in COMPONENTS.items()
        for name, field in component.fields.items()
        if field.writable
    ]
    joints = COMPONENTS["joint"].fields["kind"].choices
    lists = f"{lua(fields)}, {lua(list(PREFABS))}, {lua(joints)}"
    return f"local FIELDS, PREFABS, JOINTS = {lists}\n{MISCHIEF}"


class Witness:
    """The builtins through which the scripts say what they did and heard."""

    def __init__(self):
        self.is_calm = False
        self.touching = set()
        self.enters = self.refusals = 0
        self.done = set()
        self.faults = []

    def may_meddle(self) -> bool:
        return not self.is_calm

    def tried(self, deed: str, refusal: str) -> None:
        if not refusal:
            self.done.add(deed)
        elif re.search(r"raised \w+:|attempt to", refusal):
            self.faults.append(f"{deed}: {refusal}")
        else:
            self.refusals += 1

    def heard(self, phase: str, kind: str, listener: int, other: int) -> None:
        contact = (listener, other, kind)
        if (contact in self.touching) == (phase == "enter"):
            self.faults.append(f"{phase} out of turn: {contact}")
        self.enters += phase == "enter"
        (self.touching.discard if phase == "exit" else self.touching.add)(contact)


def start(game, seed, witness):
    game.write("mischief.lua", mischief())
    walls = [([0, -1], [20, 2]), ([-9, 5], [2, 10]), ([9, 5], [2, 10])]
    bounds = [
        {"position": position, "collider": {"size": size}, "scripts": ["mischief.lua"]}
        for position, size in walls
    ]
    toys = [
        {"prefab": prefab, "position": [index % 7 * 2.2 - 6.6, 1 + index // 7 * 1.3]}
        for index, prefab in enumerate([*PREFABS] * 2)
    ]
    return game.start(
        *bounds,
        *toys,
        world={"seed": seed, "wind": "breeze", "substeps": 1 + seed % 2},
        prefabs=PREFABS,
        builtins=[witness.may_meddle, witness.tried, witness.heard],
    )


def numbers(node):
    yield from (*node.world_position, *node.rotation, *node.velocity, *node.angular_velocity)
    if node.joint:
        yield from (node.joint.position, node.joint.speed, node.joint.force)
    if node.cloth:
        yield from (number for point in node.cloth.points for number in point)


def test_the_scene_has_every_component():
    assert {key for prefab in PREFABS.values() for key in prefab} >= set(COMPONENTS)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_world_stays_sound_whatever_hooks_do(game, seed):
    witness = Witness()
    host = start(game, seed, witness)
    for _ in range(TICKS):
        host.step()
        assert witness.faults == []
        assert [node for node in host.nodes if not all(map(math.isfinite, numbers(node)))] == []
    assert witness.enters > 30 and witness.refusals > 3
    assert witness.done >= {"edit", "spawn", "destroy", "disable", "teleport", "reparent"}

    # Disabling ends every contact. Only the destroyed do not hear so.
    witness.is_calm = True
    host.step(8)  # the timers that enable nodes again
    for node in host.nodes:
        node.enabled = False
    host.step(2)
    living = {node.id for node in host.nodes}
    assert witness.faults == []
    assert [contact for contact in witness.touching if contact[0] in living] == []

    for node in host.nodes:
        node.enabled = True
    host.step(2)
    for node in host.nodes:
        node.destroy()
    host.step(2)
    space = host.space
    assert [*host.nodes, *space.bodies, *space.shapes, *space.constraints] == []


def test_a_node_disabled_before_an_enter_is_told_hears_no_exit_for_it(game):
    coin = """
        function on_trigger_enter(node, other) log("enter", other.name) node.enabled = false end
        function on_trigger_exit(node, other) log("exit", other.name) end
    """
    sensor = scripted("coin", game.write("coin.lua", coin), collider={"trigger": True})
    host = game.start(sensor, crate("a", (-0.6, 0)), crate("b", (0.6, 0)))
    host.step(3)
    assert texts(host) == ["enter a", "exit a"]


def test_a_thrusters_key_must_exist_when_it_is_written(game):
    host = game.start(crate("ship", thruster={"key": "w"}))
    thruster = host.find("ship").thruster
    with pytest.raises(ValueError, match=r"thruster\.key .* did you mean 'space'"):
        thruster.key = "spcae"
    host.step()
    assert thruster.key == "w"


def test_a_gripped_node_can_be_moved_just_after_its_holder_has_gone(game):
    host = game.start(crate("hand"), crate("cup", (2, 0)))
    host.api.assembly.grip("hand", "cup")
    host.find("hand").destroy()
    cup = host.find("cup")
    cup.attach(game.write("move.lua", "function start(node) node.x = 5 end"))
    host.step()
    assert cup.x == 5


def test_a_thruster_forgets_a_key_whose_action_is_gone(game):
    game.save(crate("a", thruster={"key": "fire"}), input={"actions": {"fire": ["f"]}})
    host = game.load()
    game.save(crate("a", thruster={"key": "w", "spool": 0}))
    assert host.reload().ok
    host.press("w")
    host.step()
    assert host.api.thrust("a") == 1
