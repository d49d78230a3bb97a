-- Short cuts for `spawn` and `destroy`, in the manner of fast_builtins.lua. The host's recipes.py
-- is the other side.

local bridge = require("bridge")
local budget = require("budget")
local collections = require("collections")
local handles = require("handles")
local kinds = require("kinds")
local motion = require("node_motion")
local options = require("spawn_options")
local platform = require("platform")
local signals = require("signals")
local state = require("state")
local top_level = require("top_level")
local volleys = require("volleys")

local cells, columns, entangled = state.cells, state.columns, platform.shared("entangled")
local are_numbers, numbers_of, NONE = state.are_numbers, options.numbers_of, options.NONE

local STEPS_PER_SPAWN, STEPS_PER_DESTROY = 60, 30

local from_recipe = bridge.direct("spawn_from_recipe")
local destroy_by_id = bridge.direct("destroy_by_id")

local spawning = { short_cuts = {} }

local recipes = {} -- by prefab
local instances -- required late, because it needs the builtins

--- Each of `parts` is a node's name, tags, data, whether it runs in a pause, and its scripts. Each
--- of those is a program's id, its two seeds and its params. Last come their files, if each is a
--- whole file's. `row` is given if there is only one part.
function spawning.learn_recipe(prefab, number, parts, row)
  local recipe = { number = number, model = volleys.model(row) }
  for i = 1, parts.n do
    local part = parts[i]
    recipe[i] = {
      name = part[1], tags = collections.to_lua(part[2]), data = part[3], always = part[4],
      scripts = part[5], files = part[6],
    }
  end
  recipes[prefab] = recipe
end

function spawning.forget_recipes()
  recipes = {}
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

--- For each part, its id, its row and its first instance's id. Empty if Python has no recipe.
local function make(prefab, given, x, y, z, needs_body)
  local name, roll, color, known = given.name, given.rotation, given.color, recipes[prefab]
  local tags, rescripts = options.joined(given.tags), given.scripts ~= nil
  if given.tags ~= nil and not tags then
    return NONE
  elseif x == nil and given.position then
    x, y, z = numbers_of(given.position)
  end
  if known and not (name or tags or color or rescripts) and volleys.can_take(known, needs_body) then
    local id, row, instance = volleys.take(known, x, y, z, roll)
    return { id, row, instance }
  elseif color == nil then
    return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts) }
  elseif type(color) == "string" then
    return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts, color) }
  end
  local r, g, b, a = color[1], color[2], color[3], color[4]
  return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts, r, g, b, a) }
end

--- Gives each new node its record. Returns the instances to make, as `instances.attach` takes them.
local function take_in(recipe, made, data)
  local specs, count = platform.new_table(#recipe, 1), 0
  for i = 1, #recipe do
    local part, node = recipe[i], handles.node(made[3 * i - 2], made[3 * i - 1] * columns.STRIDE)
    local record, own = handles.record(node), i == 1 and data or NONE
    record.name, record.tags = part.name, part.tags
    if part.always then
      record.always = true
    end
    if part.data or own ~= NONE then
      give_data(record, part.data, own)
    end
    for place = 1, part.scripts.n do
      local id, script = made[3 * i] + place - 1, part.scripts[place]
      count = count + 1
      specs[count] = { id, node, script[1], place, script[2], script[3], script[4] }
    end
  end
  specs.n = count
  return specs
end

local function give_params(node, specs, params)
  for place = 1, #params do
    specs[place][7] = params[place] or nil
  end
  bridge.ask("give_params", node, platform.unpack(params))
end

--- The new node, or nil if the call must go the long way.
local function spawn(prefab, x, y, z, opts)
  local given, body, data = options.plain_options(opts)
  instances = instances or require("instances")
  -- Python counts how deep nodes spawn each other as they load.
  if not given or top_level.scope or instances.preparing > 0 then
    return nil
  end
  local known = recipes[prefab]
  local params = given.scripts ~= nil and options.params_of(given.scripts, known and known[1].files)
  if given.scripts ~= nil and not params then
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
  if params then
    give_params(record.handle, specs, params)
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
  local base = handles.base_of(a)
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

--- Python reads this queue before it next does anything. Without the JIT, it would not pay.
local function queue_destruction(record)
  local shared = signals.cells
  if not platform.has_jit or entangled[record.base / columns.STRIDE] ~= 0
    or shared[signals.DESTROYED] == signals.MOST_DESTROYED then
    return false
  end
  local count = shared[signals.DESTROYED] + 1
  shared[signals.DESTROYED + count], shared[signals.DESTROYED] = record.id, count
  shared[signals.EPOCH] = shared[signals.EPOCH] + 1
  return true
end

function spawning.short_cuts.destroy(generic)
  return function(node, surplus)
    if surplus ~= nil or not handles.base_of(node) then
      generic(node, surplus)
      return
    end
    budget.charge(STEPS_PER_DESTROY)
    instances = instances or require("instances")
    local record = handles.record(node)
    if queue_destruction(record) then
      instances.mark(record, "doomed", true)
    else
      mark_doomed(record.id, destroy_by_id(record.id))
    end
  end
end

spawning.short_cuts["node.destroy"] = spawning.short_cuts.destroy

return spawning
