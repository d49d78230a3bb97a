-- Immutable vectors. The components sit in the array part, so that writing `v.x` reaches
-- __newindex, and the JIT can still do away with short-lived vectors.

local kinds = require("kinds")
local spelling = require("spelling")

local metatable_of, sqrt = debug.getmetatable, math.sqrt

local Vec = kinds.define("vec", {})
local methods = {}
local AXES = { x = 1, y = 2, z = 3 }

local function new(x, y, z)
  return (setmetatable({ x, y, z }, Vec))
end

local function is(value)
  return metatable_of(value) == Vec
end

local function refuse(verb, a, b)
  error(("cannot %s %s and %s"):format(verb, kinds.describe(a), kinds.describe(b)), 0)
end

function Vec.__index(v, key)
  if key == "x" then
    return v[1]
  elseif key == "y" then
    return v[2]
  elseif key == "z" then
    return v[3]
  end
  local method = methods[key]
  if method == nil and type(key) ~= "number" then
    spelling.no_such_field("a vector", key, { AXES, methods })
  end
  return method
end

function Vec.__newindex()
  error("a vector cannot be changed; make a new one with vec3(), or set node.x, y or z", 0)
end

function Vec.__add(a, b)
  if not (is(a) and is(b)) then
    refuse("add", a, b)
  end
  return (new(a[1] + b[1], a[2] + b[2], a[3] + b[3]))
end

function Vec.__sub(a, b)
  if not (is(a) and is(b)) then
    refuse("subtract", a, b)
  end
  return (new(a[1] - b[1], a[2] - b[2], a[3] - b[3]))
end

function Vec.__mul(a, b)
  if type(b) == "number" then
    return (new(a[1] * b, a[2] * b, a[3] * b))
  elseif type(a) == "number" then
    return (new(a * b[1], a * b[2], a * b[3]))
  elseif not (is(a) and is(b)) then
    refuse("multiply", a, b)
  end
  return (new(a[1] * b[1], a[2] * b[2], a[3] * b[3]))
end

function Vec.__div(a, b)
  if type(b) == "number" then
    return (new(a[1] / b, a[2] / b, a[3] / b))
  elseif not (is(a) and is(b)) then
    refuse("divide", a, b)
  end
  -- Two flat vectors give a flat one, where 0 / 0 would give NaN.
  return (new(a[1] / b[1], a[2] / b[2], a[3] == 0 and 0 or a[3] / b[3]))
end

function Vec.__unm(v)
  return (new(0 - v[1], 0 - v[2], 0 - v[3]))
end

function Vec.__eq(a, b)
  return is(a) and is(b) and a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
end

local function check(method, argument, value)
  if not is(value) then
    local wanted = argument == "self" and "a vector (call it with a colon)" or "a vector"
    kinds.refuse(method, argument, wanted, value)
  end
end

function methods.dot(a, b)
  check("dot", "self", a)
  check("dot", "other", b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function methods.cross(a, b)
  check("cross", "self", a)
  check("cross", "other", b)
  return (new(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1]))
end

function methods.length(v)
  check("length", "self", v)
  return (sqrt(v[1] * v[1] + v[2] * v[2] + v[3] * v[3]))
end

function methods.normalized(v)
  check("normalized", "self", v)
  local length = sqrt(v[1] * v[1] + v[2] * v[2] + v[3] * v[3])
  if length == 0 then
    length = 1
  end
  return (new(v[1] / length, v[2] / length, v[3] / length))
end

function methods.lerp(a, b, t)
  check("lerp", "self", a)
  check("lerp", "other", b)
  if type(t) ~= "number" then
    kinds.refuse("lerp", "t", "a number", t)
  end
  return (new(a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, a[3] + (b[3] - a[3]) * t))
end

function methods.distance(a, b)
  check("distance", "self", a)
  check("distance", "other", b)
  local x, y, z = a[1] - b[1], a[2] - b[2], a[3] - b[3]
  return (sqrt(x * x + y * y + z * z))
end

local function component(function_name, axis, value)
  if value == nil then
    return 0
  elseif type(value) ~= "number" then
    kinds.refuse(function_name, axis, "a number", value)
  end
  return value
end

local constructors = {}

function constructors.vec3(x, y, z)
  return (new(component("vec3", "x", x), component("vec3", "y", y), component("vec3", "z", z)))
end

function constructors.vec2(x, y)
  return (new(component("vec2", "x", x), component("vec2", "y", y), 0))
end

return { new = new, is = is, methods = methods, constructors = constructors, metatable = Vec }
