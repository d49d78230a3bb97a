-- `pairs` and `next` in an order that is the same in every process: the array part, other
-- numbers, strings, booleans, then nodes by id.

local handles = require("handles")
local meter = require("meter")

-- Passing over a key costs this part of a step; sorting it costs a whole one.
local GLANCE = 1 / 16

local ordered = {}

-- Table → its sorted keys. Sorting is the costly part, so the list is kept, and checked on use.
local listings = setmetatable({}, { __mode = "k" })

local function array_length(t)
  local length = 0
  while rawget(t, length + 1) ~= nil do
    length = length + 1
  end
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

--- A new array of the keys of `t`, and how many of them, from the first, have a fixed order.
function ordered.keys(t)
  local length = array_length(t)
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
  meter.spend(#keys - length)
  return keys, fixed
end

local function list(source)
  local keys, fixed = ordered.keys(source)
  local count, place = #keys, {}
  for i = 1, count do
    place[keys[i]] = i
  end
  if fixed < count then
    ordered.on_unordered_keys()
  end
  -- The table comes as an argument: were it an upvalue, `listings` would keep it alive.
  local function step(t, key)
    for i = key == nil and 1 or place[key] + 1, count do
      local value = rawget(t, keys[i])
      if value ~= nil then
        return keys[i], value
      end
    end
    return nil
  end
  local listing = { place = place, count = count, length = array_length(source), step = step }
  listings[source] = listing
  return listing
end

local function current_listing(t)
  local listing = listings[t]
  if not listing or listing.length ~= array_length(t) then
    return (list(t))
  end
  local place, count = listing.place, 0
  for key in next, t do
    if not place[key] then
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

function ordered.pairs(t)
  if ordered.is_array(t) then
    return next_in_array, t, nil
  end
  return current_listing(t).step, t, nil
end

function ordered.next(t, key)
  if key == nil and next(t) == nil then
    return nil
  end
  local listing = listings[t]
  if key == nil or not (listing and listing.place[key]) then
    listing = current_listing(t)
    if key ~= nil and not listing.place[key] then
      error("invalid key to 'next'", 0)
    end
  end
  local following, value = listing.step(t, key)
  return following, value
end

return ordered
