-- Reading and writing fields and items. `name` is what the source calls the owner.

local collections = require("collections")
local color = require("color")
local containers = require("behavior.containers")
local copies = require("copies")
local hit = require("hit")
local kinds = require("kinds")
local lists = require("behavior.lists")
local maps = require("behavior.maps")
local nodes = require("nodes")
local records = require("records")
local scripts = require("scripts")
local spelling = require("spelling")
local text = require("text")
local utf8 = require("behavior.utf8")
local values = require("behavior.values")
local vec3 = require("vec3")
local words = require("behavior.words")

local metatable_of, List, Map = debug.getmetatable, collections.List, collections.Map
local Vec, Hit, Node = vec3.metatable, hit.metatable, require("handles").Node
local floor, new_vec, read_node, type = math.floor, vec3.new, nodes.read, type

local access = {}

local PARTS = {
  vec = { x = 1, y = 2, z = 3 },
  color = { r = 1, g = 2, b = 3, a = 4 },
}
local AXES, LENGTH = PARTS.vec, { length = true }

local HIT_FIELDS = { x = true, y = true, z = true, nx = true, ny = true, nz = true }
for _, field in ipairs(hit.FIELDS) do
  HIT_FIELDS[spelling.fold(field)] = true
end

local function refuse_field(owner, key, name)
  local kind = kinds.of(owner)
  if PARTS[kind] then
    spelling.no_such_field(words.describe(owner), key, { PARTS[kind], LENGTH })
  end
  words.fail("%s, so it has no field '%s'", words.what(owner, name), key)
end

local function read_key(map, key, name)
  local field = not containers.has(map, key) and records.field(map, key)
  if field then
    return (rawget(map, field))
  end
  -- A plain table cannot tell a missing key from one that was set to none.
  if metatable_of(map) == Map and not collections.has(map, key) then
    local subject = name and "the map '" .. name .. "'" or "the map"
    spelling.no_such_field(subject, key, { map[collections.HAS] or collections.keys(map).has })
  end
  return (rawget(map, key))
end

local function read_field(owner, key, name)
  local kind = containers.kind(owner)
  if kind == "hit" then
    if HIT_FIELDS[spelling.fold(key)] then
      return owner[key]
    end
    return (nodes.read(owner.node, key))
  elseif kind == "map" and (key ~= "length" or containers.has(owner, key)) then
    return (read_key(owner, key, name))
  elseif kind == "script" then
    return (scripts.read(owner, key))
  elseif kind == "component" or kind == "record" then
    return owner[key]
  end
  local folded, value = spelling.fold(key), nil
  if folded == "length" then
    value = values.length(owner)
  elseif PARTS[kind] and PARTS[kind][folded] then
    value = owner[PARTS[kind][folded]]
  end
  if value == nil then
    refuse_field(owner, key, name)
  end
  return value
end

function access.field(owner, key, name)
  local metatable = metatable_of(owner)
  if metatable == Node then
    return (read_node(owner, key))
  elseif metatable == Vec and (key == "x" or key == "y" or key == "z") then
    return owner[key == "x" and 1 or key == "y" and 2 or 3]
  elseif metatable == Map and owner[key] ~= nil then
    return owner[key]
  elseif metatable == List and key == "length" then
    return owner.n
  elseif metatable == Vec and key == "length" then
    return (vec3.methods.length(owner))
  elseif metatable == Hit and HIT_FIELDS[key] then
    return owner[key]
  end
  return (read_field(owner, key, name))
end

--- Stands around the owner of a field inside which something is about to change.
function access.changeable(owner, key)
  copies.refuse_change(metatable_of(owner) == Hit and owner.node or owner, key)
  return owner
end

local function write_field(owner, key, value, name)
  local kind = containers.kind(owner)
  if kind == "map" then
    containers.set(owner, key, value)
  elseif kind == "script" then
    scripts.write(owner, key, value)
  elseif kind == "component" or kind == "record" then
    owner[key] = collections.to_lua(value)
  elseif kind == "hit" and not HIT_FIELDS[spelling.fold(key)] then
    nodes.write(owner.node, key, value)
  else
    read_field(owner, key, name)
    words.fail("%s, and its '%s' cannot be set here", words.what(owner, name), key)
  end
end

function access.set_field(owner, key, value, name)
  local metatable = metatable_of(owner)
  if metatable == Node then
    nodes.write(owner, key, value)
  elseif metatable == Map and owner[key] ~= nil then
    owner[key] = value
  else
    write_field(owner, key, value, name)
  end
end

local function with_part(owner, key, value)
  if type(value) ~= "number" then
    words.refuse(words.describe(owner) .. "'s " .. key, "a number", value)
  elseif metatable_of(owner) == Vec then
    return (new_vec(key == "x" and value or owner[1], key == "y" and value or owner[2],
      key == "z" and value or owner[3]))
  end
  return (color.new(key == "r" and value or owner[1], key == "g" and value or owner[2],
    key == "b" and value or owner[3], key == "a" and value or owner[4]))
end

--- For a vector or a colour, gives a new one with this part replaced. Else sets the field.
function access.set_component(owner, key, value, name)
  if metatable_of(owner) == Vec and AXES[key] or color.is(owner) and PARTS.color[key] then
    return (with_part(owner, key, value))
  end
  access.set_field(owner, key, value, name)
  return nil
end

-- `other["hp"]` is `other.hp`, for a field whose name is worked out.
local HAS_FIELDS = { node = true, hit = true, script = true, component = true, record = true }

local function refuse_index(owner, index, name)
  words.fail("%s, so it has no item [%s]", words.what(owner, name), text.show(index, "none"))
end

-- An empty plain table has no items, so an index is a map's key unless it is known to be a list.
local function indexed_kind(owner, index)
  local is_list = type(index) == "number" and collections.began_as_list(owner)
  return (containers.kind(owner, is_list and "list" or "map"))
end

local function is_in_list(owner, index)
  return metatable_of(owner) == List and type(index) == "number" and index >= 0 and index < owner.n
    and floor(index) == index
end

local function is_in_map(owner, key)
  return metatable_of(owner) == Map and owner[key] ~= nil
end

function access.index(owner, index, name)
  if is_in_list(owner, index) then
    return owner[index + 1]
  elseif is_in_map(owner, index) then
    return owner[index]
  end
  local kind = indexed_kind(owner, index)
  if kind == "list" then
    return owner[lists.place(index, containers.count(owner), name, "item")]
  elseif kind == "map" then
    return (read_key(owner, maps.key(index), name))
  elseif HAS_FIELDS[kind] and type(index) == "string" then
    return (access.field(owner, index, name))
  elseif kind ~= "string" then
    refuse_index(owner, index, name)
  end
  local characters, count = utf8.characters(owner)
  return characters[lists.place(index, count, name, "character")]
end

function access.set_index(owner, index, value, name)
  if is_in_list(owner, index) then
    owner[index + 1] = value
    return
  elseif is_in_map(owner, index) then
    owner[index] = value
    return
  end
  local kind = indexed_kind(owner, index)
  if kind == "list" then
    local place = lists.place(index, containers.count(owner), name, "item")
    owner[place] = containers.storable(owner, value)
  elseif kind == "map" then
    containers.set(owner, maps.key(index), value)
  elseif HAS_FIELDS[kind] and type(index) == "string" then
    access.set_field(owner, index, value, name)
  elseif kind == "string" then
    words.fail("%s, and text cannot be changed in place", words.what(owner, name))
  else
    refuse_index(owner, index, name)
  end
end

return access
