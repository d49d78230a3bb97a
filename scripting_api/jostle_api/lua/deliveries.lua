-- Brings events, key presses and a node's end to the hooks that wait for them.

local clock = require("clock")
local collections = require("collections")
local dispatch = require("dispatch")
local handles = require("handles")
local instances = require("instances")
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
