-- Gradient noise in up to three dimensions: smooth, from -1 to 1, and the same everywhere.
local floor = math.floor

-- Arithmetic modulo a prime stays exact in doubles, so both VMs agree.
local PRIME = 65521
-- Off the lattice, so that whole-number inputs do not all give 0.
local OFFSET = 0.381966
-- Stretches typical values over the range; the rare larger one is clamped.
local GAIN = 1.5

local function scramble(hash, cell)
  local mixed = (hash + cell) % PRIME
  mixed = (mixed * mixed * 31 + mixed * 7919 + 12007) % PRIME
  return (mixed * mixed * 17 + cell % PRIME * 257 + 40503) % PRIME
end

local function corner(i, j, k, x, y, z)
  local a = scramble(scramble(scramble(1, i), j), k)
  local b = scramble(a, 1)
  local c = scramble(b, 2)
  return ((a * x + b * y + c * z) / PRIME) * 2 - (x + y + z)
end

local function blend(a, b, t)
  return a + (b - a) * t * t * t * (t * (t * 6 - 15) + 10)
end

local function layer(i, j, k, x, y, z)
  local near = blend(corner(i, j, k, x, y, z), corner(i + 1, j, k, x - 1, y, z), x)
  local far = blend(corner(i, j + 1, k, x, y - 1, z), corner(i + 1, j + 1, k, x - 1, y - 1, z), x)
  return (blend(near, far, y))
end

return function(x, y, z)
  x, y, z = x + OFFSET, y + OFFSET, z + OFFSET
  local i, j, k = floor(x), floor(y), floor(z)
  x, y, z = x - i, y - j, z - k
  local value = blend(layer(i, j, k, x, y, z), layer(i, j, k + 1, x, y, z - 1), z)
  return (math.max(-1, math.min(1, value * GAIN)))
end
