-- Arithmetic and ordering on values of any type. Each starts with the case of two numbers, which is
-- all that the JIT keeps. `left` and `right` name the operands for errors.

local budget = require("budget")
local collections = require("collections")
local containers = require("behavior.containers")
local values = require("behavior.values")
local vec3 = require("vec3")
local words = require("behavior.words")

local type, is_vec = type, vec3.is

local ops = {}

local function refuse(phrase, a, b, left, right)
  local notes = {}
  notes[#notes + 1] = left and words.what(a, left)
  notes[#notes + 1] = right and words.what(b, right)
  local note = #notes > 0 and " (" .. table.concat(notes, ", ") .. ")" or ""
  words.fail("cannot %s%s", phrase:format(words.describe(a), words.describe(b)), note)
end

local function refuse_zero(name)
  words.fail("cannot divide by zero%s", name and " ('" .. name .. "' is zero)" or "")
end

local function joined_lists(a, b)
  local first, second, items = containers.count(a), containers.count(b), {}
  budget.charge(first + second)
  for i = 1, first do
    items[i] = a[i]
  end
  for i = 1, second do
    items[first + i] = b[i]
  end
  return (collections.list(items, first + second))
end

function ops.add(a, b, left, right)
  if type(a) == "number" and type(b) == "number" or is_vec(a) and is_vec(b) then
    return a + b
  elseif type(a) == "string" or type(b) == "string" then
    return values.show(a) .. values.show(b)
  elseif not (containers.is_list(a) and containers.is_list(b)) then
    refuse("add %s and %s", a, b, left, right)
  end
  return (joined_lists(a, b))
end

function ops.subtract(a, b, left, right)
  if not (type(a) == "number" and type(b) == "number" or is_vec(a) and is_vec(b)) then
    refuse("subtract %s from %s", b, a, right, left)
  end
  return a - b
end

function ops.multiply(a, b, left, right)
  if not ((type(a) == "number" or is_vec(a)) and (type(b) == "number" or is_vec(b))) then
    refuse("multiply %s by %s", a, b, left, right)
  end
  return a * b
end

function ops.divide(a, b, left, right)
  if type(b) == "number" and (type(a) == "number" or is_vec(a)) then
    if b == 0 then
      refuse_zero(right)
    end
  elseif not (is_vec(a) and is_vec(b)) then
    refuse("divide %s by %s", a, b, left, right)
  elseif b[1] == 0 or b[2] == 0 or b[3] == 0 and a[3] ~= 0 then
    refuse_zero()
  end
  return a / b
end

function ops.remainder(a, b, left, right)
  if type(a) ~= "number" or type(b) ~= "number" then
    refuse("take the remainder of %s by %s", a, b, left, right)
  elseif b == 0 then
    refuse_zero(right)
  end
  return a % b
end

function ops.negate(value, name)
  if type(value) ~= "number" and not is_vec(value) then
    words.refuse("what follows '-'", "a number or a vector", value, name)
  end
  return -value
end

local function check_order(a, b, left, right)
  local kind = type(a)
  if kind ~= type(b) or kind ~= "number" and kind ~= "string" then
    refuse("compare %s with %s", a, b, left, right)
  end
end

function ops.less(a, b, left, right)
  check_order(a, b, left, right)
  return a < b
end

function ops.at_most(a, b, left, right)
  check_order(a, b, left, right)
  return a <= b
end

function ops.greater(a, b, left, right)
  check_order(a, b, left, right)
  return a > b
end

function ops.at_least(a, b, left, right)
  check_order(a, b, left, right)
  return a >= b
end

function ops.component(value, name)
  if type(value) ~= "number" then
    words.refuse("a vector's component", "a number", value, name)
  end
  return value
end

function ops.param_in_range(value, low, high, name)
  if type(value) ~= "number" or not (value >= low and value <= high) then
    words.fail("param '%s' must be from %s to %s, got %s", name, values.show(low),
      values.show(high), type(value) == "number" and values.show(value) or words.describe(value))
  end
  return value
end

return ops
