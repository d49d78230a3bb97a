-- What a cast or a contact found. The fields are those of `Hit` in values.py.

local kinds = require("kinds")
local spelling = require("spelling")

local Hit = kinds.define("hit", {})

local hit = {
  metatable = Hit,
  FIELDS = { "node", "part", "other_part", "point", "normal", "distance", "speed", "impulse" },
}

local LOOSE = {
  x = { "point", 1 }, y = { "point", 2 }, z = { "point", 3 },
  nx = { "normal", 1 }, ny = { "normal", 2 }, nz = { "normal", 3 },
}

local stored = {}
for _, name in ipairs(hit.FIELDS) do
  stored[name] = true
end
local stored_name = spelling.matcher(stored)

function hit.new(node, part, other_part, point, normal, distance, speed, impulse)
  local fields = {
    node = node, part = part, other_part = other_part, point = point, normal = normal,
    distance = distance, speed = speed, impulse = impulse,
  }
  return (setmetatable(fields, Hit))
end

function hit.is(value)
  return debug.getmetatable(value) == Hit
end

function Hit.__index(value, key)
  local loose = LOOSE[key]
  if loose then
    return value[loose[1]][loose[2]]
  end
  local name = stored_name(key) or spelling.no_such_field("a hit", key, { stored, LOOSE })
  return (rawget(value, name))
end

return hit
