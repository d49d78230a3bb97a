-- The behavior language's lists and maps, and copies between them and Lua's tables.
--
-- A list has its length in `n`, so that it can hold nil. A map has `keys` in insertion order,
-- `has` for membership and `values`. While `is_sharing`, its `keys` and `has` are other maps' too.

local kinds = require("kinds")
local ordered = require("ordered")
local records = require("records")

local metatable_of = debug.getmetatable

local List, Map = kinds.define("list", {}), kinds.define("map", {})

local collections = {
  List = List,
  Map = Map,
  -- An empty Lua table could be either. These began as lists, and go back to Python as lists.
  were_lists = setmetatable({}, { __mode = "k" }),
}

function collections.list(items, count)
  items.n = count
  return (setmetatable(items, List))
end

function collections.map()
  return (setmetatable({ keys = {}, has = {}, values = {} }, Map))
end

--- A map made of its three parts, as a literal gives them.
function collections.map_of(keys, has, values)
  return (setmetatable({ keys = keys, has = has, values = values }, Map))
end

--- What the maps that one literal makes have in common, until a key is added or removed.
function collections.layout(keys)
  local has = {}
  for i = 1, #keys do
    has[keys[i]] = true
  end
  return { keys = keys, has = has }
end

--- Not for a top level: a reload merges into the `keys` and `has` that were made there.
function collections.map_like(layout, values)
  local map = { values = values, keys = layout.keys, has = layout.has, is_sharing = true }
  return (setmetatable(map, Map))
end

local function copied_layout(map)
  local keys, has = {}, {}
  for i = 1, #map.keys do
    keys[i], has[map.keys[i]] = map.keys[i], true
  end
  return keys, has
end

local function stop_sharing(map)
  map.is_sharing, map.keys, map.has = nil, copied_layout(map)
end

function collections.is_list(value)
  return metatable_of(value) == List
end

function collections.is_map(value)
  return metatable_of(value) == Map
end

function collections.began_as_list(container)
  return metatable_of(container) == List or collections.were_lists[container] == true
end

function collections.set(map, key, value)
  if not map.has[key] then
    if map.is_sharing then
      stop_sharing(map)
    end
    map.has[key] = true
    map.keys[#map.keys + 1] = key
  end
  map.values[key] = value
end

function collections.remove(map, key)
  if not map.has[key] then
    return
  elseif map.is_sharing then
    stop_sharing(map)
  end
  map.has[key], map.values[key] = nil, nil
  for i = #map.keys, 1, -1 do
    if rawequal(map.keys[i], key) then
      table.remove(map.keys, i)
      return
    end
  end
end

--- How to read any container: where its values are, how many, and its keys unless it is a list.
function collections.contents(container)
  local metatable = metatable_of(container)
  if metatable == List then
    return container, container.n, nil
  elseif metatable == Map then
    return container.values, #container.keys, container.keys
  end
  local is_array, length = ordered.is_array(container)
  if is_array then
    return container, length, nil
  end
  local keys = ordered.keys(container)
  return container, #keys, keys
end

--- A table with the fields of a map that holds only plain values, or else nil.
local function plain_values(map)
  local keys, held, copy = map.keys, map.values, {}
  for i = 1, #keys do
    if type(held[keys[i]]) == "table" then
      return nil
    end
    copy[keys[i]] = held[keys[i]]
  end
  return copy
end

--- The same as `deep_copy` gives, for the flat map that most events carry. Nil for any other.
local function flat_copy(map, as_collections)
  local copy = metatable_of(map) == Map and plain_values(map)
  if copy and as_collections then
    local keys, has = copied_layout(map)
    copy = collections.map_of(keys, has, copy)
  end
  if copy then
    records.copied(map, copy)
  end
  return copy
end

-- Breadth first, so that neither depth nor cycles matter, and shared parts stay shared.
local function deep_copy(root, as_collections)
  if not kinds.is_container(root) then
    return (kinds.unshared(root))
  end
  local flat = flat_copy(root, as_collections)
  if flat then
    return flat
  end
  local copies, queue, done = { [root] = {} }, { root }, 0
  while done < #queue do
    done = done + 1
    local copy = copies[queue[done]]
    local values, count, keys = collections.contents(queue[done])
    if as_collections and keys then
      copy.keys, copy.has, copy.values = {}, {}, {}
      setmetatable(copy, Map)
    elseif as_collections then
      collections.list(copy, count)
    elseif count == 0 and not keys and collections.began_as_list(queue[done]) then
      collections.were_lists[copy] = true
    end
    records.copied(queue[done], copy)
    for i = 1, count do
      local key = i
      if keys then
        key = keys[i]
      end
      local value = rawget(values, key)
      if kinds.is_container(value) then
        if not copies[value] then
          copies[value], queue[#queue + 1] = {}, value
        end
        value = copies[value]
      else
        value = kinds.unshared(value)
      end
      if as_collections and keys then
        collections.set(copy, key, value)
      else
        copy[key] = value
      end
    end
  end
  return copies[root]
end

function collections.to_lua(value)
  return (deep_copy(value, false))
end

function collections.from_lua(value)
  return (deep_copy(value, true))
end

--- A copy in the form that `language` works with.
function collections.copy_for(language, value)
  return (deep_copy(value, language == "behavior"))
end

return collections
