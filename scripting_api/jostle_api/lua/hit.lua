-- What a cast or a contact found. The fields are those of `Hit` in values.py.
--
-- Hits come by the thousand, and most are read once. So they are packed: one array of plain values,
-- from which a vector is made when it is asked for. A field that is stored by name comes first.

local kinds = require("kinds")
local spelling = require("spelling")
local vec3 = require("vec3")

local rawget, new_vec = rawget, vec3.new

local Hit = kinds.define("hit", {})

local hit = {
  metatable = Hit,
  FIELDS = { "node", "part", "other_part", "point", "normal", "distance", "speed", "impulse" },
}

local NODE, PART, POINT, NORMAL, DISTANCE, SPEED, IMPULSE, OTHER_PART = 1, 2, 3, 6, 9, 10, 11, 12

function hit.packed(node, part, other_part, x, y, z, nx, ny, nz, distance, speed, impulse)
  local places = { node, part, x, y, z, nx, ny, nz, distance, speed, impulse, other_part }
  return (setmetatable(places, Hit))
end

--- A game's own builtin may give fields of any type.
function hit.new(node, part, other_part, point, normal, distance, speed, impulse)
  if vec3.is(point) and vec3.is(normal) then
    return (hit.packed(node, part, other_part, point[1], point[2], point[3],
      normal[1], normal[2], normal[3], distance, speed, impulse))
  end
  local fields = {
    node = node, part = part, other_part = other_part, point = point, normal = normal,
    distance = distance, speed = speed, impulse = impulse,
  }
  return (setmetatable(fields, Hit))
end

function hit.is(value)
  return debug.getmetatable(value) == Hit
end

--- Every field by its name, for a script that loops over them.
function hit.fields(value)
  local fields = {}
  for _, name in ipairs(hit.FIELDS) do
    fields[name] = value[name]
  end
  return fields
end

function Hit.__newindex()
  error("a hit cannot be changed; copy what you need into a table of your own", 0)
end

local LOOSE = { x = true, y = true, z = true, nx = true, ny = true, nz = true }

local stored = {}
for _, name in ipairs(hit.FIELDS) do
  stored[name] = true
end
local stored_name = spelling.matcher(stored)

local function vector(value, at)
  local x = rawget(value, at)
  return x and new_vec(x, rawget(value, at + 1), rawget(value, at + 2))
end

-- The JIT folds a chain of comparisons, and can then do away with the hit. It cannot fold a lookup.
function Hit.__index(value, key)
  if key == "node" then
    return (rawget(value, NODE))
  elseif key == "distance" then
    return (rawget(value, DISTANCE))
  elseif key == "point" then
    return (vector(value, POINT))
  elseif key == "normal" then
    return (vector(value, NORMAL))
  elseif key == "speed" then
    return (rawget(value, SPEED))
  elseif key == "impulse" then
    return (rawget(value, IMPULSE))
  elseif key == "x" or key == "y" or key == "z" then
    return value.point[key == "x" and 1 or key == "y" and 2 or 3]
  elseif key == "nx" or key == "ny" or key == "nz" then
    return value.normal[key == "nx" and 1 or key == "ny" and 2 or 3]
  elseif key == "part" then
    return (rawget(value, PART))
  elseif key == "other_part" then
    return (rawget(value, OTHER_PART))
  end
  return value[stored_name(key) or spelling.no_such_field("a hit", key, { stored, LOOSE })]
end

return hit
