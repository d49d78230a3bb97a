-- Values as `log` shows them: the same on both VMs, and without addresses.

local collections = require("collections")
local handles = require("handles")
local kinds = require("kinds")

local text = {}

-- A log line is for reading: past this, a container is cut short with "...".
local MAX_DEPTH, MAX_ITEMS, MAX_TEXT = 8, 2000, 10000

function text.number(value)
  if value ~= value then
    return "nan"
  elseif value % 1 == 0 and value > -2 ^ 53 and value < 2 ^ 53 then
    return value == 0 and "0" or ("%.0f"):format(value)
  end
  return (("%.14g"):format(value))
end

local function numbers(value, count)
  local parts = {}
  for i = 1, count do
    parts[i] = text.number(tonumber(value[i]) or 0)
  end
  return "(" .. table.concat(parts, ", ") .. ")"
end

local function hex(value)
  local parts = { "#" }
  for i = 1, value[4] == 1 and 3 or 4 do
    parts[i + 1] = ("%02x"):format(math.floor(value[i] * 255 + 0.5))
  end
  return table.concat(parts)
end

local show

local function show_container(container, walk, depth)
  if walk.open[container] or depth > MAX_DEPTH then
    return "..."
  end
  walk.open[container] = true
  local count, keys = collections.count_and_keys(container)
  local is_table = kinds.of(container) == "table" and walk.nothing == "nil"
  local parts = {}
  for i = 1, count do
    walk.items = walk.items + 1
    if walk.items > MAX_ITEMS then
      parts[i] = "..."
      break
    elseif keys then
      local key = type(keys[i]) == "string" and keys[i] or show(keys[i], walk, depth + 1)
      parts[i] = key .. (is_table and " = " or ": ")
        .. show(rawget(container, keys[i]), walk, depth + 1)
    else
      parts[i] = show(rawget(container, i), walk, depth + 1)
    end
  end
  walk.open[container] = nil
  local joined = table.concat(parts, ", ")
  return (keys or is_table) and "{" .. joined .. "}" or "[" .. joined .. "]"
end

function show(value, walk, depth)
  local kind = kinds.of(value)
  if kind == "string" then
    value = depth > 0 and #value > MAX_TEXT and value:sub(1, MAX_TEXT) .. "..." or value
    return depth > 0 and '"' .. value .. '"' or value
  elseif kind == "number" then
    return text.number(value)
  elseif kind == "nil" then
    return walk.nothing
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind == "vec" then
    return numbers(value, 3)
  elseif kind == "color" then
    return hex(value)
  elseif kind == "node" then
    return value.name
  elseif kind == "hit" then
    return "hit on " .. show(value.node, walk, 0) .. " at " .. show(value.point, walk, 0)
  elseif kind == "component" then
    local node, name = handles.component_of(value)
    return node.name .. "." .. name
  elseif not kinds.is_container(value) then
    return kind
  end
  local metatable = debug.getmetatable(value)
  if metatable and rawget(metatable, "__tostring") then
    return tostring(tostring(value))
  end
  return show_container(value, walk, depth)
end

--- `nothing` is the word for nil.
function text.show(value, nothing)
  if type(value) == "string" then
    return value
  elseif type(value) == "number" then
    return (text.number(value))
  end
  return (show(value, { nothing = nothing or "nil", open = {}, items = 0 }, 0))
end

local function concatenate(a, b)
  if a == nil or b == nil then
    error("attempt to concatenate a nil value", 0)
  end
  return text.show(a) .. text.show(b)
end

for _, metatable in ipairs({
  require("vec3").metatable, require("color").metatable, require("hit").metatable,
  handles.Node, handles.Component,
}) do
  metatable.__tostring, metatable.__concat = text.show, concatenate
end

return text
