-- The standard functions, by the names that behaviors call them.

local budget = require("budget")
local color = require("color")
local containers = require("behavior.containers")
local noise = require("behavior.noise")
local programs = require("behavior.programs")
local random = require("random")
local shared = require("sandbox").shared
local text = require("text")
local texts = require("behavior.texts")
local values = require("behavior.values")
local vec3 = require("vec3")
local vectors = require("behavior.vectors")
local words = require("behavior.words")

local abs, ceil, floor, max, min = math.abs, math.ceil, math.floor, math.max, math.min
local cos, sin, sqrt, type = math.cos, math.sin, math.sqrt, type
local number, vector = words.number, vectors.check

local std = { pi = math.pi, str = values.show }

-- Each has a body of its own: closures that share one would share their traces too.
function std.abs(x) return (abs(number(x, "abs", "x"))) end
function std.floor(x) return (floor(number(x, "floor", "x"))) end
function std.ceil(x) return (ceil(number(x, "ceil", "x"))) end
function std.exp(x) return (math.exp(number(x, "exp", "x"))) end
function std.sin(x) return (sin(number(x, "sin", "radians"))) end
function std.cos(x) return (cos(number(x, "cos", "radians"))) end
function std.tan(x) return (math.tan(number(x, "tan", "radians"))) end
function std.atan(x) return (math.atan(number(x, "atan", "x"))) end
function std.deg(x) return number(x, "deg", "radians") * 180 / math.pi end
function std.rad(x) return number(x, "rad", "degrees") * math.pi / 180 end
function std.min(a, b) return (min(number(a, "min", "values"), number(b, "min", "values"))) end
function std.max(a, b) return (max(number(a, "max", "values"), number(b, "max", "values"))) end

function std.atan2(y, x)
  return (math.atan2(number(y, "atan2", "y"), number(x, "atan2", "x")))
end

local function refuse_value(function_name, argument, wanted, value)
  words.fail("%s: '%s' must be %s, got %s", function_name, argument, wanted, text.show(value))
end

function std.sqrt(x)
  if number(x, "sqrt", "x") < 0 then
    refuse_value("sqrt", "x", "0 or more", x)
  end
  return (sqrt(x))
end

function std.ln(x)
  if number(x, "ln", "x") <= 0 then
    refuse_value("ln", "x", "more than 0", x)
  end
  return (math.log(x))
end

-- The dot product of two unit vectors can come out a hair over 1.
local UNIT_TOLERANCE = 1e-6

local function within_one(x, function_name)
  if abs(number(x, function_name, "x")) > 1 + UNIT_TOLERANCE then
    refuse_value(function_name, "x", "from -1 to 1", x)
  end
  return (max(-1, min(1, x)))
end

function std.asin(x) return (math.asin(within_one(x, "asin"))) end
function std.acos(x) return (math.acos(within_one(x, "acos"))) end

function std.pow(x, power)
  number(power, "pow", "power")
  if number(x, "pow", "x") < 0 and power % 1 ~= 0 then
    refuse_value("pow", "power", "a whole number when x is negative", power)
  elseif x == 0 and power < 0 then
    refuse_value("pow", "power", "0 or more when x is 0", power)
  end
  return x ^ power
end

function std.sign(x)
  return number(x, "sign", "x") > 0 and 1 or x < 0 and -1 or 0
end

function std.round(x, digits)
  local scale = digits == nil and 1 or 10 ^ floor(abs(number(digits, "round", "digits")))
  local coarse = digits ~= nil and digits < 0
  local size = abs(number(x, "round", "x"))
  size = coarse and size / scale or size * scale
  if size ~= size or size >= 2 ^ 52 then
    return x
  end
  local whole = floor(size)
  whole = size - whole >= 0.5 and whole + 1 or whole
  if whole == 0 then
    return 0
  end
  return (coarse and whole * scale or whole / scale) * (x < 0 and -1 or 1)
end

function std.clamp(x, low, high)
  if number(low, "clamp", "low") > number(high, "clamp", "high") then
    refuse_value("clamp", "high", "at least low, " .. text.show(low), high)
  end
  return (max(low, min(high, number(x, "clamp", "x"))))
end

local function extreme(list, function_name, better)
  if type(list) == "number" then
    return list
  elseif not containers.is_list(list) then
    words.refuse_argument(function_name, "values", "numbers or one list of them", list)
  elseif containers.count(list) == 0 then
    words.fail("%s: the list is empty", function_name)
  end
  budget.charge(containers.count(list))
  local best = list[1]
  for i = 1, containers.count(list) do
    best = better(best, list[i])
  end
  return best
end

-- What `min(list)` and `max(list)` compile to.
function std.min_of(list) return (extreme(list, "min", std.min)) end
function std.max_of(list) return (extreme(list, "max", std.max)) end

local function blend(a, b, t)
  return a + (b - a) * t
end

function std.lerp(a, b, t)
  number(t, "lerp", "t")
  if type(a) == "number" then
    return (blend(a, number(b, "lerp", "b"), t))
  elseif vec3.is(a) then
    return (vec3.methods.lerp(a, vector(b, "lerp", "b"), t))
  elseif not color.is(a) then
    words.refuse_argument("lerp", "a", "a number, a vector or a colour", a)
  elseif not color.is(b) then
    words.refuse_argument("lerp", "b", "a colour", b)
  end
  t = max(0, min(1, t)) -- beyond the two colours, a channel could leave its range
  return (color.new(blend(a[1], b[1], t), blend(a[2], b[2], t), blend(a[3], b[3], t),
    blend(a[4], b[4], t)))
end

function std.smoothstep(low, high, x)
  number(x, "smoothstep", "x")
  if number(low, "smoothstep", "low") == number(high, "smoothstep", "high") then
    return x < low and 0 or 1
  end
  local t = max(0, min(1, (x - low) / (high - low)))
  return t * t * (3 - 2 * t)
end

function std.approach(current, target, step)
  number(step, "approach", "step")
  if vec3.is(current) then
    return (vectors.approach(current, vector(target, "approach", "target"), step))
  elseif type(current) ~= "number" then
    words.refuse_argument("approach", "current", "a number or a vector", current)
  end
  local gap = number(target, "approach", "target") - current
  return abs(gap) <= step and target or current + std.sign(gap) * step
end

local function optional(value, function_name, argument)
  return value == nil and 0 or number(value, function_name, argument)
end

function std.noise(x, y, z)
  return (noise(number(x, "noise", "x"), optional(y, "noise", "y"), optional(z, "noise", "z")))
end

function std.vec(x, y, z)
  return (vec3.new(number(x, "vec", "x"), number(y, "vec", "y"), optional(z, "vec", "z")))
end

function std.length(value)
  return values.length(value)
    or words.refuse_argument("length", "value", "a vector, text, a list or a map", value)
end

function std.normalize(v) return (vec3.methods.normalized(vector(v, "normalize", "v"))) end
function std.dot(a, b) return (vec3.methods.dot(vector(a, "dot", "a"), vector(b, "dot", "b"))) end

function std.cross(a, b)
  return (vec3.methods.cross(vector(a, "cross", "a"), vector(b, "cross", "b")))
end

function std.num(value)
  if type(value) == "number" then
    return value
  elseif type(value) ~= "string" then
    return nil
  end
  -- The VMs disagree about "inf", "0x10" and "0b1", so only decimals count.
  local digits = texts.methods.trim(value)
  local parsed = not digits:find("[^%d.eE+-]") and tonumber(digits)
  return parsed and parsed - parsed == 0 and parsed or nil
end

function std.key(key) return (shared.input.key(key)) end
function std.pressed(key) return (shared.input.pressed(key)) end
function std.released(key) return (shared.input.released(key)) end
function std.action(name) return (shared.input.action(name)) end
function std.axis(name) return (shared.input.axis(name)) end

local function draw(instance)
  return (random.next(programs.acting(instance)))
end

function std.random(instance, a, b)
  if b ~= nil then
    return (blend(number(a, "random", "a"), number(b, "random", "b"), draw(instance)))
  end
  return (a == nil and 1 or number(a, "random", "a")) * draw(instance)
end

function std.random_int(instance, low, high)
  local first = ceil(number(low, "random_int", "low"))
  local last = floor(number(high, "random_int", "high"))
  if first > last then
    words.fail("random_int: no whole number lies from %s to %s", text.show(low), text.show(high))
  end
  return first + floor(draw(instance) * (last - first + 1))
end

function std.chance(instance, probability)
  return number(probability, "chance", "probability") > draw(instance)
end

local function count_items(items, function_name)
  if not containers.is_list(items) then
    words.refuse_argument(function_name, "items", "a list", items)
  end
  return (containers.count(items))
end

function std.pick(instance, items)
  local count = count_items(items, "pick")
  if count == 0 then
    words.fail("pick: the list is empty")
  end
  return items[1 + floor(draw(instance) * count)]
end

function std.shuffle(instance, items)
  local count = count_items(items, "shuffle")
  budget.charge(count)
  for i = count, 2, -1 do
    local j = 1 + floor(draw(instance) * i)
    items[i], items[j] = items[j], items[i]
  end
  return items
end

return std
