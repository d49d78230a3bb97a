-- Brings a step's contacts to the hooks that wait for them; contact_news.py is the other side.

local bridge = require("bridge")
local dispatch = require("dispatch")
local handles = require("handles")
local hit = require("hit")
local instances = require("instances")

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

local function has_hook(record, hook)
  local listeners = record.instances
  for i = 1, #listeners do
    if listeners[i].program.hook_keys[hook] then
      return true
    end
  end
  return false
end

local function node_of(id, strangers)
  local record = handles.by_id(id)
  return record and record.handle or strangers[id] or bridge.ask("node", id)
end

--- Before any hook can change the world: puts a hook's name in place of each turn, or false if
--- nobody listens, and the listener's record and the other nodes' handles in place of their ids.
local function address(contacts, strangers)
  for at = 1, contacts.n, WIDTH do
    local hook = HOOKS[2 * contacts[at + TURN] + contacts[at + TRIGGER]]
    local record = handles.by_id(contacts[at + NODE])
    if record and has_hook(record, hook) then
      contacts[at + TURN], contacts[at + NODE] = hook, record
      contacts[at + OTHER] = node_of(contacts[at + OTHER], strangers)
      contacts[at + PART] = node_of(contacts[at + PART], strangers)
      contacts[at + OTHER_PART] = node_of(contacts[at + OTHER_PART], strangers)
    else
      contacts[at + TURN] = false
    end
  end
end

--- Each script gets a hit of its own, since Lua cannot stop a write to one.
local function tell(instance, contacts, at)
  local hook, other = contacts[at + TURN], contacts[at + OTHER]
  if hears(instance, hook, other) then
    dispatch.hook(instance, hook, other, hit.packed(
      other, contacts[at + PART], contacts[at + OTHER_PART],
      contacts[at + POINT], contacts[at + POINT + 1], contacts[at + POINT + 2],
      contacts[at + NORMAL], contacts[at + NORMAL + 1], contacts[at + NORMAL + 2],
      0, contacts[at + SPEED], contacts[at + IMPULSE]
    ))
  end
end

--- `strangers` holds those of the nodes that have left the world, and some that are new to Lua.
return function(contacts, strangers)
  local by_id = {}
  for i = 1, strangers.n do
    by_id[handles.record(strangers[i]).id] = strangers[i]
  end
  address(contacts, by_id)
  for at = 1, contacts.n, WIDTH do
    if contacts[at + TURN] then
      for _, instance in ipairs(contacts[at + NODE].instances) do
        tell(instance, contacts, at)
      end
    end
  end
end
