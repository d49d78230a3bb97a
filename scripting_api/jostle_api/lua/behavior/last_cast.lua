-- `hit_point`, `hit_normal` and `hit_distance`: what an instance's last cast found.
--
-- `machine.cast` keeps the numbers. If it kept the hit, the JIT could not do away with any.

local vec3 = require("vec3")

local last_cast = {}

local POINT, NORMAL, DISTANCE = 1, 4, 7 -- the distance is false after a miss

--- `found` is a hit or nil. Returns it.
function last_cast.remember(instance, found)
  local machine = instance.machine
  local cast = machine.cast
  if not cast then
    cast = { 0, 0, 0, 0, 0, 0, false }
    machine.cast = cast
  end
  if found then
    local point, normal = found.point, found.normal
    cast[POINT], cast[POINT + 1], cast[POINT + 2] = point[1], point[2], point[3]
    cast[NORMAL], cast[NORMAL + 1], cast[NORMAL + 2] = normal[1], normal[2], normal[3]
    cast[DISTANCE] = found.distance
  else
    cast[DISTANCE] = false
  end
  return found
end

function last_cast.remember_first(instance, hits)
  last_cast.remember(instance, hits[1])
  return hits
end

function last_cast.distance(instance)
  local cast = instance.machine.cast
  return cast and cast[DISTANCE] or nil
end

local function vector(instance, at)
  local cast = instance.machine.cast
  return last_cast.distance(instance) and vec3.new(cast[at], cast[at + 1], cast[at + 2])
end

function last_cast.point(instance)
  return (vector(instance, POINT))
end

function last_cast.normal(instance)
  return (vector(instance, NORMAL))
end

return last_cast
