-- The parts of `math`, `string` and `table` that scripts get: the same on both VMs.

local budget = require("budget")
local builtins = require("builtins")
local meter = require("meter")
local patterns = require("safe_patterns")
local platform = require("platform")
local safe_base = require("safe_base")

local function pick(library, names)
  local picked = {}
  for name in names:gmatch("%S+") do
    picked[name] = library[name]
  end
  return picked
end

local safe_math = pick(math, [[
  abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log max min modf pi pow
  rad sin sinh sqrt tan tanh]])
safe_math.random, safe_math.randomseed = builtins.random, builtins.randomseed

function safe_math.log10(value)
  return (math.log(value, 10))
end

-- How much of a library function's work makes one step.
local BYTES_A_STEP, MOVES_A_STEP = 64, 16

-- It must not raise: the runtime's own string methods are these too.
local function charge_for(text)
  if #text >= BYTES_A_STEP then
    meter.spend(math.floor(#text / BYTES_A_STEP))
  end
  return text
end

local safe_string = pick(string, "byte char len sub")
for name, fn in pairs(patterns) do
  safe_string[name] = fn
end

-- Lua's messages call a function by the name of the variable that holds it.
local format, rep = platform.format, string.rep
local lower, upper, reverse = string.lower, string.upper, string.reverse
local concat, sort, insert, remove = table.concat, table.sort, platform.insert, platform.remove

function safe_string.lower(text)
  return (charge_for(lower(text)))
end

function safe_string.upper(text)
  return (charge_for(upper(text)))
end

function safe_string.reverse(text)
  return (charge_for(reverse(text)))
end

local HAS_ADDRESS = safe_base.HAS_ADDRESS

-- `%s` goes through the scripts' own tostring, since an address differs between processes.
local Shown = {
  __tostring = function(holder)
    return (safe_base.functions.tostring(holder[1]))
  end,
}

local function without_addresses(...)
  local values, count = { ... }, select("#", ...)
  for i = 1, count do
    if HAS_ADDRESS[type(values[i])] then
      values[i] = setmetatable({ values[i] }, Shown)
    end
  end
  return platform.unpack(values, 1, count)
end

function safe_string.format(pattern, ...)
  local a, b, c, d = ...
  if select("#", ...) > 4 or HAS_ADDRESS[type(a)] or HAS_ADDRESS[type(b)] or HAS_ADDRESS[type(c)]
    or HAS_ADDRESS[type(d)] then
    return (charge_for(format(pattern, without_addresses(...))))
  end
  return (charge_for(format(pattern, ...)))
end

function safe_string.rep(text, count, separator)
  -- Repeating nothing allocates nothing, so the memory limit would not end it.
  if text == "" and (separator or "") == "" then
    return ""
  end
  if type(text) == "string" and tonumber(count) then
    budget.afford((#text + (type(separator) == "string" and #separator or 0)) * tonumber(count))
  end
  return (charge_for(rep(text, count, separator)))
end

local safe_table = { unpack = platform.unpack }

local function charge_for_shifting(list, place)
  local moves = type(list) == "table" and tonumber(place) and #list - tonumber(place)
  if moves and moves >= MOVES_A_STEP then
    budget.charge(math.floor(moves / MOVES_A_STEP))
  end
end

function safe_table.insert(list, ...)
  safe_base.check_writable("insert", list)
  if select("#", ...) == 2 then
    charge_for_shifting(list, (...))
  end
  insert(list, ...)
end

function safe_table.remove(list, place)
  safe_base.check_writable("remove", list)
  charge_for_shifting(list, place)
  return (remove(list, place))
end

function safe_table.sort(list, before)
  safe_base.check_writable("sort", list)
  -- A script's own comparison counts its steps itself.
  if type(list) == "table" and #list > 1 and before == nil then
    budget.charge(math.floor(#list * math.log(#list, 2) / 4))
  end
  sort(list, before)
end

function safe_table.concat(list, separator, first, last)
  local joined = concat(list, separator, first, last)
  local count = (tonumber(last) or #list) - (tonumber(first) or 1)
  budget.charge(count > 0 and math.floor(count / 4) or 0)
  return (charge_for(joined))
end

function safe_table.pack(...)
  return { n = select("#", ...), ... }
end

function safe_table.getn(t)
  return #t
end

function safe_table.maxn(t)
  local largest = 0
  for key in next, t do
    budget.charge(1 / MOVES_A_STEP)
    largest = type(key) == "number" and key > largest and key or largest
  end
  return largest
end

function safe_table.move(from, first, last, at, to)
  to = to or from
  safe_base.check_writable("move", to)
  -- NaN would stop the counter for good.
  local count = last - first + 1
  budget.charge(count > 0 and count or 0)
  local backward = rawequal(from, to) and at > first
  for i = backward and last or first, backward and first or last, backward and -1 or 1 do
    to[at + i - first] = from[i]
  end
  return to
end

return {
  math = safe_math,
  string = safe_string,
  table = safe_table,
  bit = platform.bit,
  coroutine = safe_base.coroutine,
}
