-- `pairs` and `next` in an order that is the same in every process: the array part, other
-- numbers, strings, booleans, then nodes by id.

local handles = require("handles")
local meter = require("meter")
local new_table = require("platform").new_table
local shapes = require("key_shapes")

-- Passing over a key costs this part of a step; sorting it costs a whole one.
local GLANCE = 1 / 16

local next, rawget, type = next, rawget, type

local ordered = {}

-- Table → its sorted keys. Sorting is the costly part, so the list is kept, and checked on use.
local listings = setmetatable({}, { __mode = "k" })

local function leading_items(t)
  local length = 0
  while rawget(t, length + 1) ~= nil do
    length = length + 1
  end
  return length
end

local function array_length(t)
  local length = leading_items(t)
  meter.spend(length * GLANCE)
  return length
end

local function by_id(a, b)
  return handles.record(a).id < handles.record(b).id
end

local function append(keys, more)
  for i = 1, #more do
    keys[#keys + 1] = more[i]
  end
end

local function sorted_keys(t, length)
  local keys, numbers, strings, nodes, others = {}, {}, {}, {}, {}
  for i = 1, length do
    keys[i] = i
  end
  for key in next, t do
    local kind, group = type(key), nil
    if kind == "string" then
      group = strings
    elseif kind == "number" then
      group = not (key >= 1 and key <= length and key % 1 == 0) and numbers
    elseif kind ~= "boolean" then
      group = handles.record(key) and nodes or others
    end
    if group then
      group[#group + 1] = key
    end
  end
  table.sort(numbers)
  table.sort(strings)
  table.sort(nodes, by_id)
  append(keys, numbers)
  append(keys, strings)
  append(keys, rawget(t, false) ~= nil and { false } or {})
  append(keys, rawget(t, true) ~= nil and { true } or {})
  append(keys, nodes)
  local fixed = #keys
  append(keys, others)
  return keys, fixed
end

--- A new array of the keys of `t`, and how many of them, from the first, have a fixed order.
function ordered.keys(t)
  local length, shape = array_length(t), shapes.of(t)
  local keys, fixed
  if shape then
    shape.keys = shape.keys or sorted_keys(t, length)
    keys, fixed = new_table(shape.count, 0), shape.count
    append(keys, shape.keys)
  else
    keys, fixed = sorted_keys(t, length)
  end
  meter.spend(#keys - length)
  return keys, fixed
end

local function skip_cleared(t, key, following)
  repeat
    key = following[key]
  until key == nil or rawget(t, key) ~= nil
  return key
end

--- An iterator over those of `keys` that a table still has.
local function walker(keys)
  local first, following = keys[1], {}
  for i = 1, #keys - 1 do
    following[keys[i]] = keys[i + 1]
  end
  -- The table comes as an argument: were it an upvalue, `listings` would keep it alive.
  return function(t, key)
    if key == nil then
      key = first
    else
      key = following[key]
    end
    if key ~= nil and rawget(t, key) == nil then
      key = skip_cleared(t, key, following)
    end
    if key == nil then
      return nil
    end
    return key, (rawget(t, key))
  end
end

local function list(source)
  local keys, fixed = ordered.keys(source)
  local count, has = #keys, {}
  for i = 1, count do
    has[keys[i]] = true
  end
  if fixed < count then
    ordered.on_unordered_keys()
  end
  local listing = { has = has, count = count, length = array_length(source), step = walker(keys) }
  listings[source] = listing
  return listing
end

local function current_listing(t)
  local listing = listings[t]
  if not listing or listing.length ~= array_length(t) then
    return (list(t))
  end
  local has, count = listing.has, 0
  for key in next, t do
    if not has[key] then
      return (list(t))
    end
    count = count + 1
  end
  meter.spend(count * GLANCE)
  -- Removed keys are skipped in passing, until they outnumber the others.
  return count * 2 < listing.count and list(t) or listing
end

--- Whether the keys are exactly 1 to some n, and that n. An empty table counts.
function ordered.is_array(t)
  local length, count = array_length(t), 0
  if length == 0 then
    return next(t) == nil, 0
  end
  for _ in next, t do
    count = count + 1
    if count > length then
      return false, length
    end
  end
  return true, length
end

local function next_in_array(t, index)
  index = (index or 0) + 1
  local value = rawget(t, index)
  if value ~= nil then
    return index, value
  end
  -- The loop's body may have cleared an item ahead of itself.
  local following
  for key in next, t do
    if type(key) == "number" and key > index and (following == nil or key < following) then
      following = key
    end
  end
  return following, following and rawget(t, following)
end

local function walker_of_small(t, count)
  local is_array = true
  for i = 1, count do
    is_array = is_array and rawget(t, i) ~= nil
  end
  if not is_array then
    return (walker((sorted_keys(t, leading_items(t)))))
  end
  return function(array, index)
    index = (index or 0) + 1
    local value = rawget(array, index)
    if value ~= nil then
      return index, value
    elseif index > count then
      return nil
    end
    local following, item = next_in_array(array, index)
    return following, item
  end
end

function ordered.pairs(t)
  local shape = not listings[t] and shapes.of(t)
  if shape then
    meter.spend(shape.count * GLANCE)
    shape.step = shape.step or walker_of_small(t, shape.count)
    return shape.step, t, nil
  elseif ordered.is_array(t) then
    return next_in_array, t, nil
  end
  return current_listing(t).step, t, nil
end

function ordered.next(t, key)
  if key == nil and next(t) == nil then
    return nil
  end
  local listing = listings[t]
  if key == nil or not (listing and listing.has[key]) then
    listing = current_listing(t)
    if key ~= nil and not listing.has[key] then
      error("invalid key to 'next'", 0)
    end
  end
  local following, value = listing.step(t, key)
  return following, value
end

return ordered
