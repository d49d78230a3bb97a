-- An instance's variables and functions as other scripts and Python see them.

local collections = require("collections")
local failures = require("failures")
local kinds = require("kinds")
local params = require("params")
local platform = require("platform")
local sandbox = require("sandbox")
local spelling = require("spelling")
local top_level = require("top_level")

local scripts = {}

local Script = kinds.define("script", {})
local instance_of = setmetatable({}, { __mode = "k" })
local WEAK_VALUES = { __mode = "v" }

local function convert_all(language, ...)
  local values, count = { ... }, select("#", ...)
  for i = 1, count do
    values[i] = scripts.convert(values[i], language)
  end
  return platform.unpack(values, 1, count)
end

local function other_language(language)
  return language == "lua" and "behavior" or "lua"
end

-- Apart from `convert`, because the JIT compiles no function that makes a closure.
local function converting(fn, language)
  return function(...)
    return convert_all(language, fn(convert_all(other_language(language), ...)))
  end
end

--- `value`, which comes from the other language, in the form that `language` works with.
function scripts.convert(value, language)
  if type(value) ~= "function" then
    return (collections.copy_for(language, value))
  end
  return (converting(value, language))
end

--- Whether a global is the runtime's doing, and not one of the script's variables.
local function is_supplied(instance, key, value)
  if instance.program.language ~= "lua" then
    return false
  end
  return key == "_G" or key == "defaults" or key == "node" and rawequal(value, instance.node)
    or key == "params" and rawequal(value, instance.params) or sandbox.is_private_library(value)
end

scripts.is_supplied = is_supplied

function scripts.has(instance, key)
  local value = rawget(instance.globals, key)
  return (value ~= nil or instance.program.variables[key]) and not is_supplied(instance, key, value)
end

function scripts.get(instance, key, language)
  local value = rawget(instance.globals, key)
  if language == instance.program.language then
    return value
  end
  return (scripts.convert(value, language))
end

function scripts.set(instance, key, value, language)
  if language ~= instance.program.language then
    value = scripts.convert(value, instance.program.language)
  end
  rawset(instance.globals, key, value)
end

--- Every variable under its name: globals, and for Lua its top-level locals.
function scripts.variables(instance)
  local variables = collections.map()
  local function add(key, value)
    if type(key) == "string" and type(value) ~= "function" then
      collections.set(variables, key, value)
    end
  end
  local program, globals = instance.program, instance.globals
  for key, value in next, globals do
    if not is_supplied(instance, key, value) then
      add(key, value)
    end
  end
  if program.language == "behavior" then
    for key in pairs(program.variables) do
      add(key, globals[key])
    end
  end
  for key in pairs(program.local_slots) do
    if instance.locals[key] ~= nil then
      add(key, instance.locals[key])
    end
  end
  table.sort(collections.keys(variables))
  return variables
end

--- What `get_script` gives.
function scripts.handle(instance)
  if not instance.handle then
    instance.handle = setmetatable({}, Script)
    -- Weak, because the instance holds its handle.
    instance_of[instance.handle] = setmetatable({ instance = instance }, WEAK_VALUES)
  end
  return instance.handle
end

local function attached(script)
  top_level.refuse("reaching another script")
  local instance = instance_of[script].instance
  if not instance or instance.detached then
    error("this script is gone: it was detached, or its node was destroyed", 0)
  end
  return instance
end

local function no_such_variable(instance, key)
  local owner = ("script '%s'"):format(instance.program.name)
  spelling.no_such_field(owner, key, { instance.program.variables, instance.declared })
end

local function read(script, key, language)
  local instance = attached(script)
  if scripts.has(instance, key) then
    return (scripts.get(instance, key, language))
  elseif key == "node" then
    return instance.node
  end
  local value = instance.params[key]
  if key == "params" then
    value = instance.params
  elseif key == "state" and instance.machine then
    return instance.machine.state
  elseif value == nil and not instance.declared[key] then
    no_such_variable(instance, key)
  end
  if language == instance.program.language or key == "params" and language == "lua" then
    return value
  end
  return (scripts.convert(value, language))
end

local function write(script, key, value, language)
  local instance = attached(script)
  if scripts.has(instance, key) then
    scripts.set(instance, key, value, language)
  elseif instance.declared[key] then
    local program, declared = instance.program, instance.declared
    local ok, result = pcall(params.check, instance, program, declared, key, value)
    if not ok then
      -- The fault is the writer's, so it loses the place of the declaration.
      error(failures.is(result) and result.code == "param" and result.message or result, 0)
    end
    instance.params[key] = result
  else
    no_such_variable(instance, key)
  end
end

function Script.__index(script, key)
  return (read(script, key, "lua"))
end

function Script.__newindex(script, key, value)
  write(script, key, value, "lua")
end

function scripts.read(script, key)
  return (read(script, key, "behavior"))
end

function scripts.write(script, key, value)
  write(script, key, value, "behavior")
end

return scripts
