-- Where a node is in the world, and which way it faces, to the same bits as poses.py gives.
--
-- Each takes where the node's row starts, and gives nil for a case that it leaves to Python.

local state = require("state")
local vec3 = require("vec3")

local cells, columns, new = state.cells, state.columns, vec3.new
local X, PITCH, SCALE_X = columns.X, columns.PITCH, columns.SCALE_X
local PARENT_ROW, STRIDE = columns.PARENT_ROW, columns.STRIDE
local abs, cos, sin = math.abs, math.cos, math.sin

local IS_FLAT = require("settings").dimensions ~= 3
local MAX_DEPTH = 32

local pose = {}

--- Where the parent's row starts; negative without one.
local function parent_of(base)
  return cells[base + PARENT_ROW] * STRIDE
end
pose.parent_of = parent_of

local function three(at)
  return cells[at], cells[at + 1], cells[at + 2]
end

local function turn(a, b, angle)
  if angle == 0 then
    return a, b
  end
  local along, across = cos(angle), sin(angle)
  return a * along - b * across, a * across + b * along
end

local function rotate(x, y, z, pitch, yaw, roll)
  x, y = turn(x, y, roll)
  y, z = turn(y, z, pitch)
  z, x = turn(z, x, yaw)
  return (new(x, y, z))
end

--- In a flat world: the position, the roll, and the scale unless a parent stretches it askew.
local function flat_frame(base, depth)
  local place, roll = new(three(base + X)), cells[base + PITCH + 2]
  local scale, parent = new(three(base + SCALE_X)), parent_of(base)
  if parent < 0 then
    return place, roll, scale
  elseif depth == MAX_DEPTH then
    return nil
  end
  local origin, turned, stretch = flat_frame(parent, depth + 1)
  if not stretch then
    return nil
  end
  local x, y = turn(place[1] * stretch[1], place[2] * stretch[2], turned)
  return origin + new(x, y, place[3] * stretch[3]),
    turned + (stretch[1] * stretch[2] < 0 and -roll or roll),
    (roll == 0 or abs(stretch[1]) == abs(stretch[2])) and stretch * scale
end

function pose.position(base)
  local parent = parent_of(base)
  if parent < 0 then
    return (new(three(base + X)))
  elseif IS_FLAT then
    return (flat_frame(base, 0))
  elseif parent_of(parent) < 0 then
    local offset = new(three(parent + SCALE_X)) * new(three(base + X))
    return new(three(parent + X)) + rotate(offset[1], offset[2], offset[3], three(parent + PITCH))
  end
  return nil
end

--- The `position` that puts a node at a point of the world.
function pose.position_for(base, point)
  local parent = parent_of(base)
  if parent < 0 or not IS_FLAT then
    return parent < 0 and point or nil
  end
  local origin, roll, scale = flat_frame(parent, 0)
  if not scale or scale[1] * scale[2] * scale[3] == 0 then
    return nil
  end
  local gap, along, across = point - origin, cos(roll), sin(roll)
  return (new((gap[1] * along + gap[2] * across) / scale[1],
    (gap[2] * along - gap[1] * across) / scale[2], gap[3] / scale[3]))
end

--- One of a node's own axes, as the world sees it.
function pose.axis(base, x, y, z)
  local pitch, yaw, roll = three(base + PITCH)
  if parent_of(base) >= 0 then
    if not IS_FLAT then
      return nil
    end
    local _
    _, roll = flat_frame(base, 0)
  end
  return roll and rotate(x, y, z, pitch, yaw, roll)
end

return pose
