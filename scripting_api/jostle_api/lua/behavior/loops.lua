-- What a loop works out before its first turn.

local collections = require("collections")
local containers = require("behavior.containers")
local lists = require("behavior.lists")
local maps = require("behavior.maps")
local utf8 = require("behavior.utf8")
local words = require("behavior.words")

local is_list = collections.is_list

local loops = {}

-- In turns: 0..=0.3 step 0.1 must reach its end, though 0.3 / 0.1 is a hair under 3.
local TOLERANCE = 1e-9

function loops.number(value, role, name)
  if type(value) ~= "number" or value ~= value then
    words.refuse(role, "a number", value, name)
  end
  return value
end

--- The number of a range's last turn, counted from 0.
function loops.last_turn(start, stop, step, inclusive)
  if step == 0 then
    words.fail("a step must not be 0")
  end
  local turns = (stop - start) / step
  if inclusive then
    return (math.floor(turns + TOLERANCE))
  end
  return math.ceil(turns - TOLERANCE) - 1
end

local function is_map(source)
  return collections.is_map(source) or not is_list(source) and containers.kind(source) == "map"
end

local function sequence(source, must_copy, name)
  if is_list(source) and not must_copy then
    return source
  elseif containers.is_list(source) then
    return (lists.copy(source, 1, containers.count(source)))
  elseif type(source) ~= "string" then
    words.refuse("what a loop goes through", "a list, a map or text", source, name)
  end
  return (collections.list(utf8.characters(source)))
end

--- What `for x in source` gives, as a list. `must_copy` says that the loop may change a list.
function loops.items(source, must_copy, name)
  if is_map(source) then
    return (maps.methods.keys(source))
  end
  return (sequence(source, must_copy, name))
end

--- What `for _, x in source` gives, as a list.
function loops.values(source, must_copy, name)
  if is_map(source) then
    return (maps.methods.values(source))
  end
  return (sequence(source, must_copy, name))
end

--- A map's keys as a list, or nil where the keys are indexes.
function loops.keys(source)
  return is_map(source) and maps.methods.keys(source) or nil
end

-- A loop that cannot change the items ahead of itself reads them in place, through these four.

function loops.live_values(source, name)
  return is_map(source) and source or sequence(source, false, name)
end

function loops.live_keys(source)
  return is_map(source) and containers.keys(source) or nil
end

function loops.live_count(values, keys)
  return keys and #keys or values.n
end

function loops.live_item(values, keys, turn)
  if keys then
    return (rawget(values, keys[turn]))
  end
  return values[turn]
end

function loops.key(keys, turn)
  if keys then
    return keys[turn]
  end
  return turn - 1
end

return loops
