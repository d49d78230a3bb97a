-- The behavior language's lists and maps, and copies between them and Lua's tables.
--
-- A list has its length in `n`, so that it can hold nil. A map holds its values as any table does.
-- Under keys that no script has, it also has its KEYS in insertion order, and the set that it HAS.
-- Until one is added or removed, the maps of one literal share both, as a layout under KEYS.

local kinds = require("kinds")
local new_table = require("platform").new_table
local ordered = require("ordered")
local records = require("records")

local metatable_of = debug.getmetatable

local List, Map = kinds.define("list", {}), kinds.define("map", {})

-- Functions, because the JIT takes those for constants.
local KEYS, HAS = function() end, function() end

local collections = {
  KEYS = KEYS,
  HAS = HAS,
  List = List,
  Map = Map,
  -- An empty Lua table could be either. These began as lists, and go back to Python as lists.
  were_lists = setmetatable({}, { __mode = "k" }),
}

-- Lua tables that began as maps with the key 1, and would otherwise pass for lists.
local were_maps = setmetatable({}, { __mode = "k" })

--- Says whether a Lua table stands for a map. Call it when the table has its contents.
function collections.note_map(plain, is_map)
  were_maps[plain] = is_map and rawget(plain, 1) ~= nil or nil
end

--- Whether a Lua table reads as a list, and its length if so.
function collections.is_array(plain)
  local is_array, length = ordered.is_array(plain)
  return is_array and not were_maps[plain], length
end

function collections.list(items, count)
  items.n = count
  return (setmetatable(items, List))
end

--- The same for items that come with their `n`, so that their table need not grow.
function collections.list_of(items)
  return (setmetatable(items, List))
end

function collections.map()
  return (setmetatable({ [KEYS] = {}, [HAS] = {} }, Map))
end

local function copy_and_set_of(keys)
  local copy, has = new_table(#keys, 0), new_table(0, #keys)
  for i = 1, #keys do
    copy[i], has[keys[i]] = keys[i], true
  end
  return copy, has
end

--- Makes a map of `values`, with a copy of these keys.
function collections.map_of(keys, values)
  values[KEYS], values[HAS] = copy_and_set_of(keys)
  return (setmetatable(values, Map))
end

function collections.layout(keys)
  local layout, has = copy_and_set_of(keys)
  layout.has = has
  return layout
end

--- Not for a top level: a reload merges into the KEYS and HAS that were made there.
function collections.map_like(layout, values)
  values[KEYS] = layout
  return (setmetatable(values, Map))
end

local function stop_sharing(map)
  if not map[HAS] then
    map[KEYS], map[HAS] = copy_and_set_of(map[KEYS])
  end
end

--- A map's keys in order. The array is not a copy.
function collections.keys(map)
  return map[KEYS]
end

local function has(map, key)
  return map[key] ~= nil or (map[HAS] or map[KEYS].has)[key] == true
end
collections.has = has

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
  if not has(map, key) then
    stop_sharing(map)
    local keys = map[KEYS]
    keys[#keys + 1], map[HAS][key] = key, true
  end
  map[key] = value
end

function collections.remove(map, key)
  if not has(map, key) then
    return
  end
  stop_sharing(map)
  map[key], map[HAS][key] = nil, nil
  local keys = map[KEYS]
  for i = #keys, 1, -1 do
    if rawequal(keys[i], key) then
      table.remove(keys, i)
      return
    end
  end
end

--- How many values any container holds, and its keys unless it is a list.
function collections.count_and_keys(container)
  local metatable = metatable_of(container)
  if metatable == List then
    return container.n, nil
  elseif metatable == Map then
    return #container[KEYS], container[KEYS]
  end
  local is_array, length = collections.is_array(container)
  if is_array then
    return length, nil
  end
  local keys = ordered.keys(container)
  return #keys, keys
end

--- A table with the fields of a map that holds only plain values, or else nil.
local function plain_values(map)
  local keys, copy = map[KEYS], {}
  for i = 1, #keys do
    if type(map[keys[i]]) == "table" then
      return nil
    end
    copy[keys[i]] = map[keys[i]]
  end
  return copy
end

--- The same as `deep_copy` gives, for the flat map that most events carry. Nil for any other.
local function flat_copy(map, as_collections)
  local copy = metatable_of(map) == Map and map[1] == nil and plain_values(map)
  if copy and as_collections then
    collections.map_of(map[KEYS], copy)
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
    local original = queue[done]
    local copy = copies[original]
    local count, keys = collections.count_and_keys(original)
    if as_collections and keys then
      copy[KEYS], copy[HAS] = {}, {}
      setmetatable(copy, Map)
    elseif as_collections then
      collections.list(copy, count)
    elseif count == 0 and not keys and collections.began_as_list(original) then
      collections.were_lists[copy] = true
    end
    records.copied(original, copy)
    for i = 1, count do
      local key = i
      if keys then
        key = keys[i]
      end
      local value = rawget(original, key)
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
    if keys and not as_collections then
      collections.note_map(copy, true)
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
