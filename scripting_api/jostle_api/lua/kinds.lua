-- Tells the runtime's own values from a script's tables, by metatables that scripts cannot reach.

local metatable_of = debug.getmetatable

local kinds = {}

local by_metatable = {}
local WORDS = { ["nil"] = "nil", string = "text", thread = "a coroutine", vec = "a vector" }

-- A script may lock a metatable too, but cannot give it this key.
local LOCKED_BY_RUNTIME = {}

--- Has `getmetatable` give scripts only the name.
function kinds.lock(name, metatable)
  metatable.__metatable, metatable[LOCKED_BY_RUNTIME] = name, true
  return metatable
end

function kinds.define(name, metatable)
  by_metatable[kinds.lock(name, metatable)] = name
  return metatable
end

function kinds.of(value)
  local name = type(value)
  if name == "table" then
    return by_metatable[metatable_of(value)] or name
  end
  return name
end

--- Whether `value` has fields that a script filled in and that a copy or a merge must visit.
function kinds.is_container(value)
  if type(value) ~= "table" then
    return false
  end
  local name = by_metatable[metatable_of(value)]
  return name == nil or name == "list" or name == "map"
end

--- Whether a metatable is the runtime's doing, and so none of a script's state.
function kinds.is_locked_by_runtime(metatable)
  return rawget(metatable, LOCKED_BY_RUNTIME) ~= nil
end

--- `value`, or a copy if it is a vector, a colour or a hit. Lua cannot stop a write to a field that
--- exists, so one that goes to several scripts is copied for each.
function kinds.unshared(value)
  local name = kinds.of(value)
  if name ~= "vec" and name ~= "color" and name ~= "hit" then
    return value
  end
  local copy = {}
  for key, field in next, value do
    copy[key] = name == "hit" and kinds.of(field) == "vec" and kinds.unshared(field) or field
  end
  return (setmetatable(copy, metatable_of(value)))
end

function kinds.describe(value)
  local name = kinds.of(value)
  if name == "number" and value - value ~= 0 then
    return value ~= value and "NaN" or "infinity"
  end
  return WORDS[name] or "a " .. name
end

--- Raises the error for a wrong argument of a function that is written in Lua.
function kinds.refuse(function_name, argument, wanted, value)
  local message = "%s: '%s' must be %s, got %s"
  error(message:format(function_name, argument, wanted, kinds.describe(value)), 0)
end

return kinds
