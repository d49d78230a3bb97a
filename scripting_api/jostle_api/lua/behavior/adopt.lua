-- Carries a running behavior over to its new code: its vars, its state, its waits and its counters.

local containers = require("behavior.containers")
local counters = require("behavior.counters")
local states = require("behavior.states")
local variables = require("behavior.variables")
local waits = require("behavior.waits")
local words = require("behavior.words")

local TYPE_NAMES = { boolean = "bool", ["nil"] = "none" }

local function describe(handler)
  local argument = handler.argument and ' "' .. handler.argument .. '"' or ""
  local state = handler.state and " in state " .. handler.state or ""
  return "'on " .. handler.trigger .. argument .. "'" .. state
end

local function variables_at(handler, wait)
  local by_key = {}
  for _, variable in ipairs(handler.variables or {}) do
    if variable.first <= wait and wait <= variable.last then
      by_key[variable.key] = variable
    end
  end
  return by_key
end

local function has_kind(value, kind)
  local actual = containers.kind(value, kind)
  return (TYPE_NAMES[actual] or actual) == kind
end

--- Why `frame` cannot go on in the handler `new`, or nil if it can.
local function obstacle(frame, old, new)
  if not new then
    return "the handler is gone"
  elseif new.waits ~= old.waits then
    return ("it had %s and now has %d"):format(words.plural(old.waits, "wait"), new.waits)
  end
  local had = variables_at(old, frame.wait)
  for _, variable in ipairs(new.variables or {}) do
    local key, kind = variable.key, variable.kind
    if variable.first <= frame.wait and frame.wait <= variable.needed then
      local name = key:match("^[^#]*")
      if not had[key] then
        -- The hidden variables of loops have spaces in their names.
        return name:find(" ") and "the loop around its wait has changed"
          or "it now needs the local '" .. name .. "', which was not set before the wait"
      elseif kind and kind ~= had[key].kind and not has_kind(frame.locals[key], kind) then
        return "the local '" .. name .. "' now holds another type of value"
      end
    end
  end
  return nil
end

--- Cancels the frames that cannot go on, and gives the `on enter` handlers to start afresh.
local function carry_frames(instance, old_plan, notes)
  local machine, plan, afresh = instance.machine, instance.plan, {}
  waits.cancel(machine, function(frame)
    local old, new = old_plan.by_id[frame.handler], plan.by_id[frame.handler]
    local reason = obstacle(frame, old, new)
    if reason then
      local restarts = new and new.trigger == "enter" and new.state == machine.state
      afresh[#afresh + 1] = restarts and new or nil
      notes[#notes + 1] = ("the waiting run of %s was %s: %s"):format(describe(old),
        restarts and "started afresh" or "cancelled", reason)
    end
    return reason
  end)
  return afresh
end

--- `instance.plan` is the new code already. Returns notes on what could not be kept.
return function(instance, old_plan)
  local machine, plan, notes = instance.machine, instance.plan, {}
  local afresh = carry_frames(instance, old_plan, notes)
  local first, lost = plan.states[1], machine.state and not plan.live[machine.state]
  if lost then
    local outcome = first and ", so " .. first .. " is entered" or ""
    notes[#notes + 1] = "the state " .. machine.state .. " is gone" .. outcome
    machine.state = nil
  end
  states.take_hooks(instance)
  counters.carry(machine, old_plan, plan)
  variables.adopt(instance, old_plan)
  if first and not machine.state and instance.started then
    states.enter(instance, first)
  end
  local entries = machine.entries
  for _, handler in ipairs(afresh) do
    if machine.entries == entries then
      states.start(instance, handler)
    end
  end
  return notes
end
