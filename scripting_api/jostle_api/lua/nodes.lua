-- The fields and methods of node and component handles.

local bridge = require("bridge")
local builtins = require("builtins")
local collections = require("collections")
local everyday = require("everyday")
local handles = require("handles")
local kinds = require("kinds")
local motion = require("node_motion")
local scripts = require("scripts")
local settings = require("settings")
local spelling = require("spelling")
local top_level = require("top_level")

local getters, setters, BASE = motion.get, motion.set, handles.BASE

local nodes = {}

function nodes.is(value)
  return debug.getmetatable(value) == handles.Node
end

function nodes.exists(value)
  local record = handles.record(value)
  return record ~= nil and not record.doomed
end

-- Python tells the runtime to forget a record's name and tags when they change.
local function identity(record)
  if not record.name then
    local found = bridge.ask("identity", record.handle)
    record.name, record.tags = found[1], found[2]
  end
  return record
end

-- What a node answers without Python, even after it has left the world.
local own = {}

function own.id(record)
  return record.id
end

function own.name(record)
  return identity(record).name
end

function own.alive(record)
  return not record.doomed
end

function own.tags(record)
  return (collections.to_lua(identity(record).tags))
end

local function refuse_departed(record, key)
  if not record.handle then
    local message = "node '%s' was destroyed, so '%s' is gone; check exists(node) first"
    error(message:format(record.name, tostring(key)), 0)
  end
end

local function receiver(method, node)
  return handles.record(node) or kinds.refuse(method, "self", "a node (call it with a colon)", node)
end

local function check_text(method, argument, value)
  if type(value) ~= "string" then
    kinds.refuse(method, argument, "text", value)
  end
end

local methods = {}

for name, generic in pairs(builtins.node_methods) do
  methods[name] = function(node, ...)
    receiver(name, node)
    return (generic(node, ...))
  end
end

function methods.has_tag(node, tag)
  local tags = identity(receiver("has_tag", node)).tags
  check_text("has_tag", "tag", tag)
  if not tags[3] then -- the usual case, without the loop that would end a trace
    return tags[1] == tag or tags[2] == tag
  end
  for i = 1, #tags do
    if tags[i] == tag then
      return true
    end
  end
  return false
end

function methods.get_script(node, name)
  local record = receiver("get_script", node)
  refuse_departed(record, "get_script")
  check_text("get_script", "name", name)
  for _, key in ipairs({ "name", "stem", "file" }) do
    for _, instance in ipairs(record.instances) do
      if instance.program[key] == name then
        return (scripts.handle(instance))
      end
    end
  end
  return nil
end

local attach = methods.attach
function methods.attach(node, ...)
  local instances = receiver("attach", node).instances
  local count = #instances
  attach(node, ...)
  return instances[count + 1] and scripts.handle(instances[count + 1])
end

local field_name = spelling.matcher(settings.node_fields)
local method_name = spelling.matcher(methods)

local function holder_of(record, key)
  local instances = record.instances
  for i = 1, #instances do
    if scripts.has(instances[i], key) then
      return instances[i]
    end
  end
end

local function no_such_field(record, key)
  local choices = { settings.node_fields, methods }
  for _, instance in ipairs(record.instances) do
    choices[#choices + 1] = instance.program.variables
    if instance.program.local_slots[key] then
      local message = "node '%s' has no field '%s'; it is a local of %s, so make it a global"
      error(message:format(own.name(record), key, instance.program.file), 0)
    end
  end
  spelling.no_such_field(("node '%s'"):format(own.name(record)), key, choices)
end

function nodes.data(record)
  record.data = record.data or {}
  return record.data
end

local function read_field(record, name, language)
  local value
  if own[name] then
    value = own[name](record)
  elseif name == "data" then
    return (nodes.data(record))
  elseif everyday.get[name] then
    return (everyday.get[name](record))
  else
    value = bridge.ask("get_field", record.handle, name)
  end
  return language == "lua" and value or collections.from_lua(value)
end

local function read_slowly(node, key, language)
  local record = handles.record(node)
  if key == "has_tag" or key == "name" or key == "id" then
    return methods[key] or own[key](record)
  end
  top_level.refuse("using a node")
  -- Exact names come first, then the scripts' variables, and only then other spellings.
  local is_built_in = settings.node_fields[key] or methods[key]
  local holder = not is_built_in and holder_of(record, key)
  if holder then
    return (scripts.get(holder, key, language))
  end
  local field, method = field_name(key), method_name(key)
  if not own[field] and method ~= "has_tag" and method ~= "destroy" then
    refuse_departed(record, key)
  end
  if field then
    return (read_field(record, field, language))
  end
  return methods[method] or no_such_field(record, key)
end

local function reader(language)
  return function(node, key)
    local base, getter = handles.is_open and node[BASE], getters[key]
    if base and getter then
      local value = getter(base)
      if value ~= nil then
        return value
      end
    end
    return (read_slowly(node, key, language))
  end
end

local function write_slowly(node, key, value, language)
  top_level.refuse("changing a node")
  local record = handles.record(node)
  refuse_departed(record, key)
  local holder = not settings.node_fields[key] and holder_of(record, key)
  if holder then
    scripts.set(holder, key, value, language)
    return
  end
  local field = field_name(key) or no_such_field(record, key)
  if field == "data" and kinds.of(value) == "table" and language == "lua" then
    record.data = value
  elseif not (everyday.set[field] and everyday.set[field](record, value)) then
    bridge.ask("set_field", node, field, value)
  end
end

local function writer(language)
  return function(node, key, value)
    local base, setter = handles.is_open and node[BASE], setters[key]
    if not (base and setter and setter(base, value)) then
      write_slowly(node, key, value, language)
    end
  end
end

handles.Node.__index, handles.Node.__newindex = reader("lua"), writer("lua")
nodes.read, nodes.write = reader("behavior"), writer("behavior")

function handles.Component.__index(component, key)
  top_level.refuse("using a component")
  local node, name = handles.component_of(component)
  return (bridge.ask("get_component_field", node, name, key))
end

function handles.Component.__newindex(component, key, value)
  top_level.refuse("changing a component")
  local node, name = handles.component_of(component)
  bridge.ask("set_component_field", node, name, key, value)
end

return nodes
