-- `string.format` for Lua 5.2, with LuaJIT's answers for negative numbers in hex, and for NaN.

local format, floor, unpack = string.format, math.floor, table.unpack

local WORD = 2 ^ 32
local IS_HEX = { x = true, X = true }

--- The specifier and the value to use in place of these.
local function mended(flags, letter, value)
  if value ~= value and letter:find("[efgs]") then
    return "%" .. flags:match("^[-]?") .. flags:match("^%D*0*(%d*)") .. "s", "nan"
  elseif IS_HEX[letter] and type(value) == "number" and value <= -1 and value >= -2 ^ 63 then
    -- All 64 bits of the two's complement, as `bit`'s signed results get in LuaJIT.
    local whole = math.ceil(value)
    local digits = format("%08x%08x", floor(whole / WORD) % WORD, whole % WORD)
    return "%s", letter == "X" and digits:upper() or digits
  end
  return "%" .. flags .. letter, value
end

local function are_usual(values, count)
  for i = 1, count do
    local value = values[i]
    if type(value) == "number" and (value < 0 or value ~= value) then
      return false
    end
  end
  return true
end

return function(pattern, ...)
  local values, count, at = { ... }, select("#", ...), 0
  if type(pattern) ~= "string" or are_usual(values, count) then
    return (format(pattern, ...))
  end
  pattern = pattern:gsub("%%([-+ #%d.]*)(.?)", function(flags, letter)
    if letter ~= "%" then
      local specifier
      at = at + 1
      specifier, values[at] = mended(flags, letter, values[at])
      return specifier
    end
  end)
  return (format(pattern, unpack(values, 1, count)))
end
