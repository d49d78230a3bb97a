-- Errors in the behavior language's own words. A `name` is what the source calls a value, if known.

local collections = require("collections")
local kinds = require("kinds")

local type = type

local words = {}

local KINDS = { ["nil"] = "none", boolean = "a bool", color = "a colour", ["function"] = "a fn" }

function words.describe(value)
  local kind = kinds.of(value)
  if kind == "table" then
    return collections.is_array(value) and "a list" or "a map"
  end
  return KINDS[kind] or kinds.describe(value)
end

function words.fail(message, ...)
  error(message:format(...), 0)
end

--- "'who' is none", or "this is none".
function words.what(value, name)
  return (name and "'" .. name .. "'" or "this") .. " is " .. words.describe(value)
end

--- Raises "ROLE must be WANTED, but 'name' is none".
function words.refuse(role, wanted, value, name)
  if name then
    words.fail("%s must be %s, but %s", role, wanted, words.what(value, name))
  end
  words.fail("%s must be %s, got %s", role, wanted, words.describe(value))
end

--- The same for an argument of a standard function or a method.
function words.refuse_argument(function_name, argument, wanted, value)
  words.refuse(function_name .. ": '" .. argument .. "'", wanted, value)
end

function words.number(value, function_name, argument)
  if type(value) ~= "number" then
    words.refuse_argument(function_name, argument, "a number", value)
  end
  return value
end

function words.text(value, function_name, argument)
  if type(value) ~= "string" then
    words.refuse_argument(function_name, argument, "text", value)
  end
  return value
end

function words.plural(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

return words
