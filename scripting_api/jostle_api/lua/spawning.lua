-- Short cuts for `spawn` and `destroy`, in the manner of fast_builtins.lua. The host's recipes.py
-- is the other side.

local bridge = require("bridge")
local budget = require("budget")
local collections = require("collections")
local handles = require("handles")
local kinds = require("kinds")
local motion = require("node_motion")
local state = require("state")
local top_level = require("top_level")
local vec3 = require("vec3")

local cells, columns = state.cells, state.columns
local is_number, are_numbers = state.is_number, state.are_numbers
local metatable_of = debug.getmetatable

local STEPS_PER_SPAWN, STEPS_PER_DESTROY = 60, 30
local NONE = {}

local spawn_from_recipe = bridge.direct("spawn_from_recipe")
local destroy_alone = bridge.direct("destroy_alone")

local spawning = { short_cuts = {} }

local recipes = {} -- by prefab
local instances -- required late, because it needs the builtins

--- Each of `scripts` is a program's id and its params.
function spawning.learn_recipe(prefab, name, tags, data, always, scripts)
  recipes[prefab] = {
    name = name, tags = collections.to_lua(tags), data = data, always = always, scripts = scripts,
  }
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
    + one_if(color)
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
  local name, roll, color = given.name, given.rotation, given.color
  if x == nil and given.position then
    x, y, z = numbers_of(given.position)
  end
  if color == nil then
    return { spawn_from_recipe(prefab, name, x, y, z, roll, needs_body) }
  elseif type(color) == "string" then
    return { spawn_from_recipe(prefab, name, x, y, z, roll, needs_body, color) }
  end
  local r, g, b, a = color[1], color[2], color[3], color[4]
  return { spawn_from_recipe(prefab, name, x, y, z, roll, needs_body, r, g, b, a) }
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
  local recipe, base = recipes[prefab], made[2] * columns.STRIDE
  local node = handles.node(made[1], base)
  local record = handles.record(node)
  record.name, record.tags = given.name or recipe.name, recipe.tags
  if recipe.always then
    record.always = true
  end
  if recipe.data or data ~= NONE then
    give_data(record, recipe.data, data)
  end
  if body.velocity then
    set_moving(base, columns.VX, columns.FREE_X, numbers_of(body.velocity))
  end
  if body.angular_velocity then
    set_moving(base, columns.WX, columns.TURN_X, 0, 0, body.angular_velocity)
  end
  local specs = { n = recipe.scripts.n }
  for place = 1, specs.n do
    local script, at = recipe.scripts[place], 3 * place
    specs[place] = { made[at], node, script[1], place, made[at + 1], made[at + 2], script[2] }
  end
  instances.attach(specs)
  return node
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

function spawning.short_cuts.destroy(generic)
  return function(node, surplus)
    local record = surplus == nil and handles.base_of[node] and handles.record(node)
    if record then
      budget.charge(STEPS_PER_DESTROY)
    end
    if record and destroy_alone(record.id) then
      instances = instances or require("instances")
      instances.mark(record, "doomed", true)
    else
      generic(node, surplus)
    end
  end
end

spawning.short_cuts["node.destroy"] = spawning.short_cuts.destroy

return spawning
