-- Brings a step's contacts to the hooks that wait for them; contact_news.py is the other side.

local bridge = require("bridge")
local dispatch = require("dispatch")
local handles = require("handles")
local hit = require("hit")
local instances = require("instances")
local platform = require("platform")
local wire = require("wire")

-- By a contact's turn, and then by whether it is a trigger's.
local HOOKS = {
  [0] = "on_collision_exit", "on_trigger_exit",
  "on_collision_enter", "on_trigger_enter",
  "on_collision_exit", "on_trigger_exit",
  "on_collision_stay", "on_trigger_stay",
}
-- The columns of a row, as in ledger.py.
local TURN, TRIGGER, NODE, OTHER, PART, OTHER_PART, SPEED, IMPULSE = 0, 1, 2, 3, 4, 5, 6, 7
local POINT, NORMAL, WIDTH = 8, 11, 14
-- Only compiled code is quick enough to be held up by the cache.
local MANY_ROWS = platform.has_jit and 32 or math.huge

local BEGINS_CONTACT = { on_collision_enter = true, on_trigger_enter = true }
local ENDS_CONTACT = { on_collision_exit = true, on_trigger_exit = true }

--- An earlier hook may disable a node before its enter is told. It then hears none of that contact.
local function hears(instance, hook, other)
  local runs = instances.start(instance)
  if runs and not instance.missed then
    return true
  end
  local missed, contact = instance.missed or {}, hook:match("^on_%a+") .. other.id
  local was_missed = missed[contact]
  if BEGINS_CONTACT[hook] then
    missed[contact], was_missed = not runs or nil, false
  elseif ENDS_CONTACT[hook] then
    missed[contact] = nil
  end
  instance.missed = next(missed) and missed
  -- A disabled node still hears the exit of what it was touching.
  return not was_missed and (runs or ENDS_CONTACT[hook] and instance.started)
end

local function has_hook(listeners, hook)
  for i = 1, #listeners do
    if listeners[i].program.hook_keys[hook] then
      return true
    end
  end
  return false
end

-- These are used again at each step, since fresh memory is slow to touch. For each row, `called`
-- has its hook's name or false, the listener's record, and the handles of the three other nodes.
local rows, called = nil, {}
local HOOK, RECORD, OTHER_NODE, PART_NODE, OTHER_PART_NODE, CALL_WIDTH = 1, 2, 3, 4, 5, 5
local row_room, strangers, reached = 0, {}, {}

local function node_of(id)
  local record = handles.by_id(id)
  return record and record.handle or strangers[id] or bridge.ask("node", id)
end

--- Changes nothing. After a step, each link from a node's id to its first script's hooks misses the
--- processor's cache. Followed one link at a time for all the rows, the misses overlap.
local function fetch_ahead(count)
  for row = 1, count do
    reached[row] = handles.by_id(rows[(row - 1) * WIDTH + NODE]) or false
  end
  for row = 1, count do
    local record = reached[row]
    reached[row] = record and record.handle and not record.doomed and record.instances
  end
  for row = 1, count do
    reached[row] = reached[row] and reached[row][1] or false
  end
  for row = 1, count do
    local first = reached[row]
    reached[row] = first and first.program and first.runs and not first.missed and first.node
      and not first.suspended and not first.detached and first.record and first.hooks or false
  end
  for row = 1, count do
    reached[row] = reached[row] and rawget(reached[row], "on_collision_enter") ~= nil
  end
end

--- Fills `called`, before any hook can change the world. A lone script takes no inner loop, which
--- would end the JIT's trace.
local function address(count)
  for row = 0, count - 1 do
    local at, to = row * WIDTH, row * CALL_WIDTH
    local hook = HOOKS[2 * rows[at + TURN] + rows[at + TRIGGER]]
    local record = handles.by_id(rows[at + NODE])
    local listeners = record and record.instances or handles.NO_INSTANCES
    if listeners[1] and listeners[1].program.hook_keys[hook]
      or listeners[2] and has_hook(listeners, hook) then
      called[to + HOOK], called[to + RECORD] = hook, record
      called[to + OTHER_NODE] = node_of(rows[at + OTHER])
      called[to + PART_NODE] = node_of(rows[at + PART])
      called[to + OTHER_PART_NODE] = node_of(rows[at + OTHER_PART])
    else
      called[to + HOOK] = false
    end
  end
end

--- Each script gets a hit of its own, since Lua cannot stop a write to one.
local function tell(instance, at, to)
  local hook, other = called[to + HOOK], called[to + OTHER_NODE]
  if hears(instance, hook, other) then
    dispatch.hook(instance, hook, other, hit.packed(
      other, called[to + PART_NODE], called[to + OTHER_PART_NODE],
      rows[at + POINT], rows[at + POINT + 1], rows[at + POINT + 2],
      rows[at + NORMAL], rows[at + NORMAL + 1], rows[at + NORMAL + 2],
      0, rows[at + SPEED], rows[at + IMPULSE]
    ))
  end
end

local function tell_from_second(listeners, at, to)
  local i = 2
  while listeners[i] do
    tell(listeners[i], at, to)
    i = i + 1
  end
end

local contacts = {}

--- Those of the next rows' nodes that have left the world, and some that are new to Lua.
function contacts.meet(nodes)
  for i = 1, nodes.n do
    strangers[handles.record(nodes[i]).id] = nodes[i]
  end
end

--- The rows are in the wire's buffer.
function contacts.tell(size)
  if size > row_room then
    rows, row_room = platform.blank_doubles(2 * size), 2 * size
  end
  wire.copy_doubles(rows, size)
  local count = size / WIDTH
  if count >= MANY_ROWS then
    fetch_ahead(count)
  end
  address(count)
  for row = 0, count - 1 do
    local at, to = row * WIDTH, row * CALL_WIDTH
    local listeners = called[to + HOOK] and called[to + RECORD].instances
    if listeners and listeners[1] then
      tell(listeners[1], at, to)
      if listeners[2] then
        tell_from_second(listeners, at, to)
      end
    end
    called[to + RECORD], called[to + OTHER_NODE] = false, false
    called[to + PART_NODE], called[to + OTHER_PART_NODE] = false, false
  end
  if next(strangers) then
    strangers = {}
  end
end

return contacts
