-- What Python reads and writes of instances and of nodes' data.

local census = require("census")
local collections = require("collections")
local dispatch = require("dispatch")
local handles = require("handles")
local instances = require("instances")
local kinds = require("kinds")
local nodes = require("nodes")
local ordered = require("ordered")
local params = require("params")
local platform = require("platform")
local programs = require("programs")
local scripts = require("scripts")

local inspection = {}

function inspection.variables(id)
  return (scripts.variables(instances.by_id[id]))
end

function inspection.is_suspended(id)
  return instances.by_id[id].suspended
end

function inspection.state_name(id)
  local machine = instances.by_id[id].machine
  return machine and machine.state
end

function inspection.params(id)
  local instance, values = instances.by_id[id], collections.map()
  for name in ordered.pairs(instance.declared) do
    collections.set(values, name, instance.params[name])
  end
  return values
end

--- Returns what is wrong with the value, if anything.
function inspection.set_param(id, name, value)
  local instance = instances.by_id[id]
  local ok, result = dispatch.protect(instance, function()
    instance.params[name] = params.check(instance, instance.program, instance.declared, name, value)
  end)
  return not ok and result.message or nil
end

function inspection.set_variable(id, name, value)
  local instance = instances.by_id[id]
  rawset(instance.globals, name, collections.copy_for(instance.program.language, value))
end

local function function_named(instance, name)
  for _, fn in ipairs({ instance.locals[name] or false, rawget(instance.globals, name) }) do
    if type(fn) == "function" then
      return fn
    end
  end
end

function inspection.function_names(id)
  local instance, names = instances.by_id[id], {}
  for _, holder in ipairs({ instance.globals, instance.locals }) do
    for name in next, holder do
      names[#names + 1] = type(name) == "string" and function_named(instance, name) and name or nil
    end
  end
  return names
end

--- Returns { found, succeeded, result }.
function inspection.call(id, name, arguments)
  local instance = instances.by_id[id]
  local fn, result = function_named(instance, name), nil
  local ok = fn ~= nil and dispatch.call(instance, name, function()
    local values = collections.copy_for(instance.program.language, arguments)
    result = fn(platform.unpack(values, 1, arguments.n))
  end)
  return collections.list({ fn ~= nil, ok, result }, 3)
end

local function data_at(node, path)
  local value = nodes.data(handles.record(node))
  for i = 1, path.n do
    if not kinds.is_container(value) then
      return nil
    end
    value = rawget(value, path[i])
  end
  return value
end

inspection.get_data = data_at

--- Sets one field of the table at `path`.
function inspection.set_data_field(node, path, key, value)
  local target = data_at(node, path)
  rawset(target, key, collections.to_lua(value))
  collections.note_map(target, true)
end

--- Replaces the contents of the table at `path`, which keeps its identity.
function inspection.set_data(node, path, contents)
  local target = data_at(node, path)
  for key in next, target do
    rawset(target, key, nil)
  end
  for key, value in next, collections.to_lua(contents) do
    rawset(target, key, value)
  end
  collections.were_lists[target] = collections.is_list(contents) or nil
  collections.note_map(target, collections.is_map(contents))
end

inspection.reorder = instances.reorder

inspection.everything = census.take

--- Seconds spent in the hooks that run every tick or frame, by file.
function inspection.seconds()
  local by_file = {}
  for _, program in pairs(programs.by_id) do
    by_file[program.file] = (by_file[program.file] or 0) + program.seconds
  end
  return by_file
end

function inspection.memory()
  -- What only a weak table's dead entries held outlives the first collection.
  collectgarbage()
  collectgarbage()
  return collectgarbage("count") * 1024
end

return inspection
