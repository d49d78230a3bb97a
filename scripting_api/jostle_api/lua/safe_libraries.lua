-- The parts of `math`, `string` and `table` that scripts get: the same on both VMs.

local budget = require("budget")
local builtins = require("builtins")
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

local safe_string =
  pick(string, "byte char find gmatch gsub len lower match reverse sub upper")

-- Lua's messages call a function by the name of the variable that holds it.
local format, rep = string.format, string.rep

-- `%s` goes through the scripts' own tostring, since an address differs between processes.
function safe_string.format(pattern, ...)
  local values, count = { ... }, select("#", ...)
  for i = 1, count do
    local kind = type(values[i])
    if kind == "table" or kind == "function" or kind == "thread" then
      local value = values[i]
      values[i] = setmetatable({}, {
        __tostring = function()
          return (safe_base.functions.tostring(value))
        end,
      })
    end
  end
  return (format(pattern, platform.unpack(values, 1, count)))
end

function safe_string.rep(text, count, separator)
  -- Repeating nothing allocates nothing, so the memory limit would not end it.
  if text == "" and (separator or "") == "" then
    return ""
  end
  return (rep(text, count, separator))
end

local safe_table = pick(table, "concat sort")
safe_table.insert, safe_table.remove = platform.insert, platform.remove
safe_table.unpack = platform.unpack

function safe_table.pack(...)
  return { n = select("#", ...), ... }
end

function safe_table.getn(t)
  return #t
end

function safe_table.maxn(t)
  local largest = 0
  for key in next, t do
    largest = type(key) == "number" and key > largest and key or largest
  end
  return largest
end

function safe_table.move(from, first, last, at, to)
  to = to or from
  budget.charge(math.max(last - first + 1, 0))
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
