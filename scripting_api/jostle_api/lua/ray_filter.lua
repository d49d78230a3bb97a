-- What the ray that is being cast may find: `Filter` of queries.py. One ray is cast at a time.

local bridge = require("bridge")
local collections = require("collections")
local handles = require("handles")
local meter = require("meter")

local metatable_of, next, type = debug.getmetatable, next, type
local List, Map = collections.List, collections.Map
local layer_bit = bridge.direct("layer_bit")

local ALL_LAYERS = 2 ^ 32 - 1
-- Longer lists are left to Python.
local LONGEST_LIST = 32

local ignored = {} -- where the rows of the first `ignored_count` start
local filter = { layers = ALL_LAYERS, triggers = false, ignored = ignored, ignored_count = 0 }

function filter.ignore(base)
  local count = filter.ignored_count + 1
  ignored[count], filter.ignored_count = base, count
end

local function add_ignored(node)
  local base = handles.base_of(node)
  if base then
    filter.ignore(base)
    return true
  end
end

local bits = {} -- by name; a layer keeps its bit

local function add_layer(name)
  if type(name) ~= "string" then
    return false
  end
  local bit = bits[name] or layer_bit(name)
  bits[name] = bit
  if bit and filter.layers % (2 * bit) < bit then
    filter.layers = filter.layers + bit
  end
  return bit
end

local function add_each(add, list)
  local metatable = metatable_of(list)
  if type(list) ~= "table" or metatable ~= nil and metatable ~= List then
    return false
  end
  local count, keys = collections.count_and_keys(list)
  if keys or count == 0 or count > LONGEST_LIST then
    return false
  end
  for i = 1, count do
    if not add(rawget(list, i)) then
      return false
    end
  end
  return true
end

local function read_option(name, value)
  if name == "ignore" then
    return value == nil or add_ignored(value) or add_each(add_ignored, value)
  elseif name == "layers" then
    filter.layers = 0
    return add_layer(value) or add_each(add_layer, value)
  elseif name == "tag" then
    filter.tag = value
    return type(value) == "string"
  elseif name == "triggers" then
    filter.triggers = value
    return type(value) == "boolean"
  end
end

local function read_map(options)
  local names = collections.keys(options)
  if #names == 1 then -- the usual case, without the loop that would end a trace
    return (read_option(names[1], options[names[1]]))
  end
  for i = 1, #names do
    if not read_option(names[i], options[names[i]]) then
      return false
    end
  end
  return true
end

local function read_options(options)
  if metatable_of(options) == Map then
    return (read_map(options))
  elseif type(options) ~= "table" or metatable_of(options) or collections.were_lists[options] then
    return false
  end
  for name, value in next, options do
    if not read_option(name, value) then
      return false
    end
  end
  return true
end

--- Takes a query's `opts`, and says whether they are plain and valid.
function filter.read(options)
  filter.layers, filter.triggers, filter.tag, filter.ignored_count = ALL_LAYERS, false, nil, 0
  if options == nil then
    return true
  elseif type(options) == "string" then
    filter.tag = options
    return true
  end
  return (read_options(options))
end

local function has_tag(record, tag)
  if not record.tag_set then
    local set = {}
    for _, each in ipairs(meter.free(bridge.ask, "identity", record.handle)[2]) do
      set[each] = true
    end
    record.tag_set = set
  end
  return record.tag_set[tag]
end

local function is_ignored(base)
  local count = filter.ignored_count
  if count <= 2 then -- as in a line of sight, which the JIT compiles better without a loop
    return ignored[1] == base or count == 2 and ignored[2] == base
  end
  for i = 1, count do
    if ignored[i] == base then
      return true
    end
  end
end

--- Whether the ray may hit a collider. It is given the records of its body's node and of its own.
function filter.accepts(body, part)
  if body.doomed or part.doomed
    or filter.ignored_count > 0 and (is_ignored(body.base) or is_ignored(part.base)) then
    return false
  end
  local tag = filter.tag
  return tag == nil or has_tag(body, tag) or has_tag(part, tag)
end

return filter
