-- Completes an initialiser's fingerprint with the initial values that it reads from Lua modules.

local kinds = require("kinds")
local LOCALS = require("snapshot").LOCALS

local fingerprints = {}

local function show(value)
  local kind = kinds.of(value)
  if kind == "number" then
    return (("%.17g"):format(value))
  elseif kind == "string" or kind == "boolean" or kind == "vec" or kind == "color" then
    return kind .. tostring(value)
  end
  return kind
end

--- Every plain value that a module's top level left in one of its members.
local function outline(origin, result, name)
  local shape = origin.shape
  local offered = shape.target[shape.slot_of[LOCALS][result]]
  local slots, parts, seen = { offered and shape.slot_of[offered][name] or nil }, {}, {}
  for i, slot in ipairs(slots) do
    local object = shape.target[slot]
    parts[i] = show(shape.key[slot]) .. "=" .. show(origin[slot])
    if object and not seen[object] then
      seen[object] = true
      for field = shape.first[object], shape.last[object] do
        slots[#slots + 1] = field
      end
    end
  end
  return (table.concat(parts, ","))
end

local outlines = setmetatable({}, { __mode = "k" }) -- a module's snapshot → name → outline

function fingerprints.of(initialiser)
  if not initialiser.named then
    return initialiser.text
  end
  local text, reads = initialiser.text .. initialiser.named, initialiser.reads
  for i = 1, #reads do
    -- Required late, as modules.lua and definition.lua both need this file.
    local origin, name = require("modules").loaded[reads[i][1]].origin, reads[i][2]
    local known = outlines[origin] or {}
    outlines[origin] = known
    known[name] = known[name] or outline(origin, require("definition").RESULT, name)
    text = text .. ";" .. known[name]
  end
  return text
end

--- Whether it differs from the one that gave `old`. If either may act, only their own lines count.
function fingerprints.is_edited(initialiser, old)
  local own = initialiser.text
  if old == own or not initialiser.named then
    return old:sub(1, #own) ~= own
  end
  return old ~= fingerprints.of(initialiser)
end

return fingerprints
