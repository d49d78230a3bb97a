-- Short cuts for `spawn` and `destroy`, in the manner of fast_builtins.lua. The host's recipes.py
-- is the other side.

local bridge = require("bridge")
local budget = require("budget")
local collections = require("collections")
local handles = require("handles")
local kinds = require("kinds")
local motion = require("node_motion")
local new_table = require("platform").new_table
local state = require("state")
local top_level = require("top_level")
local vec3 = require("vec3")

local cells, columns = state.cells, state.columns
local is_number, are_numbers = state.is_number, state.are_numbers
local metatable_of, find = debug.getmetatable, string.find

local STEPS_PER_SPAWN, STEPS_PER_DESTROY = 60, 30
local MOST_TAGS, LONGEST_TAG = 16, 256
local NONE = {}

local spawn_from_recipe = bridge.direct("spawn_from_recipe")
local destroy_by_id = bridge.direct("destroy_by_id")

local spawning = { short_cuts = {} }

local recipes = {} -- by prefab
local instances -- required late, because it needs the builtins

--- Each of `parts` is a node's name, tags, data, whether it runs in a pause, and its scripts. Each
--- of those is a program's id and its params.
function spawning.learn_recipe(prefab, parts)
  local recipe = {}
  for i = 1, parts.n do
    local part = parts[i]
    recipe[i] = {
      name = part[1], tags = collections.to_lua(part[2]), data = part[3], always = part[4],
      scripts = part[5],
    }
  end
  recipes[prefab] = recipe
end

--- The fields of a Lua table or a behavior's map, unless one of them is none.
local function fields_of(value)
  if type(value) == "table" and metatable_of(value) == nil then
    return value
  elseif not collections.is_map(value) then
    return nil
  end
  for i = 1, #value.keys do
    if value.values[value.keys[i]] == nil then
      return nil
    end
  end
  return value.values
end

local function count_of(fields)
  local count = 0
  for _ in next, fields do
    count = count + 1
  end
  return count
end

--- The numbers of a vector, or of a Lua list that stands for one.
local function numbers_of(value)
  local is_list = type(value) == "table" and metatable_of(value) == nil
  if vec3.is(value) or is_list and count_of(value) == (value[3] and 3 or 2) then
    local x, y, z = rawget(value, 1), rawget(value, 2), rawget(value, 3) or 0
    if are_numbers(x, y, z) then
      return x, y, z
    end
  end
end

local function is_color(value)
  return kinds.of(value) == "color" and are_numbers(value[1], value[2], value[3])
    and is_number(value[4])
end

--- A list of names as one text, with a zero byte after each.
local function joined(tags)
  local is_table = type(tags) == "table" and metatable_of(tags) == nil
  local count = is_table and count_of(tags) or collections.is_list(tags) and tags.n
  if not count or count > MOST_TAGS then
    return nil
  end
  local text = ""
  for i = 1, count do
    local tag = rawget(tags, i)
    if type(tag) ~= "string" or tag == "" or #tag > LONGEST_TAG or find(tag, "\0", 1, true) then
      return nil
    end
    text = text .. tag .. "\0"
  end
  return text
end

local function one_if(value)
  return value ~= nil and 1 or 0
end

local function is_only_motion(body)
  local velocity, spin = body.velocity, body.angular_velocity
  return count_of(body) == one_if(velocity) + one_if(spin)
    and (velocity == nil or numbers_of(velocity) ~= nil) and (spin == nil or is_number(spin))
end

local function is_flat(data)
  for key, value in next, data do
    local is_plain = type(value) == "string" or type(value) == "boolean" or is_number(value)
      or handles.base_of[value] or vec3.is(value) and numbers_of(value)
    if type(key) ~= "string" or not is_plain then
      return false
    end
  end
  return true
end

--- The fields of `opts`, of its body and of its data, if a recipe can take them all.
local function plain_options(opts)
  if opts == nil then
    return NONE, NONE, NONE
  end
  local given = fields_of(opts)
  if not given then
    return nil
  end
  local name, roll, body, data = given.name, given.rotation, given.body, given.data
  local position, color = given.position, given.color
  local known = one_if(name) + one_if(roll) + one_if(body) + one_if(data) + one_if(position)
    + one_if(color) + one_if(given.tags)
  local is_plain = count_of(given) == known
    and (name == nil or type(name) == "string" and name ~= "") and (roll == nil or is_number(roll))
    and (position == nil or numbers_of(position))
    and (color == nil or type(color) == "string" or is_color(color))
  body, data = body == nil and NONE or fields_of(body), data == nil and NONE or fields_of(data)
  if is_plain and body and data and (body == NONE or is_only_motion(body))
    and (data == NONE or is_flat(data)) then
    return given, body, data
  end
end

local function set_moving(base, column, free, x, y, z)
  cells[base + column] = x * cells[base + free] + 0
  cells[base + column + 1] = y * cells[base + free + 1] + 0
  cells[base + column + 2] = z * cells[base + free + 2] + 0
end

local function give_data(record, initial, overrides)
  record.data = initial and collections.to_lua(initial)
  for key, value in next, overrides do
    record.data = record.data or {}
    record.data[key] = kinds.unshared(value)
  end
end

local function make(prefab, given, x, y, z, needs_body)
  local name, roll, color, tags = given.name, given.rotation, given.color, joined(given.tags)
  if given.tags ~= nil and not tags then
    return NONE
  elseif x == nil and given.position then
    x, y, z = numbers_of(given.position)
  end
  if color == nil then
    return { spawn_from_recipe(prefab, name, tags, x, y, z, roll, needs_body) }
  elseif type(color) == "string" then
    return { spawn_from_recipe(prefab, name, tags, x, y, z, roll, needs_body, color) }
  end
  local r, g, b, a = color[1], color[2], color[3], color[4]
  return { spawn_from_recipe(prefab, name, tags, x, y, z, roll, needs_body, r, g, b, a) }
end

--- Gives each new node its record. Returns the instances to make, as `instances.attach` takes them.
local function take_in(recipe, made, data)
  local specs, count, at = new_table(#recipe, 1), 0, 1
  for i = 1, #recipe do
    local part, node = recipe[i], handles.node(made[at], made[at + 1] * columns.STRIDE)
    local record, own = handles.record(node), i == 1 and data or NONE
    record.name, record.tags, at = part.name, part.tags, at + 2
    if part.always then
      record.always = true
    end
    if part.data or own ~= NONE then
      give_data(record, part.data, own)
    end
    for place = 1, part.scripts.n do
      local script = part.scripts[place]
      specs[count + 1] = { made[at], node, script[1], place, made[at + 1], made[at + 2], script[2] }
      count, at = count + 1, at + 3
    end
  end
  specs.n = count
  return specs
end

--- The new node, or nil if the call must go the long way.
local function spawn(prefab, x, y, z, opts)
  local given, body, data = plain_options(opts)
  instances = instances or require("instances")
  -- Python counts how deep nodes spawn each other as they load.
  if not given or top_level.scope or instances.preparing > 0 then
    return nil
  end
  budget.charge(STEPS_PER_SPAWN)
  local made = make(prefab, given, x, y, z, body ~= NONE)
  if not made[1] then
    return nil
  end
  local recipe = recipes[prefab]
  local specs, record = take_in(recipe, made, data), handles.by_id(made[1])
  local base = record.base
  -- Without a name, the record asks Python for both when they are wanted.
  record.name = given.tags == nil and (given.name or record.name)
  if body.velocity then
    set_moving(base, columns.VX, columns.FREE_X, numbers_of(body.velocity))
  end
  if body.angular_velocity then
    set_moving(base, columns.WX, columns.TURN_X, 0, 0, body.angular_velocity)
  end
  instances.attach(specs)
  budget.charge(STEPS_PER_SPAWN * (#recipe - 1))
  return record.handle
end

local function spawn_anywhere(prefab, a, b, c, d)
  if type(a) == "number" then
    local z, opts = c, d
    if type(c) ~= "number" and d == nil then
      z, opts = 0, c
    end
    return are_numbers(a, b, z) and spawn(prefab, a, b, z, opts)
  elseif c ~= nil or d ~= nil then
    return nil
  elseif a == nil then
    return (spawn(prefab, nil, nil, nil, b))
  end
  local base = handles.base_of[a]
  local x, y, z = numbers_of(base and motion.get.world_position(base) or a)
  if x then
    return (spawn(prefab, x, y, z, b))
  end
  return b == nil and spawn(prefab, nil, nil, nil, a) -- `opts` may follow straight on
end

function spawning.short_cuts.spawn(generic)
  return function(prefab, a, b, c, d, surplus)
    return type(prefab) == "string" and surplus == nil and spawn_anywhere(prefab, a, b, c, d)
      or generic(prefab, a, b, c, d, surplus)
  end
end

local function mark_doomed(id, ...)
  if id then
    instances.mark(handles.by_id(id), "doomed", true)
    mark_doomed(...)
  end
end

function spawning.short_cuts.destroy(generic)
  return function(node, surplus)
    if surplus ~= nil or not handles.base_of[node] then
      generic(node, surplus)
      return
    end
    budget.charge(STEPS_PER_DESTROY)
    instances = instances or require("instances")
    local id = handles.record(node).id
    mark_doomed(id, destroy_by_id(id))
  end
end

spawning.short_cuts["node.destroy"] = spawning.short_cuts.destroy

return spawning
