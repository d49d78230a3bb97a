-- Lua's pattern matching, written so that its work counts as steps.

local budget = require("budget")
local platform = require("platform")

local byte, char, find, sub = string.byte, string.char, string.find, string.sub
local charge = budget.charge

local ATTEMPT, BYTE = 1 / 4, 1 / 16 -- in steps
local POSITION, UNCLOSED = -1, -2 -- in place of a capture's end

local members_of = setmetatable({}, { __mode = "v" })

--- The bytes in an item's class, as Lua's own matcher sees it.
local function members(item)
  local class = item.class
  local set = members_of[class]
  if not set then
    set = {}
    for code = 0, 255 do
      local is_literal = #class == 1 and class ~= "."
      set[code] = is_literal and char(code) == class
        or not is_literal and find(char(code), "^" .. class) ~= nil
    end
  end
  members_of[class], item.members = set, set
  return set
end

local match_from
local MATCHERS = {}

function MATCHERS.class(search, item, index, at)
  local set, subject, repeats = item.members or members(item), search.subject, item.repeats
  if repeats == "-" then
    local after = match_from(search, index + 1, at)
    while not after and set[byte(subject, at) or -1] do
      at = at + 1
      after = match_from(search, index + 1, at)
    end
    return after
  end
  local last, furthest = at, repeats == "?" and at + 1 or #subject + 1
  while last < furthest and set[byte(subject, last) or -1] do
    last = last + 1
  end
  charge((last - at) * BYTE)
  for rest = last, repeats == "+" and at + 1 or at, -1 do
    local after = match_from(search, index + 1, rest)
    if after then
      return after
    end
  end
end

function MATCHERS.open(search, item, index, at)
  local number = search.count + 1
  search.count, search.starts[number] = number, at
  search.ends[number] = item.kind == "position" and POSITION or UNCLOSED
  local after = match_from(search, index + 1, at)
  search.count = after and search.count or number - 1
  return after
end
MATCHERS.position = MATCHERS.open

function MATCHERS.close(search, _, index, at)
  local number = search.count
  while number > 0 and search.ends[number] ~= UNCLOSED do
    number = number - 1
  end
  if number == 0 then
    error("invalid pattern capture", 0)
  end
  search.ends[number] = at
  local after = match_from(search, index + 1, at)
  search.ends[number] = after and at or UNCLOSED
  return after
end

function MATCHERS.finish(search, _, _, at)
  return at > #search.subject and at or nil
end

function MATCHERS.balance(search, item, index, at)
  local subject, depth = search.subject, 1
  for last = at + 1, byte(subject, at) == item.left and #subject or 0 do
    charge(BYTE)
    local code = byte(subject, last)
    depth = depth + (code == item.right and -1 or code == item.left and 1 or 0)
    if depth == 0 then
      return (match_from(search, index + 1, last + 1))
    end
  end
end

function MATCHERS.frontier(search, item, index, at)
  local set, subject = item.members or members(item), search.subject
  if set[byte(subject, at) or 0] and not set[at > 1 and byte(subject, at - 1) or 0] then
    return (match_from(search, index + 1, at))
  end
end

function MATCHERS.again(search, item, index, at)
  local number = item.capture
  if number < 1 or number > search.count or search.ends[number] == UNCLOSED then
    error("invalid capture index", 0)
  end
  local length = search.ends[number] - search.starts[number]
  charge(math.max(length, 0) * BYTE)
  if length >= 0 and sub(search.subject, at, at + length - 1)
    == sub(search.subject, search.starts[number], search.ends[number] - 1) then
    return (match_from(search, index + 1, at + length))
  end
end

function MATCHERS.malformed()
  error("malformed pattern", 0)
end

--- The place after a match of the items from `index` on, or nil.
function match_from(search, index, at)
  local items, from = search.items, at
  local item = items[index]
  while item and item.kind == "class" and not item.repeats do
    if not (item.members or members(item))[byte(search.subject, at) or -1] then
      charge((at - from + 1) * BYTE)
      return nil
    end
    index, at = index + 1, at + 1
    item = items[index]
  end
  charge(ATTEMPT + (at - from) * BYTE)
  if not item then
    return at
  end
  return (MATCHERS[item.kind](search, item, index, at))
end

local function captures(search)
  local found = {}
  for number = 1, search.count do
    local first, after = search.starts[number], search.ends[number]
    if after == UNCLOSED then
      error("unfinished capture", 0)
    end
    found[number] = after == POSITION and first or sub(search.subject, first, after - 1)
  end
  return found
end

--- The first match at or after `from`: where it starts and ends, and a list of its captures.
local function first_match(subject, items, from)
  local search = { subject = subject, items = items, count = 0, starts = {}, ends = {} }
  for at = from, items.anchored and from or #subject + 1 do
    local after = match_from(search, 1, at)
    if after then
      return at, after - 1, captures(search)
    end
  end
end

local function or_whole(subject, first, last, found)
  found[1] = found[1] or sub(subject, first, last)
  return found
end

local counted = {}

function counted.find(subject, items, from)
  local first, last, found = first_match(subject, items, from)
  if not first then
    return nil
  end
  return first, last, platform.unpack(found)
end

function counted.match(subject, items, from)
  local first, last, found = first_match(subject, items, from)
  if not first then
    return nil
  end
  return platform.unpack(or_whole(subject, first, last, found))
end

function counted.gmatch(subject, items)
  local from = 1
  return function()
    local first, last, found = first_match(subject, items, from)
    if first then
      from = math.max(last, first) + 1
      return platform.unpack(or_whole(subject, first, last, found))
    end
  end
end

local function replacement_for(whole, found, replacement)
  local value
  if type(replacement) == "function" then
    value = replacement(platform.unpack(found))
  elseif type(replacement) == "table" then
    value = replacement[found[1]]
  else
    value = string.gsub(replacement, "%%(.)", function(mark)
      local number = tonumber(mark)
      return not number and mark or number == 0 and whole or found[number]
        or error("invalid capture index", 0)
    end)
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    error(("invalid replacement value (a %s)"):format(type(value)), 0)
  end
  return value or whole
end

function counted.gsub(subject, items, replacement, most)
  local parts, count, kept_from, from = {}, 0, 1, 1
  while count < (most or math.huge) and not (items.anchored and count > 0) do
    local first, last, found = first_match(subject, items, from)
    if not first then
      break
    end
    found, count = or_whole(subject, first, last, found), count + 1
    parts[2 * count - 1] = sub(subject, kept_from, first - 1)
    parts[2 * count] = replacement_for(sub(subject, first, last), found, replacement)
    kept_from, from = last + 1, math.max(last, first) + 1
  end
  return table.concat(parts) .. sub(subject, kept_from), count
end

return counted
