-- The keys and the methods of maps.

local budget = require("budget")
local collections = require("collections")
local containers = require("behavior.containers")
local kinds = require("kinds")
local new_table = require("platform").new_table
local words = require("behavior.words")

local methods = {}
local maps = { methods = methods }

-- Removing a key shifts those after it, which is this much quicker than a loop's turn.
local KEYS_PER_STEP = 4

--- The key under which `value` is kept. Other values would be matched by identity, unlike `==`.
function maps.key(value)
  local kind = kinds.of(value)
  if kind == "string" or kind == "number" and value == value or kind == "boolean" then
    return value
  elseif kind == "hit" then
    return value.node
  elseif kind ~= "node" then
    words.refuse("a map's key", "text, a number, a bool or a node", value)
  end
  return value
end

--- Fills a literal: `entries` holds a key, its value, the next key, and so on.
function maps.extend(map, entries, count)
  for i = 1, count, 2 do
    collections.set(map, maps.key(entries[i]), entries[i + 1])
  end
  return map
end

function methods.has(map, key)
  return key ~= nil and containers.has(map, maps.key(key))
end

function methods.get(map, key, default)
  if methods.has(map, key) then
    return (rawget(map, maps.key(key)))
  end
  return default
end

function methods.keys(map)
  local keys = containers.keys(map)
  local copy = new_table(#keys, 1)
  budget.charge(#keys)
  for i = 1, #keys do
    copy[i] = keys[i]
  end
  return (collections.list(copy, #keys))
end

function methods.values(map)
  local keys = containers.keys(map)
  local copy = new_table(#keys, 1)
  budget.charge(#keys)
  for i = 1, #keys do
    copy[i] = rawget(map, keys[i])
  end
  return (collections.list(copy, #keys))
end

function methods.remove(map, key)
  if not methods.has(map, key) then
    return nil
  end
  key = maps.key(key)
  local value = rawget(map, key)
  if collections.is_map(map) then
    budget.charge(math.floor(#collections.keys(map) / KEYS_PER_STEP))
    collections.remove(map, key)
  else
    rawset(map, key, nil)
  end
  return value
end

return maps
