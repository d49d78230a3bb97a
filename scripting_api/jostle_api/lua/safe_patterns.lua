-- find, match, gmatch and gsub. Lua's own cannot be stopped, so they get only the searches that are
-- sure to end soon; the others are matched with counted steps.

local begun = require("safe_base").begun
local budget = require("budget")
local counted = require("counted_match")
local items_of = require("pattern_items")
local meter = require("meter")
local top_level = require("top_level")

local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub

local MOST_OPERATIONS = 5e7
local SHORT_PATTERN, BYTES_A_STEP = 64, 64
local MAX_NESTED = 100

local patterns = {}

local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

--- The pattern's items if the search must be counted. Wrong arguments are left to Lua to name.
local function if_slow(subject, pattern)
  if not (is_text(subject) and is_text(pattern)) then
    return nil
  end
  pattern = tostring(pattern)
  if #pattern > SHORT_PATTERN then
    budget.charge(#pattern)
  end
  local items = items_of(pattern)
  local worst = items.factor * (#tostring(subject) + 1) ^ items.degree
  if worst > MOST_OPERATIONS and (items.degree > 1 or items.factor > SHORT_PATTERN) then
    return items
  end
  budget.risk(worst)
end

local function start_of(subject, init)
  init = math.modf(tonumber(init) or 1)
  return math.min(math.max(init < 0 and #subject + init + 1 or init, 1), #subject + 1)
end

function patterns.find(subject, pattern, init, plain)
  local items
  if not plain then
    items = if_slow(subject, pattern)
  elseif type(subject) == "string" and type(pattern) == "string" then
    -- Comparing plain text is many times quicker than matching.
    local worst = #subject * math.ceil(#pattern / SHORT_PATTERN)
    items = worst > MOST_OPERATIONS and #pattern > SHORT_PATTERN
      and if_slow(subject, (gsub(pattern, "%p", "%%%0")))
    budget.risk(worst)
  end
  if items then
    return counted.find(tostring(subject), items, start_of(tostring(subject), init))
  end
  return find(subject, pattern, init, plain)
end

function patterns.match(subject, pattern, init)
  local items = if_slow(subject, pattern)
  if items then
    return counted.match(tostring(subject), items, start_of(tostring(subject), init))
  end
  return match(subject, pattern, init)
end

local function noting_use(iterator)
  local function noting()
    begun[noting] = true
    return iterator()
  end
  return noting
end

function patterns.gmatch(subject, pattern)
  -- Here a leading ^ is no anchor.
  if type(pattern) == "string" and pattern:byte() == ("^"):byte() then
    pattern = "%" .. pattern
  end
  local items = if_slow(subject, pattern)
  local iterator = items and counted.gmatch(tostring(subject), items) or gmatch(subject, pattern)
  return top_level.scope and noting_use(iterator) or iterator
end

-- Calls of gsub under way, and some that an error ended. LuaJIT does not notice when callbacks that
-- call gsub use up the machine's own stack.
local nested = 0
local REPLACES = { string = true, number = true, table = true, ["function"] = true }

function patterns.gsub(subject, pattern, replacement, most)
  local items = if_slow(subject, pattern)
  if items and REPLACES[type(replacement)] then
    return counted.gsub(tostring(subject), items, replacement, tonumber(most))
  elseif nested > MAX_NESTED then
    nested = 0
    if debug.getinfo(3 * MAX_NESTED, "l") then
      budget.overflow()
    end
  end
  local outer = nested
  nested = outer + 1
  local result, count = gsub(subject, pattern, replacement, most)
  nested = outer
  meter.spend(math.floor(#result / BYTES_A_STEP + count / 4))
  return result, count
end

return patterns
