-- Short cuts for `raycast` and `line_of_sight`, which take the plain, valid case as those of
-- fast_builtins.lua do.

local bridge = require("bridge")
local budget = require("budget")
local caster = require("ray_caster")
local filter = require("ray_filter")
local handles = require("handles")
local hit = require("hit")
local motion = require("node_motion")
local settings = require("settings")
local state = require("state")
local top_level = require("top_level")
local vec3 = require("vec3")

local are_numbers, is_number = state.are_numbers, state.is_number
local cast, ray, is_vec = caster.cast, caster.ray, vec3.is
local world_position, sqrt, type = motion.get.world_position, math.sqrt, type
local world_position_of_child = bridge.direct("world_position")

-- About what the call takes by way of Python. It is the same however the ray is cast, so that the
-- limit on steps falls in the same place on every machine.
local STEPS_A_RAY = 50
-- The square of a direction's length. Python judges those that are nearer to zero.
local SHORTEST = 1e-17
local IS_FLAT = settings.dimensions == 2

local rays = {}

--- The x, y and z of a vector or of a node, and where a node's row starts.
local function place_of(point)
  local base = handles.base_of(point)
  if base then
    point = world_position(base) or vec3.new(world_position_of_child(base))
  end
  if is_vec(point) then
    return point[1], point[2], point[3], base
  end
end

local function aim(x, y, z, dx, dy, dz, reach, options)
  if are_numbers(x, y, z) and are_numbers(dx, dy, dz) and dx * dx + dy * dy + dz * dz > SHORTEST
    and is_number(reach) and reach >= 0 then
    ray.x, ray.y, ray.z, ray.dx, ray.dy, ray.dz, ray.reach = x, y, z, dx, dy, dz, reach
    return (filter.read(options))
  end
end

--- Takes the arguments of `raycast`, where each vector may be three loose numbers.
local function read_ray(a, b, c, d, e, f, g, h)
  if type(a) == "number" then
    if is_vec(d) then
      return g == nil and h == nil and (aim(a, b, c, d[1], d[2], d[3], e, f))
    end
    return (aim(a, b, c, d, e, f, g, h))
  elseif g ~= nil or h ~= nil then
    return false
  end
  local x, y, z = place_of(a)
  if is_vec(b) then
    return e == nil and f == nil and (aim(x, y, z, b[1], b[2], b[3], c, d))
  end
  return (aim(x, y, z, b, c, d, e, f))
end

local function begin_call(instance)
  budget.charge(STEPS_A_RAY)
  ray.caller = instance and handles.base_of(instance.node) or nil
end

function rays.raycast(generic)
  return function(instance, a, b, c, d, e, f, g, h, surplus)
    if surplus ~= nil or top_level.scope or not read_ray(a, b, c, d, e, f, g, h) then
      return (generic(instance, a, b, c, d, e, f, g, h, surplus))
    end
    begin_call(instance)
    if not cast() then
      return nil
    end
    return (hit.packed(
      ray.node, ray.part, nil, ray.px, ray.py, ray.pz, ray.nx, ray.ny, ray.nz, ray.distance, 0, 0))
  end
end

local function ignore_body_of(base)
  if base then
    local body = state.body_base(base)
    filter.ignore(body < 0 and base or body)
  end
end

local function read_line(a, b, options)
  local x, y, z, seer = place_of(a)
  local to_x, to_y, to_z, seen = place_of(b)
  if not (are_numbers(x, y, z) and are_numbers(to_x, to_y, to_z) and filter.read(options)) then
    return false
  end
  local dx, dy, dz = to_x - x, to_y - y, IS_FLAT and 0 or to_z - z
  ray.x, ray.y, ray.z, ray.dx, ray.dy, ray.dz = x, y, z, dx, dy, dz
  ray.reach = sqrt(dx * dx + dy * dy + dz * dz)
  ignore_body_of(seer)
  ignore_body_of(seen)
  return true
end

function rays.line_of_sight(generic)
  return function(instance, a, b, options, d, e, f, g, surplus)
    local are_three = d == nil and e == nil and f == nil and g == nil and surplus == nil
    if not are_three or top_level.scope or not read_line(a, b, options) then
      return (generic(instance, a, b, options, d, e, f, g, surplus))
    end
    begin_call(instance)
    -- A point on a surface, such as a hit's, can be seen.
    local seen_from = ray.reach * (1 - 1e-6)
    return ray.reach == 0 or not cast() or ray.distance >= seen_from
  end
end

return rays
