-- Vars whose initial values need the world, and so are not merged by the host's reload.
--
-- `instance.origins` has two items for each of the plan's initialisers: the fingerprint of the one
-- that last set its var, and a copy of what that gave.

local collections = require("collections")
local dispatch = require("dispatch")
local kinds = require("kinds")
local new_table = require("platform").new_table
local snapshot = require("snapshot")
local values = require("behavior.values")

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
  set_origin(instance.origins, index, initialiser.text, value)
end

function variables.prepare(instance)
  for index = 1, #instance.plan.initialisers do
    initialise(instance, index)
  end
end

local function is_untouched(instance, name, initial)
  -- A value that contains itself cannot be compared, and only the game can have made it so.
  local compared, same = pcall(values.equal, instance.globals[name], initial)
  return compared and same
end

--- Runs the initialisers that are new, or edited while the game has left their vars alone.
function variables.adopt(instance, old_plan)
  local plan, globals, old_origins = instance.plan, instance.globals, instance.origins
  variables.begin(instance)
  for index, initialiser in ipairs(old_plan.initialisers) do
    local name, text, initial = initialiser.name, origin(old_origins, index)
    if plan.late[name] then
      set_origin(instance.origins, plan.late[name], text, initial)
    elseif text and is_untouched(instance, name, initial) then
      globals[name] = snapshot.initial_global(instance.origin, name)
    end
  end
  for index, initialiser in ipairs(plan.initialisers) do
    local name, text, initial = initialiser.name, origin(instance.origins, index)
    if text and text ~= initialiser.text and is_untouched(instance, name, initial)
      or not text and globals[name] == nil then
      dispatch.call(instance, "reload", initialise, instance, index)
    elseif not text then
      -- It had a simple initial value, which the game has changed.
      set_origin(instance.origins, index, initialiser.text, nil)
    end
  end
end

return variables
