-- Brings events, key presses, contacts and a node's end to the hooks that wait for them.

local clock = require("clock")
local collections = require("collections")
local dispatch = require("dispatch")
local handles = require("handles")
local instances = require("instances")
local kinds = require("kinds")
local schedule = require("schedule")

local deliveries = {}

local function listens(program, name)
  return not program.events or program.events[name]
end

local function tell_event(instance, name, data, sender)
  if instances.start(instance) and dispatch.find(instance, "on_event") then
    local copy = collections.copy_for(instance.program.language, data)
    dispatch.hook(instance, "on_event", name, copy, sender)
  end
end

local function tell_if_started(instance, name, data, sender)
  if instance.runs then
    tell_event(instance, name, data, sender)
  end
end

--- `events` holds four values for each: its name, data, sender, and its one receiver if any.
function deliveries.events(events)
  for i = 1, events.n, 4 do
    local name, data, sender, to = events[i], events[i + 1], events[i + 2], events[i + 3]
    if to then
      for _, instance in ipairs(handles.record(to).instances) do
        if listens(instance.program, name) then
          tell_event(instance, name, data, sender)
        end
      end
    else
      schedule.each("on_event", listens, tell_if_started, name, data, sender)
    end
  end
end

local function tell_press(instance, hook, name)
  if instance.runs and (instance.record.always or not clock.paused) then
    dispatch.hook(instance, hook, name)
  end
end

function deliveries.presses(hook, names)
  for i = 1, names.n do
    schedule.each(hook, nil, tell_press, hook, names[i])
  end
end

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

--- `contacts` holds three values for each: the hook, the node that is told, and the hit.
function deliveries.contacts(contacts)
  for i = 1, contacts.n, 3 do
    local hook, hit = contacts[i], contacts[i + 2]
    local other = hit.node
    local listeners = handles.record(contacts[i + 1]).instances
    for place, instance in ipairs(listeners) do
      if hears(instance, hook, other) then
        dispatch.hook(instance, hook, other, place < #listeners and kinds.unshared(hit) or hit)
      end
    end
  end
end

function deliveries.destruction(nodes)
  for i = 1, nodes.n do
    for _, instance in ipairs(handles.record(nodes[i]).instances) do
      if instance.started then
        instance.leaving = true
        dispatch.hook(instance, "on_destroy")
        instance.leaving = false
      end
    end
  end
end

return deliveries
