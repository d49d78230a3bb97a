-- One view of the language's lists and maps and of plain Lua tables, such as `node.data`.
--
-- A plain table is a list if it is an array, and a map if not; an empty one is both. It is changed
-- in place, and what is put into it is copied to plain tables.

local collections = require("collections")
local kinds = require("kinds")
local ordered = require("ordered")

local metatable_of, List, Map = debug.getmetatable, collections.List, collections.Map

local containers = {}

--- Like `kinds.of`, but a plain table is a "list" or a "map". An empty one is `if_empty`.
function containers.kind(value, if_empty)
  local kind = kinds.of(value)
  if kind ~= "table" then
    return kind
  elseif rawget(value, 1) ~= nil then
    return collections.is_array(value) and "list" or "map"
  end
  return next(value) == nil and if_empty or "map"
end

function containers.is_list(value)
  return metatable_of(value) == List or containers.kind(value, "list") == "list"
end

--- The length of a list. Its items are at 1 and up.
function containers.count(list)
  if metatable_of(list) == List then
    return list.n
  end
  return #list
end

--- A map's keys in order. The array is not a copy.
function containers.keys(map)
  if metatable_of(map) == Map then
    return (collections.keys(map))
  end
  return (ordered.keys(map))
end

function containers.has(map, key)
  if metatable_of(map) == Map then
    return (collections.has(map, key))
  end
  return rawget(map, key) ~= nil
end

function containers.set(map, key, value)
  if metatable_of(map) == Map then
    collections.set(map, key, value)
  else
    rawset(map, key, collections.to_lua(value))
    collections.note_map(map, true)
  end
end

--- `value` in the form that `list` keeps.
function containers.storable(list, value)
  if metatable_of(list) == List then
    return value
  elseif value == nil then
    error("a list that Lua shares, such as one in a node's data, cannot hold none", 0)
  end
  return (collections.to_lua(value))
end

--- Records a list's new length, once its items are in place.
function containers.resize(list, count)
  if metatable_of(list) == List then
    list.n = count
  end
end

return containers
