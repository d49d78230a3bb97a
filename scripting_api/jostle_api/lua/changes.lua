-- Whether what a snapshot holds has been changed since it was taken.

local begun = require("safe_base").begun
local kinds = require("kinds")
local METATABLE = require("snapshot").METATABLE

local changes = {}

--- Whether a value is still what it was. Vectors and colours count by their contents.
local function is_unchanged(value, initial)
  if rawequal(value, initial) then
    local kind = type(value)
    return kind ~= "function" and kind ~= "thread" or not begun[value]
  elseif type(value) == "number" then
    return value ~= value and type(initial) == "number" and initial ~= initial
  end
  local kind = kinds.of(value)
  return (kind == "vec" or kind == "color") and kind == kinds.of(initial) and value == initial
end
changes.is_unchanged = is_unchanged

function changes.in_tables(was, objects)
  local shape = was.shape
  for _, object in ipairs(objects) do
    local live, slot_of = was[shape.home[object]], shape.slot_of[object]
    for key in next, live do
      if not slot_of[key] then
        return true
      end
    end
    for slot = shape.first[object], shape.last[object] do
      local key = shape.key[slot]
      if key ~= METATABLE and not is_unchanged(rawget(live, key), was[slot]) then
        return true
      end
    end
  end
  return false
end

--- For a table that has both items and named fields. `fields` are its items, as a recipe has them.
function changes.in_items(was, live, fields)
  for i = 1, #fields do
    if not is_unchanged(rawget(live, i), was[fields[i].was]) then
      return true
    end
  end
  return rawget(live, #fields + 1) ~= nil
end

function changes.anywhere(was)
  local shape = was.shape
  for _, object in ipairs(shape.closures) do
    for slot = shape.first[object], shape.last[object] do
      local _, value = debug.getupvalue(was[shape.home[object]], shape.upvalue[slot])
      if not is_unchanged(value, was[slot]) then
        return true
      end
    end
  end
  return (changes.in_tables(was, shape.tables))
end

return changes
