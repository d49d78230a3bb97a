-- Builtins' results with named fields, which may be read in any spelling. See records.py.
--
-- A record is an ordinary table, or a behavior's map, that is known to have a certain shape.

local kinds = require("kinds")
local spelling = require("spelling")

local records = {}

local shapes = {} -- by description
local shape_of = setmetatable({}, { __mode = "k" })

--- `description` is the record's name and then its fields, with spaces between.
local function new_shape(description)
  local name, rest = description:match("^(%S+)(.*)$")
  local fields = {}
  for field in rest:gmatch("%S+") do
    fields[field] = true
  end
  local match = spelling.matcher(fields)
  local shape = kinds.lock(name, {})
  function shape.field(key)
    return match(key) or spelling.no_such_field(name, key, { fields })
  end
  function shape.__index(record, key)
    if type(key) == "string" then
      return (rawget(record, shape.field(key)))
    end
  end
  return shape
end

local function give_shape(container, shape)
  shape_of[container] = shape
  if not debug.getmetatable(container) then
    setmetatable(container, shape)
  end
end

function records.mark(container, description)
  shapes[description] = shapes[description] or new_shape(description)
  give_shape(container, shapes[description])
  return container
end

--- A record's copy is a record too.
function records.copied(source, copy)
  if shape_of[source] then
    give_shape(copy, shape_of[source])
  end
end

--- The field that `key` spells, or nil if this is no record. A record refuses any other key.
function records.field(container, key)
  local shape = shape_of[container]
  return shape and shape.field(key)
end

return records
