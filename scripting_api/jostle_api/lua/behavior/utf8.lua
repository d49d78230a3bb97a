-- Text by characters rather than bytes.

local budget = require("budget")

local utf8 = {}

local CHARACTER = "[^\128-\191][\128-\191]*"
-- Scanning this many bytes costs about as much as one loop turn.
local BYTES_PER_STEP = 16

function utf8.charge(bytes)
  if bytes >= BYTES_PER_STEP then budget.charge(math.floor(bytes / BYTES_PER_STEP)) end
end

function utf8.length(text)
  utf8.charge(#text)
  local count = 0
  for i = 1, #text do
    local byte = text:byte(i)
    if byte < 128 or byte > 191 then count = count + 1 end
  end
  return count
end

--- The byte at which `part` first occurs in `text`, from byte `from` on, or nil.
function utf8.find(text, part, from)
  -- At worst a long `part` is compared at every place, so that is paid for first.
  utf8.charge((#text - from) * math.floor(#part / BYTES_PER_STEP ^ 2))
  local at = text:find(part, from, true)
  utf8.charge((at or #text) - from)
  return at
end

--- An array of the characters, and how many there are.
function utf8.characters(text)
  budget.charge(#text)
  local characters, count = {}, 0
  for character in text:gmatch(CHARACTER) do
    count = count + 1
    characters[count] = character
  end
  return characters, count
end

local function encode(code)
  if code < 0x80 then return string.char(code) end
  local low, high = 0x80 + code % 64, math.floor(code / 64)
  if code < 0x800 then return string.char(0xC0 + high, low) end
  return string.char(0xE0 + math.floor(high / 64), 0x80 + high % 64, low)
end

-- First capital, last capital, stride, and the distance to the small letter.
local CAPITALS = {
  { 0x41, 0x5A, 1, 32 }, { 0xC0, 0xD6, 1, 32 }, { 0xD8, 0xDE, 1, 32 }, -- Latin
  { 0x100, 0x12E, 2, 1 }, { 0x132, 0x136, 2, 1 }, { 0x139, 0x147, 2, 1 },
  { 0x14A, 0x176, 2, 1 }, { 0x178, 0x178, 1, -121 }, { 0x179, 0x17D, 2, 1 },
  { 0x1A0, 0x1A4, 2, 1 }, { 0x1AF, 0x1AF, 1, 1 }, { 0x1CD, 0x1DB, 2, 1 },
  { 0x1F8, 0x21E, 2, 1 }, { 0x1E00, 0x1E94, 2, 1 }, { 0x1EA0, 0x1EFE, 2, 1 },
  { 0x386, 0x386, 1, 38 }, { 0x388, 0x38A, 1, 37 }, { 0x38C, 0x38C, 1, 64 }, -- Greek
  { 0x38E, 0x38F, 1, 63 }, { 0x391, 0x3A1, 1, 32 }, { 0x3A3, 0x3AB, 1, 32 },
  { 0x400, 0x40F, 1, 80 }, { 0x410, 0x42F, 1, 32 }, { 0x460, 0x480, 2, 1 }, -- Cyrillic
  { 0x48A, 0x4BE, 2, 1 }, { 0x4D0, 0x52E, 2, 1 },
  { 0x531, 0x556, 1, 48 }, -- Armenian
}

local to_lower, to_upper = {}, { ["ß"] = "SS", ["ς"] = "Σ", ["ı"] = "I" }
for _, run in ipairs(CAPITALS) do
  for code = run[1], run[2], run[3] do
    local capital, small = encode(code), encode(code + run[4])
    to_lower[capital], to_upper[small] = small, capital
  end
end

function utf8.lower(text)
  budget.charge(#text)
  return (text:gsub(CHARACTER, to_lower))
end

function utf8.upper(text)
  budget.charge(#text)
  return (text:gsub(CHARACTER, to_upper))
end

return utf8
