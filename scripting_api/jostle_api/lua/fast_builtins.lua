-- Short cuts for the builtins that scripts call every tick.
--
-- Each is given the builtin as Python declares it, and takes only the plain, valid case for itself.
-- Everything else goes on to Python, which has every check and every message.

local handles = require("handles")
local motion = require("node_motion")
local platform = require("platform")
local state = require("state")
local text = require("text")
local top_level = require("top_level")
local vec3 = require("vec3")
local world_pose = require("world_pose")

local cells, columns = state.cells, state.columns
local is_number, are_numbers, body_base = state.is_number, state.are_numbers, state.body_base
local is_vec = vec3.is
local VX, FX, FREE_X = columns.VX, columns.FX, columns.FREE_X
local INVERSE_MASS, PUSHED = columns.INVERSE_MASS, columns.PUSHED
local HAS_THRUSTER, THROTTLE, THRUST = columns.HAS_THRUSTER, columns.THROTTLE, columns.THRUST

local STRIDE, BODY_ROW = columns.STRIDE, columns.BODY_ROW
-- Adding 0 is quicker than a branch in compiled code, and far slower than one on the portable VM.
local ADDS_ZEROS = platform.has_jit

local fast = {}

local function base_by_id(id)
  local record = type(id) == "number" and handles.by_id(id)
  return record and handles.base_of(record.handle)
end

--- Where the row of a node, given by handle or id, starts.
local function base_of(node)
  return handles.base_of(node) or base_by_id(node)
end

--- The builtin `(node, vector)`, where `apply(base, x, y, z)` says whether it dealt with it.
local function with_vector(apply, generic)
  return function(node, a, b, c, d, e, f, surplus)
    local base = d == nil and e == nil and f == nil and surplus == nil
      and (handles.base_of(node) or base_by_id(node))
    if base then
      if b == nil and c == nil and is_vec(a) then
        if apply(base, a[1], a[2], a[3]) then
          return
        end
      elseif apply(base, a, b, c or c == nil and 0) then
        return
      end
    end
    generic(node, a, b, c, d, e, f, surplus)
  end
end

local function add_impulse(base, x, y, z)
  local body = cells[base + BODY_ROW] * STRIDE
  local inverse_mass = body >= 0 and cells[body + INVERSE_MASS] or 0
  if inverse_mass > 0 and are_numbers(x, y, z) then
    local v, free = body + VX, body + FREE_X
    if ADDS_ZEROS or x ~= 0 then cells[v] = cells[v] + x * inverse_mass * cells[free] end
    v, free = v + 1, free + 1
    if ADDS_ZEROS or y ~= 0 then cells[v] = cells[v] + y * inverse_mass * cells[free] end
    v, free = v + 1, free + 1
    if ADDS_ZEROS or z ~= 0 then cells[v] = cells[v] + z * inverse_mass * cells[free] end
    cells[body + PUSHED] = 1
    return true
  end
end

local function add_force(base, x, y, z)
  local body = cells[base + BODY_ROW] * STRIDE
  if body >= 0 and cells[body + INVERSE_MASS] > 0 and are_numbers(x, y, z) then
    local f = body + FX
    if ADDS_ZEROS or x ~= 0 then cells[f] = cells[f] + x end
    if ADDS_ZEROS or y ~= 0 then cells[f + 1] = cells[f + 1] + y end
    if ADDS_ZEROS or z ~= 0 then cells[f + 2] = cells[f + 2] + z end
    cells[body + PUSHED] = 1
    return true
  end
end

function fast.apply_impulse(generic)
  return with_vector(add_impulse, generic)
end

function fast.apply_force(generic)
  return with_vector(add_force, generic)
end

function fast.set_velocity(generic)
  return with_vector(motion.set_velocity, generic)
end

function fast.velocity(generic)
  local velocity = motion.get.velocity
  return function(node, surplus)
    local base = surplus == nil and base_of(node)
    if base and body_base(base) >= 0 then
      return (velocity(base))
    end
    return (generic(node, surplus))
  end
end

function fast.set_thrust(generic)
  return function(node, throttle, surplus)
    local base = surplus == nil and base_of(node)
    if base and cells[base + HAS_THRUSTER] == 1 and is_number(throttle) then
      cells[base + THROTTLE] = math.min(math.max(throttle, 0), 1)
    else
      generic(node, throttle, surplus)
    end
  end
end

function fast.thrust(generic)
  return function(node, surplus)
    local base = surplus == nil and base_of(node)
    if base and cells[base + HAS_THRUSTER] == 1 then
      return cells[base + THRUST]
    end
    return (generic(node, surplus))
  end
end

function fast.exists(generic)
  return function(node, surplus)
    if surplus == nil and handles.base_of(node) then
      return not handles.record(node).doomed
    elseif surplus == nil and node == nil then
      return false
    end
    return (generic(node, surplus))
  end
end

local function place_of(point)
  local base = handles.base_of(point)
  if base then
    return (motion.get.world_position(base))
  end
  return is_vec(point) and are_numbers(point[1], point[2], point[3]) and point
end

local function between(measure, generic)
  return function(a, b, c, d, e, f, surplus)
    local are_two = c == nil and d == nil and e == nil and f == nil and surplus == nil
    local from, to = are_two and place_of(a), place_of(b)
    if from and to then
      return (measure(from, to))
    end
    return (generic(a, b, c, d, e, f, surplus))
  end
end

function fast.distance(generic)
  return between(vec3.methods.distance, generic)
end

function fast.direction(generic)
  return between(function(from, to)
    return (vec3.methods.normalized(to - from))
  end, generic)
end

local function own_axis(x, y, z, generic)
  return function(node, surplus)
    local base = surplus == nil and base_of(node)
    return base and world_pose.axis(base, x, y, z) or (generic(node, surplus))
  end
end

function fast.forward(generic)
  local is_flat = require("settings").dimensions ~= 3
  return is_flat and own_axis(1, 0, 0, generic) or own_axis(0, 0, -1, generic)
end

function fast.right(generic)
  return own_axis(1, 0, 0, generic)
end

function fast.up(generic)
  return own_axis(0, 1, 0, generic)
end

-- Not for speed: only Lua can show its own values.
function fast.log(generic)
  return function(instance, ...)
    local parts = { ... }
    for i = 1, select("#", ...) do
      parts[i] = text.show(parts[i])
    end
    if not top_level.is_silent then
      generic(instance, table.concat(parts, " "))
    end
  end
end

-- Not for speed: only Lua can call its own functions.
fast["assembly.split"] = function(generic)
  return function(node, parts, fn, ...)
    if type(fn) ~= "function" then
      return (generic(node, parts, fn, ...))
    end
    local piece = generic(node, parts, nil, ...)
    fn(piece)
    return piece
  end
end

return fast
