-- Changes of state, and which handlers are live.

local clock = require("clock")
local counters = require("behavior.counters")
local dispatch = require("dispatch")
local waits = require("behavior.waits")
local words = require("behavior.words")

local states = {}

-- More changes than this in one tick are taken to be a circle with no way out.
local MAX_CHANGES = 32

--- The key under which a plan lists the handlers that are live before any state is.
states.NONE = ""

local function matches(handler, subject)
  local wanted = handler.argument
  if wanted == nil or wanted == subject then
    return true
  end
  return type(subject) == "table" and (subject.name == wanted or subject:has_tag(wanted))
end

--- Starts one handler, unless it is an `on tick` that is still waiting.
function states.start(instance, handler, other, detail)
  if not waits.holds_up(instance.machine, handler) then
    dispatch.call(instance, handler.trigger, handler.run, instance.node, other, detail)
  end
end

-- Once one has changed the state, the rest of the old state's are no longer live.
local function start_if_live(instance, handler, entries, subject, other, detail)
  if (not handler.state or instance.machine.entries == entries) and matches(handler, subject) then
    states.start(instance, handler, other, detail)
  end
end

--- Starts those of `live` whose argument fits `subject`: a name, or the node touched.
function states.start_each(instance, live, subject, other, detail)
  local entries = instance.machine.entries
  -- Without a loop, the JIT compiles the usual cases as a part of their caller.
  start_if_live(instance, live[1], entries, subject, other, detail)
  if live[2] then
    start_if_live(instance, live[2], entries, subject, other, detail)
  end
  for i = 3, #live do
    start_if_live(instance, live[i], entries, subject, other, detail)
  end
end

--- The same for the handlers that are live now: the behavior's own, then its state's.
function states.fire(instance, trigger, subject, other, detail)
  local live = instance.plan.live[instance.machine.state or states.NONE][trigger]
  if live then
    states.start_each(instance, live, subject, other, detail)
  end
end

--- Gives an instance the hooks of its state.
function states.take_hooks(instance)
  instance.hooks = instance.plan.hooks_in[instance.machine.state or states.NONE]
  dispatch.refresh(instance)
end

function states.enter(instance, name)
  local machine = instance.machine
  machine.state, machine.entered, machine.entries = name, clock.tick, machine.entries + 1
  machine.leaving = nil
  local numbers = instance.plan.counters_of[name]
  for i = 1, #numbers do
    counters.reset(machine, numbers[i])
  end
  states.take_hooks(instance)
  states.fire(instance, "enter")
end

local function count_change(machine, name)
  if machine.changed_at ~= clock.tick then
    machine.changed_at, machine.changes = clock.tick, 0
  end
  if machine.changes == MAX_CHANGES then
    words.fail("cannot go to %s: the state has already changed %d times in this tick; "
      .. "do the states lead round in a circle?", name, MAX_CHANGES)
  end
  machine.changes = machine.changes + 1
end

function states.go_to(instance, name)
  local machine = instance.machine
  count_change(machine, name)
  local entries = machine.entries
  -- A `go to` inside `on exit` only changes where the machine ends up.
  if machine.state and not machine.leaving then
    machine.leaving = true
    waits.cancel_state(instance, machine.state)
    states.fire(instance, "exit")
  end
  if machine.entries == entries then
    states.enter(instance, name)
  end
end

--- Seconds since the state was entered.
function states.age(instance)
  return (clock.tick - instance.machine.entered) / clock.rate
end

return states
