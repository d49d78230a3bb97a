-- Short cuts for `color`, `enabled` and `emit`, which scripts often use every tick. They take the
-- plain, valid case to everyday.py without the wire.

local bridge = require("bridge")
local budget = require("budget")
local color = require("color")
local handles = require("handles")
local memory = require("memory")

local get_color, set_color = bridge.direct("get_color"), bridge.direct("set_color")
local get_enabled, set_enabled = bridge.direct("get_enabled"), bridge.direct("set_enabled")
local emit_plain = bridge.direct("emit_plain")

-- About what each takes by way of the wire.
local STEPS_A_FIELD, STEPS_AN_EVENT, BYTES_AN_EVENT = 10, 30, 100
local LONGEST_TEXT = 64
local LARGEST_DATA = 2 ^ 31 -- the wire decides which larger numbers are Python's ints

--- Getters and setters take the record of a node in the world. A setter says if it took the case.
local everyday = { get = {}, set = {}, short_cuts = {} }

local function is_short_text(value)
  return type(value) == "string" and #value <= LONGEST_TEXT
end

function everyday.get.color(record)
  budget.charge(STEPS_A_FIELD)
  local r, g, b, a = get_color(record.id)
  return r and color.new(r, g, b, a)
end

local function is_channel(value)
  return type(value) == "number" and value >= 0 and value <= 1
end

function everyday.set.color(record, value)
  budget.charge(STEPS_A_FIELD)
  if is_short_text(value) then
    set_color(record.id, value)
    return true
  elseif color.is(value) and is_channel(value[1]) and is_channel(value[2])
    and is_channel(value[3]) and is_channel(value[4]) then
    set_color(record.id, value[1], value[2], value[3], value[4])
    return true
  end
end

function everyday.get.enabled(record)
  budget.charge(STEPS_A_FIELD)
  return (get_enabled(record.id))
end

function everyday.set.enabled(record, value)
  if type(value) == "boolean" then
    budget.charge(STEPS_A_FIELD)
    set_enabled(record.id, value)
    return true
  end
end

local function is_plain(data)
  return data == nil or type(data) == "boolean"
    or type(data) == "number" and math.abs(data) < LARGEST_DATA
end

local function id_of(node)
  return handles.base_of(node) and handles.record(node).id
end

function everyday.short_cuts.emit(generic)
  return function(instance, ...)
    local name, data, to = ...
    local sender, receiver = instance and id_of(instance.node), id_of(to)
    if sender and is_short_text(name) and is_plain(data) and (to == nil or receiver)
      and select("#", ...) <= 3 then
      budget.charge(STEPS_AN_EVENT)
      memory.queue(BYTES_AN_EVENT)
      if emit_plain(sender, name, data, receiver) then
        return nil
      end
    end
    return (generic(instance, ...))
  end
end

return everyday
