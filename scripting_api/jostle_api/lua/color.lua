-- Immutable colours, with channels from 0 to 1.

local kinds = require("kinds")
local spelling = require("spelling")

local Color = kinds.define("color", {})
local CHANNELS = { r = 1, g = 2, b = 3, a = 4 }

local color = { metatable = Color }

function color.new(r, g, b, a)
  return (setmetatable({ r, g, b, a or 1 }, Color))
end

function color.is(value)
  return debug.getmetatable(value) == Color
end

function Color.__index(value, key)
  if CHANNELS[key] then
    return value[CHANNELS[key]]
  elseif type(key) ~= "number" then
    spelling.no_such_field("a color", key, { CHANNELS })
  end
end

function Color.__newindex()
  error("a color cannot be changed; assign a new one", 0)
end

function Color.__eq(a, b)
  return color.is(a) and color.is(b) and a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
    and a[4] == b[4]
end

return color
