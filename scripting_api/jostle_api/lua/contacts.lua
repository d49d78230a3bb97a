-- Brings a step's contacts to the hooks that wait for them; contact_news.py is the other side.

local dispatch = require("dispatch")
local handles = require("handles")
local hit = require("hit")
local instances = require("instances")

local HOOKS = {
  "on_collision_enter", "on_trigger_enter",
  "on_collision_stay", "on_trigger_stay",
  "on_collision_exit", "on_trigger_exit",
}
-- Where each of a contact's numbers is, after the hook's place in HOOKS. Nodes come as ids.
local NODE, OTHER, PART, OTHER_PART, SPEED, IMPULSE, POINT, NORMAL = 1, 2, 3, 4, 5, 6, 7, 10
local WIDTH = 13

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

--- Puts handles in place of ids, before any hook can change who is in the world.
local function find_nodes(contacts, strangers)
  local by_id = {}
  for i = 1, strangers.n do
    by_id[handles.record(strangers[i]).id] = strangers[i]
  end
  for at = 1, contacts.n, WIDTH do
    for place = at + NODE, at + OTHER_PART do
      local id = contacts[place]
      contacts[place] = by_id[id] or handles.by_id(id).handle
    end
  end
end

--- Each script gets a hit of its own, since Lua cannot stop a write to one.
local function tell(instance, contacts, at)
  local hook, other = HOOKS[contacts[at]], contacts[at + OTHER]
  if hears(instance, hook, other) then
    dispatch.hook(instance, hook, other, hit.packed(
      other, contacts[at + PART], contacts[at + OTHER_PART],
      contacts[at + POINT], contacts[at + POINT + 1], contacts[at + POINT + 2],
      contacts[at + NORMAL], contacts[at + NORMAL + 1], contacts[at + NORMAL + 2],
      0, contacts[at + SPEED], contacts[at + IMPULSE]
    ))
  end
end

--- `strangers` holds those of the nodes that may be new to Lua, or may have left the world.
return function(contacts, strangers)
  find_nodes(contacts, strangers)
  for at = 1, contacts.n, WIDTH do
    for _, instance in ipairs(handles.record(contacts[at + NODE]).instances) do
      tell(instance, contacts, at)
    end
  end
end
