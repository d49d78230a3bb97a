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

local cells, columns, entangled = state.cells, state.columns, platform.shared("entangled")
local are_numbers, numbers_of, NONE = state.are_numbers, options.numbers_of, options.NONE

local STEPS_PER_SPAWN, STEPS_PER_DESTROY = 60, 30

local from_recipe = bridge.direct("spawn_from_recipe")
local destroy_by_id = bridge.direct("destroy_by_id")

local spawning = { short_cuts = {} }

local recipes = {} -- by prefab
local instances -- required late, because it needs the builtins

--- Each of `parts` is a node's name, tags, data, whether it runs in a pause, and its scripts. Each
--- of those is a program's id and its params. Last come their files, if each is a whole file's.
function spawning.learn_recipe(prefab, parts)
  local recipe = {}
  for i = 1, parts.n do
    local part = parts[i]
    recipe[i] = {
      name = part[1], tags = collections.to_lua(part[2]), data = part[3], always = part[4],
      scripts = part[5], files = part[6],
    }
  end
  recipes[prefab] = recipe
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

local last_made, offer = nil, nil -- the prefab that an offer is of, and the offer's cells

--- The numbers of the next copy that the host's volleys.py has offered, which it will make later.
local function take_offered(prefab, x, y, z)
  local shared, count = signals.cells, 2 + 3 * recipes[prefab][1].scripts.n
  offer = offer or platform.shared("signals", shared[signals.OFFER_ADDRESS])
  local made, at = platform.new_table(count, 0), shared[signals.TAKEN] * (3 + count)
  made[1], made[2] = offer[at + 3], offer[at + 4]
  for i = 3, count, 3 do
    made[i], made[i + 1], made[i + 2] = offer[at + i + 2], offer[at + i + 3], offer[at + i + 4]
  end
  local place = made[2] * columns.STRIDE + columns.X
  offer[at], offer[at + 1], offer[at + 2] = x + 0, y + 0, z + 0
  cells[place], cells[place + 1], cells[place + 2] = offer[at], offer[at + 1], offer[at + 2]
  shared[signals.TAKEN] = shared[signals.TAKEN] + 1
  shared[signals.EPOCH] = shared[signals.EPOCH] + 1
  return made
end

local function is_on_offer(prefab)
  return platform.has_jit and prefab == last_made and not state.has_written_poses()
    and signals.cells[signals.TAKEN] < signals.cells[signals.OFFERED]
end

local function make(prefab, given, x, y, z, needs_body)
  local name, roll, color = given.name, given.rotation, given.color
  local tags, rescripts = options.joined(given.tags), given.scripts ~= nil
  if given.tags ~= nil and not tags then
    return NONE
  elseif x == nil and given.position then
    x, y, z = numbers_of(given.position)
  end
  if x and not (name or tags or roll or color or rescripts) and is_on_offer(prefab) then
    return (take_offered(prefab, x, y, z))
  end
  last_made = prefab
  if color == nil then
    return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts) }
  elseif type(color) == "string" then
    return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts, color) }
  end
  local r, g, b, a = color[1], color[2], color[3], color[4]
  return { from_recipe(prefab, name, tags, x, y, z, roll, needs_body, rescripts, r, g, b, a) }
end

--- Gives each new node its record. Returns the instances to make, as `instances.attach` takes them.
local function take_in(recipe, made, data)
  local specs, count, at = platform.new_table(#recipe, 1), 0, 1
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

--- Python reads this queue before it next does anything. The portable VM enters it for each number.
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
