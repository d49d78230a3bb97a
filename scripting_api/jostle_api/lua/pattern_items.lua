-- Takes a string pattern apart, to tell how slow it could be and to match it with counted steps.

local find, sub = string.find, string.sub

local MAX_ITEMS_REMEMBERED = 4096
local QUANTIFIERS = { ["*"] = true, ["+"] = true, ["-"] = true, ["?"] = true }

--- Where the character class that starts at `at` ends, or nil if it never does.
local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then
    return at < #pattern and at + 1 or nil
  elseif first ~= "[" then
    return at
  end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
  until at > #pattern or sub(pattern, at, at) == "]"
  return at <= #pattern and at or nil
end

local function item_at(pattern, at)
  local one, two = sub(pattern, at, at), sub(pattern, at, at + 1)
  if two == "()" then
    return { kind = "position" }, at + 2
  elseif one == "(" or one == ")" then
    return { kind = one == "(" and "open" or "close" }, at + 1
  elseif two == "$" then
    return { kind = "finish" }, at + 1
  elseif two == "%b" and at + 3 <= #pattern then
    return { kind = "balance", left = pattern:byte(at + 2), right = pattern:byte(at + 3) }, at + 4
  elseif find(two, "^%%%d") then
    return { kind = "again", capture = tonumber(sub(two, 2)) }, at + 2
  end
  local from = two == "%f" and at + 2 or at
  local last = class_end(pattern, from)
  if not last or two == "%b" or two == "%f" and sub(pattern, from, from) ~= "[" then
    return { kind = "malformed" }, #pattern + 1
  end
  local item = { kind = two == "%f" and "frontier" or "class", class = sub(pattern, from, last) }
  local following = sub(pattern, last + 1, last + 1)
  item.repeats = item.kind == "class" and QUANTIFIERS[following] and following or nil
  return item, last + (item.repeats and 2 or 1)
end

local CANNOT_FAIL = { open = true, close = true, position = true }

--- Sets `degree` and `factor`: a search costs at most factor × length ^ degree.
local function estimate(items)
  local degree, factor, can_fail = items.anchored and 0 or 1, #items + 1, false
  for i = #items, 1, -1 do
    local kind, repeats = items[i].kind, items[i].repeats
    -- Nothing is tried again unless something after it can fail.
    if kind == "balance" or kind == "again" or can_fail and repeats and repeats ~= "?" then
      degree = degree + 1
    elseif can_fail and repeats then
      factor = factor * 2
    end
    can_fail = can_fail or not CANNOT_FAIL[kind] and (repeats == nil or repeats == "+")
  end
  items.degree, items.factor = math.max(degree, 1), factor
end

local remembered, count = {}, 0

return function(pattern)
  local items = remembered[pattern]
  if items then
    return items
  end
  items = { anchored = sub(pattern, 1, 1) == "^" }
  local at = items.anchored and 2 or 1
  while at <= #pattern do
    items[#items + 1], at = item_at(pattern, at)
  end
  estimate(items)
  count = count + #items + 1
  if count > MAX_ITEMS_REMEMBERED then
    remembered, count = {}, 0
  else
    remembered[pattern] = items
  end
  return items
end
