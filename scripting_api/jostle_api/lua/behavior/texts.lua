-- The methods of text. What they look for is always plain text, never a pattern.

local budget = require("budget")
local collections = require("collections")
local utf8 = require("behavior.utf8")
local words = require("behavior.words")

local methods = { lower = utf8.lower, upper = utf8.upper }

local function is_space(byte)
  return byte == 32 or byte >= 9 and byte <= 13
end

function methods.trim(text)
  utf8.charge(#text)
  local first, last = 1, #text
  while first <= last and is_space(text:byte(first)) do
    first = first + 1
  end
  while last > first and is_space(text:byte(last)) do
    last = last - 1
  end
  return (text:sub(first, last))
end

local function words_of(text)
  budget.charge(#text)
  local found = {}
  for word in text:gmatch("[^ \t\n\v\f\r]+") do
    found[#found + 1] = word
  end
  return found, #found
end

local function pieces_between(text, separator)
  if separator == "" then
    return utf8.characters(text)
  end
  local pieces, from = {}, 1
  repeat
    budget.charge(1)
    local at = utf8.find(text, separator, from)
    pieces[#pieces + 1] = text:sub(from, (at or 0) - 1)
    from = at and at + #separator
  until not from
  return pieces, #pieces
end

function methods.split(text, separator)
  if separator == nil then
    return (collections.list(words_of(text)))
  end
  return (collections.list(pieces_between(text, words.text(separator, "split", "separator"))))
end

function methods.replace(text, old, new)
  if words.text(old, "replace", "old") == "" then
    words.fail("replace: 'old' must not be empty")
  end
  local pieces, count = pieces_between(text, old)
  utf8.charge((count - 1) * #words.text(new, "replace", "new"))
  return (table.concat(pieces, new))
end

function methods.starts_with(text, start)
  utf8.charge(#words.text(start, "starts_with", "start"))
  return text:sub(1, #start) == start
end

function methods.ends_with(text, ending)
  utf8.charge(#words.text(ending, "ends_with", "ending"))
  return ending == "" or text:sub(-#ending) == ending
end

return { methods = methods }
