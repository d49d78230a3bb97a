-- The methods of vectors, whose errors speak of none where Lua's speak of nil.

local vec3 = require("vec3")
local words = require("behavior.words")

local lua_methods = vec3.methods

local methods = { length = lua_methods.length, normalized = lua_methods.normalized }
local vectors = { methods = methods }

function vectors.check(value, function_name, argument)
  if not vec3.is(value) then
    words.refuse_argument(function_name, argument, "a vector", value)
  end
  return value
end

function methods.dot(v, other)
  return (lua_methods.dot(v, vectors.check(other, "dot", "other")))
end

function methods.cross(v, other)
  return (lua_methods.cross(v, vectors.check(other, "cross", "other")))
end

function methods.distance(v, other)
  return (lua_methods.distance(v, vectors.check(other, "distance", "other")))
end

function methods.lerp(v, other, t)
  return (lua_methods.lerp(v, vectors.check(other, "lerp", "other"), words.number(t, "lerp", "t")))
end

--- `from`, moved toward `to` by at most `step`.
function vectors.approach(from, to, step)
  local distance = lua_methods.distance(from, to)
  if distance <= step or distance == 0 then
    return to
  end
  return (lua_methods.lerp(from, to, step / distance))
end

return vectors
