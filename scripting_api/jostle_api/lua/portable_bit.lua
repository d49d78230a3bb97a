-- LuaJIT's `bit` library on Lua 5.2's `bit32`: results are signed, and shifts wrap at 32.

local bit = {}

local function signed(value)
  return value >= 2 ^ 31 and value - 2 ^ 32 or value
end

for _, name in ipairs({ "band", "bor", "bxor", "bnot" }) do
  local unsigned = bit32[name]
  bit[name] = function(...)
    return signed(unsigned(...))
  end
end

local SHIFTS =
  { lshift = "lshift", rshift = "rshift", arshift = "arshift", rol = "lrotate", ror = "rrotate" }
for name, portable_name in pairs(SHIFTS) do
  local unsigned = bit32[portable_name]
  bit[name] = function(value, count)
    return signed(unsigned(value, bit32.band(count, 31)))
  end
end

function bit.tobit(value)
  return signed(bit32.bor(value))
end

function bit.bswap(value)
  local swapped = 0
  for offset = 0, 24, 8 do
    swapped = swapped * 256 + bit32.extract(value, offset, 8)
  end
  return signed(swapped)
end

function bit.tohex(value, digits)
  digits = digits or 8
  local hex = string.format(digits < 0 and "%08X" or "%08x", bit32.bor(value))
  return hex:sub(9 - math.min(math.abs(digits), 8))
end

return bit
