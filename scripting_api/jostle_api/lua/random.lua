-- A random stream for each instance: L'Ecuyer's 1988 combination of two multiplicative
-- generators. Every product is exact in a double, so both VMs give the same numbers.

local kinds = require("kinds")

local MODULUS_A, MODULUS_B = 2147483563, 2147483399
local floor = math.floor

local random = {}

function random.seed(instance, a, b)
  instance.random_a, instance.random_b = a % (MODULUS_A - 1) + 1, b % (MODULUS_B - 1) + 1
end

--- In two halves, so that it stays exact.
local function squared(x, modulus)
  local high = floor(x / 65536)
  return (high * x % modulus * 65536 + (x - high * 65536) * x) % modulus
end

--- One node's seeds, from those of its script. Streams from seeds that merely count up are alike.
function random.seeds_of(id, a, b)
  a = (squared((a + id) % MODULUS_A, MODULUS_A) + b) % MODULUS_A
  b = (squared((a + b) % MODULUS_B, MODULUS_B) + id) % MODULUS_B
  a = (squared(a, MODULUS_A) + b) % MODULUS_A
  return a, (squared(b, MODULUS_B) + a) % MODULUS_B
end

--- The next number in [0, 1).
function random.next(instance)
  local a, b = instance.random_a * 40014 % MODULUS_A, instance.random_b * 40692 % MODULUS_B
  instance.random_a, instance.random_b = a, b
  return (a - b) % (MODULUS_A - 1) / (MODULUS_A - 1)
end

local function check(function_name, argument, value)
  if type(value) ~= "number" or value - value ~= 0 then
    kinds.refuse(function_name, argument, "a finite number", value)
  end
end

--- Lua's math.random.
function random.draw(instance, low, high)
  if low == nil and high == nil then
    return (random.next(instance))
  elseif high == nil then
    low, high = 1, low
  end
  check("math.random", "low", low)
  check("math.random", "high", high)
  if low > high then
    error("math.random: the interval is empty", 0)
  end
  return floor(random.next(instance) * (high - low + 1)) + low
end

--- Lua's math.randomseed.
function random.reseed(instance, seed)
  check("math.randomseed", "seed", seed)
  local whole = floor(seed % 2 ^ 31)
  random.seed(instance, whole, floor(seed % 1 * 2 ^ 31) + whole * 69069)
  -- Small seeds start out alike.
  for _ = 1, 4 do
    random.next(instance)
  end
end

return random
