-- What all values have: truth, equality, a length and a way to be shown.

local budget = require("budget")
local collections = require("collections")
local containers = require("behavior.containers")
local kinds = require("kinds")
local maps = require("behavior.maps")
local nodes = require("nodes")
local text = require("text")
local utf8 = require("behavior.utf8")
local vec3 = require("vec3")
local words = require("behavior.words")

local type = type

local values = {}

-- Deeper than this, two collections are taken to contain themselves.
local MAX_COMPARED_DEPTH = 200

local function is_truthy_table(value)
  if collections.is_list(value) then
    return value.n > 0
  end
  local kind = kinds.of(value)
  if kind == "node" then
    return (nodes.exists(value))
  elseif kind == "hit" then
    return (nodes.exists(value.node))
  elseif kind == "map" then
    return #collections.keys(value) > 0
  end
  return kind ~= "table" or next(value) ~= nil
end

local function truthy(value)
  local kind = type(value)
  if kind == "number" then
    return value ~= 0
  elseif kind == "string" then
    return value ~= ""
  elseif kind == "table" then
    return (is_truthy_table(value))
  end
  return value ~= nil and value ~= false
end
values.truthy = truthy

--- `a or b` is `if_true(a) or b`.
function values.if_true(value)
  return truthy(value) and value
end

local NONE, FALSE = {}, {}

--- `a and b` is `unbox(box_if_false(a) or b)`: a box carries none or false past Lua's `or`.
function values.box_if_false(value)
  if value == nil then
    return NONE
  elseif value == false then
    return FALSE
  end
  return not truthy(value) and value
end

function values.unbox(value)
  if rawequal(value, NONE) then
    return nil
  elseif rawequal(value, FALSE) then
    return false
  end
  return value
end

local equal

local function equal_lists(a, b, depth)
  local count = containers.count(a)
  if count ~= containers.count(b) then
    return false
  end
  budget.charge(count)
  for i = 1, count do
    if not equal(a[i], b[i], depth) then
      return false
    end
  end
  return true
end

local function equal_maps(a, b, depth)
  local keys = containers.keys(a)
  if #keys ~= #containers.keys(b) then
    return false
  end
  budget.charge(#keys)
  for i = 1, #keys do
    local key = keys[i]
    if not containers.has(b, key) then
      return false
    elseif not equal(rawget(a, key), rawget(b, key), depth) then
      return false
    end
  end
  return true
end

local function equal_tables(a, b, depth)
  local kind = containers.kind(a, containers.kind(b))
  local other_kind = containers.kind(b, kind)
  if kind == "hit" or other_kind == "hit" then
    return rawequal(kind == "hit" and a.node or a, other_kind == "hit" and b.node or b)
  elseif kind ~= other_kind then
    return false
  elseif depth > MAX_COMPARED_DEPTH then
    words.fail("cannot compare lists or maps that contain themselves, or nest over %d deep",
      MAX_COMPARED_DEPTH)
  elseif kind == "list" then
    return (equal_lists(a, b, depth + 1))
  end
  return kind == "map" and equal_maps(a, b, depth + 1)
end

function equal(a, b, depth)
  -- Lua's == would keep the JIT from doing away with a short-lived vector.
  if vec3.is(a) or vec3.is(b) then
    return (vec3.metatable.__eq(a, b))
  end
  return a == b or type(a) == "table" and type(b) == "table" and equal_tables(a, b, depth or 1)
end
values.equal = equal

--- Where the first item equal to `item` is, counted from 1, or nil.
function values.position_of(list, item)
  local count = containers.count(list)
  for i = 1, count do
    if equal(list[i], item) then
      budget.charge(i)
      return i
    end
  end
  budget.charge(count)
  return nil
end

function values.is_in(item, collection, name)
  local kind = containers.kind(collection, "list")
  if kind == "list" then
    return values.position_of(collection, item) ~= nil
  elseif kind == "map" then
    return (maps.methods.has(collection, item))
  elseif kind ~= "string" then
    words.refuse("what follows 'in'", "a list, a map or text", collection, name)
  elseif type(item) ~= "string" then
    words.refuse("what is looked for in text", "text", item)
  end
  return utf8.find(collection, item, 1) ~= nil
end

--- nil for a value that has no length.
function values.length(value)
  local kind = containers.kind(value)
  if kind == "list" then
    return (containers.count(value))
  elseif kind == "vec" then
    return (vec3.methods.length(value))
  elseif kind == "map" then
    return #containers.keys(value)
  elseif kind == "string" then
    return (utf8.length(value))
  end
  return nil
end

function values.show(value)
  local shown = text.show(value, "none")
  -- Text is only copied, while anything else is worked out piece by piece.
  if type(value) == "string" then
    utf8.charge(#shown)
  else
    budget.charge(#shown)
  end
  return shown
end

return values
