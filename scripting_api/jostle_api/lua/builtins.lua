-- Makes a Lua function of each builtin that Python declares.

local bridge = require("bridge")
local budget = require("budget")
local dispatch = require("dispatch")
local everyday = require("everyday")
local fast = require("fast_builtins")
local kinds = require("kinds")
local memory = require("memory")
local random = require("random")
local rays = require("rays")
local settings = require("settings")
local signals = require("signals")
local spawning = require("spawning")
local spelling = require("spelling")
local timers = require("timers")
local top_level = require("top_level")
local vec3 = require("vec3")
local wire = require("wire")

-- A call into Python takes as long as this many steps of a script, or longer.
local STEPS_PER_CALL = 20
local MAX_REMEMBERED = 1024
local NOTHING = {}

local function in_python(declared, wants_collections)
  local number, action = declared.number, not declared.at_top_level and declared.name
  local is_queued = declared.name == "emit"
  local function call(...)
    if action then
      top_level.refuse(action)
    end
    budget.charge(STEPS_PER_CALL)
    local written, bytes = wire.write(...)
    if is_queued then
      memory.queue(bytes)
    end
    return (bridge.send(number, written, wants_collections))
  end
  if not declared.as_caller then
    return call
  end
  return function(instance, ...)
    return (call(instance and instance.node, ...))
  end
end

--- Remembers the answers of a builtin until Python says that they may have changed.
local function remembering(generic)
  local answers, count, epoch = {}, 0, -1
  return function(argument, surplus)
    if surplus ~= nil or top_level.scope or type(argument) ~= "string" then
      return (generic(argument, surplus))
    elseif epoch ~= signals.cells[signals.EPOCH] or count > MAX_REMEMBERED then
      answers, count, epoch = {}, 0, signals.cells[signals.EPOCH]
    end
    local answer = answers[argument]
    if answer == nil then
      answer = generic(argument)
      answers[argument], count = answer == nil and NOTHING or answer, count + 1
    elseif rawequal(answer, NOTHING) then
      return nil
    end
    return (kinds.unshared(answer))
  end
end

local function implement(declared)
  local name = declared.name
  if declared.lua_only then
    return timers.builtins[name] or vec3.constructors[name] or require("params")[name]
  end
  local generic = in_python(declared)
  local short_cut = fast[name] or rays[name] or spawning.short_cuts[name]
    or everyday.short_cuts[name]
  return short_cut and short_cut(generic) or declared.steady and remembering(generic) or generic
end

local builtins = {
  globals = {}, -- by name; a namespace is a table of its functions
  node_methods = {},
  -- By full name. These give behaviors' lists and maps, and so keep what a Lua table would lose:
  -- the order of keys, none, and whether something empty is a list or a map.
  exact = {},
}

-- The builtins that take the instance that calls them as their first argument.
local personal = { ["math.random"] = random.draw, ["math.randomseed"] = random.reseed }
builtins.personal = personal

local function as_current_instance(fn)
  return function(...)
    return (fn(dispatch.current(), ...))
  end
end

local function publish(name, fn)
  local namespace, member = name:match("^(.*)%.(.*)$")
  if namespace == "node" then
    builtins.node_methods[member] = fn
  elseif namespace then
    builtins.globals[namespace] = builtins.globals[namespace] or {}
    builtins.globals[namespace][member] = fn
  else
    builtins.globals[name] = fn
  end
end

-- Behaviors, which have no second result, get the vector through `personal`.
local function publish_pair(name, fn)
  personal[name] = function(_, ...)
    return (fn(...))
  end
  publish(name, function(...)
    local vector = fn(...)
    return vector[1], vector[2]
  end)
end

for _, declared in ipairs(settings.builtins) do
  local fn = implement(declared)
  builtins.exact[declared.name] = not declared.lua_only and in_python(declared, true) or nil
  for _, name in ipairs(fn and declared.names or {}) do
    if declared.pair_in_lua then
      publish_pair(name, fn)
    else
      personal[name] = declared.as_caller and fn or nil
      publish(name, declared.as_caller and as_current_instance(fn) or fn)
    end
  end
end

builtins.random = as_current_instance(random.draw)
builtins.randomseed = as_current_instance(random.reseed)

local personal_name = spelling.matcher(personal)
local OWNER = true -- a key that no name can be

local Bound = {}

function Bound.__index(bound, name)
  local fn, instance = personal[name] or personal[personal_name(name)], rawget(bound, OWNER)
  bound[name] = not instance and as_current_instance(fn) or function(...)
    return (fn(instance, ...))
  end
  return bound[name]
end

--- The builtins that act as `instance` whoever calls its functions. A module has no instance of
--- its own, and acts as the one whose hook is running.
function builtins.bound_to(instance)
  return (setmetatable({ [OWNER] = instance }, Bound))
end

--- An instance gets its own when its code first names one.
function builtins.bound_for(owner, code)
  if code.binds and not owner.bound then
    owner.bound = builtins.bound_to(owner)
  end
  return owner.bound
end

return builtins
