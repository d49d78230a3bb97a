-- A node's transform and motion, read and written in the shared table without entering Python.
--
-- Each takes where the node's row starts. A getter that gives nil, or a setter that does not give
-- true, leaves the case to Python's `Node`, which has every check and every message.

local handles = require("handles")
local state = require("state")
local vec3 = require("vec3")
local world_pose = require("world_pose")

local cells, columns = state.cells, state.columns
local is_number, are_numbers = state.is_number, state.are_numbers
local body_base, pose_written, new, is_vec = state.body_base, state.pose_written, vec3.new, vec3.is
local X, PITCH, SCALE_X, VX, WX = columns.X, columns.PITCH, columns.SCALE_X, columns.VX, columns.WX
local INVERSE_MASS, FREE_X, PUSHED = columns.INVERSE_MASS, columns.FREE_X, columns.PUSHED
local ASLEEP, BODY_ROW, STRIDE = columns.ASLEEP, columns.BODY_ROW, columns.STRIDE
local DEGREES, RADIANS = 180 / math.pi, math.pi / 180
local SAFE_FACTOR = 1e-3 -- Python judges a smaller scale

local get, set = {}, {}

local function vector_at(at)
  return (new(cells[at], cells[at + 1], cells[at + 2]))
end

for name, column in pairs({
  x = X, y = X + 1, z = X + 2, pitch = PITCH, yaw = PITCH + 1, roll = PITCH + 2,
}) do
  get[name] = function(base)
    return cells[base + column]
  end
  set[name] = function(base, value)
    if is_number(value) then
      cells[base + column] = value
      pose_written(base)
      return true
    end
  end
end

local function set_pose(base, column, value, factor)
  if is_vec(value) and are_numbers(value[1], value[2], value[3]) then
    cells[base + column] = value[1] * factor
    cells[base + column + 1] = value[2] * factor
    cells[base + column + 2] = value[3] * factor
    pose_written(base)
    return true
  end
end

function get.position(base)
  return (vector_at(base + X))
end

function set.position(base, value)
  return (set_pose(base, X, value, 1))
end

get.pos, set.pos = get.position, set.position

get.world_position = world_pose.position

function set.world_position(base, value)
  local is_valid = is_vec(value) and are_numbers(value[1], value[2], value[3])
  return is_valid and set_pose(base, X, world_pose.position_for(base, value), 1)
end

function get.parent(base)
  return handles.at_base[world_pose.parent_of(base)]
end

function get.rotation(base)
  local at = base + PITCH
  return (new(cells[at] * DEGREES, cells[at + 1] * DEGREES, cells[at + 2] * DEGREES))
end

function set.rotation(base, value)
  return (set_pose(base, PITCH, type(value) == "number" and new(0, 0, value) or value, RADIANS))
end

local function is_factor(value)
  return is_number(value) and math.abs(value) >= SAFE_FACTOR
end

function get.scale(base)
  return (vector_at(base + SCALE_X))
end

function set.scale(base, value)
  value = type(value) == "number" and new(value, value, value) or value
  return is_vec(value) and is_factor(value[1]) and is_factor(value[2]) and is_factor(value[3])
    and set_pose(base, SCALE_X, value, 1)
end

for name, column in pairs({ velocity = VX, angular_velocity = WX }) do
  get[name] = function(base)
    local body = body_base(base)
    if body < 0 then
      return (new(0, 0, 0))
    end
    return (vector_at(body + column))
  end
end

local function set_velocity(base, x, y, z)
  local body = body_base(base)
  if body >= 0 and cells[body + INVERSE_MASS] > 0 and are_numbers(x, y, z) then
    cells[body + VX] = x * cells[body + FREE_X]
    cells[body + VX + 1] = y * cells[body + FREE_X + 1]
    cells[body + VX + 2] = z * cells[body + FREE_X + 2]
    cells[body + PUSHED] = 1
    return true
  end
end

function set.velocity(base, value)
  return is_vec(value) and set_velocity(base, value[1], value[2], value[3])
end

for name, axis in pairs({ vx = 0, vy = 1, vz = 2 }) do
  get[name] = function(base)
    local body = cells[base + BODY_ROW] * STRIDE
    if body < 0 then
      return 0
    end
    return cells[body + VX + axis]
  end
  set[name] = function(base, value)
    local body = body_base(base)
    if body >= 0 and cells[body + INVERSE_MASS] > 0 and is_number(value) then
      cells[body + VX + axis], cells[body + PUSHED] = value * cells[body + FREE_X + axis], 1
      return true
    end
  end
end

function get.asleep(base)
  local body = body_base(base)
  return body >= 0 and cells[body + ASLEEP] == 1 and cells[body + PUSHED] == 0
end

return { get = get, set = set, set_velocity = set_velocity }
