-- Vars whose initial values need the world, and so are not merged by the host's reload.
--
-- `instance.origins` has two items for each of the plan's initialisers: the fingerprint of the one
-- that last set its var, and a copy of what that gave.

local collections = require("collections")
local dispatch = require("dispatch")
local fingerprints = require("behavior.fingerprints")
local kinds = require("kinds")
local new_table = require("platform").new_table
local snapshot = require("snapshot")
local values = require("behavior.values")

local is_map = collections.is_map

local variables = {}

local function origin(origins, index)
  return origins[2 * index - 1], origins[2 * index]
end

local function set_origin(origins, index, text, value)
  origins[2 * index - 1], origins[2 * index] = text, value
end

function variables.begin(instance)
  local count = #instance.plan.initialisers
  if count > 0 or instance.origins then
    instance.origins = new_table(2 * count, 0)
  end
end

local function initialise(instance, index)
  local initialiser = instance.plan.initialisers[index]
  initialiser.run()
  local value = instance.globals[initialiser.name]
  value = kinds.is_container(value) and collections.from_lua(value) or value
  set_origin(instance.origins, index, fingerprints.of(initialiser), value)
end

function variables.prepare(instance)
  for index = 1, #instance.plan.initialisers do
    initialise(instance, index)
  end
end

local function is_untouched(value, initial)
  -- A value that contains itself cannot be compared, and only the game can have made it so.
  local compared, same = pcall(values.equal, value, initial)
  return compared and same
end

local merged

local function merge_map(live, old, new, seen)
  for _, key in ipairs(collections.keys(old)) do
    if not collections.has(new, key) and is_untouched(live[key], old[key]) then
      collections.remove(live, key)
    end
  end
  for _, key in ipairs(collections.keys(new)) do
    if collections.has(live, key) or not collections.has(old, key) then
      collections.set(live, key, merged(live[key], old[key], new[key], seen))
    end
  end
end

--- What a place should hold, whose initial value was `old` and is now `new`.
function merged(live, old, new, seen)
  if not (is_map(live) and is_map(old) and is_map(new)) then
    if is_untouched(live, old) and not is_untouched(old, new) then
      return new
    end
  elseif not seen[live] and not rawequal(live, new) then
    seen[live] = true
    merge_map(live, old, new, seen)
  end
  return live
end

--- A map keeps its identity, and the entries that the game has changed.
local function initialise_map(instance, index, initial)
  local globals, name = instance.globals, instance.plan.initialisers[index].name
  local live = globals[name]
  initialise(instance, index)
  globals[name] = merged(live, initial, globals[name], {})
end

--- Runs the initialisers that are new, or edited while the game has left their vars alone.
function variables.adopt(instance, old_plan)
  local plan, globals, old_origins = instance.plan, instance.globals, instance.origins
  variables.begin(instance)
  for index, initialiser in ipairs(old_plan.initialisers) do
    local name, text, initial = initialiser.name, origin(old_origins, index)
    if plan.late[name] then
      set_origin(instance.origins, plan.late[name], text, initial)
    elseif text and is_untouched(globals[name], initial) then
      globals[name] = snapshot.initial_global(instance.origin, name)
    end
  end
  for index, initialiser in ipairs(plan.initialisers) do
    local name, text, initial = initialiser.name, origin(instance.origins, index)
    local is_edited = text and fingerprints.is_edited(initialiser, text)
    if is_edited and is_map(globals[name]) and is_map(initial) then
      dispatch.call(instance, "reload", initialise_map, instance, index, initial)
    elseif is_edited and is_untouched(globals[name], initial)
      or not text and globals[name] == nil then
      dispatch.call(instance, "reload", initialise, instance, index)
    elseif not text then
      -- It had a simple initial value, which the game has changed.
      set_origin(instance.origins, index, fingerprints.of(initialiser), nil)
    end
  end
end

return variables
