-- Vars whose initial values need the world, and so are not merged by the host's reload.
--
-- `behavior.origins` remembers, for each, its initialiser's fingerprint and a copy of what it gave.

local collections = require("collections")
local dispatch = require("dispatch")
local values = require("behavior.values")

local variables = {}

local function initialise(instance, index)
  local behavior = instance.behavior
  local initialiser = behavior.plan.initialisers[index]
  behavior.initialisers[index]()
  local value = collections.from_lua(instance.globals[initialiser.name])
  behavior.origins[initialiser.name] = { text = initialiser.text, value = value }
end

function variables.prepare(instance)
  for index = 1, #instance.behavior.initialisers do
    initialise(instance, index)
  end
end

local function is_untouched(instance, name, origin)
  -- A value that contains itself cannot be compared, and only the game can have made it so.
  local compared, same = pcall(values.equal, instance.globals[name], origin.value)
  return compared and same
end

--- Runs the initialisers that are new, or edited while the game has left their vars alone.
function variables.adopt(instance, old)
  local behavior, globals = instance.behavior, instance.globals
  for _, initialiser in ipairs(old.plan.initialisers) do
    local name = initialiser.name
    local origin = old.origins[name]
    if behavior.plan.is_late[name] then
      behavior.origins[name] = origin
    elseif origin and is_untouched(instance, name, origin) then
      globals[name] = behavior.first_globals[name]
    end
  end
  for index, initialiser in ipairs(behavior.plan.initialisers) do
    local name = initialiser.name
    local origin = behavior.origins[name]
    if origin and origin.text ~= initialiser.text and is_untouched(instance, name, origin)
      or not origin and globals[name] == nil then
      dispatch.call(instance, "reload", initialise, instance, index)
    elseif not origin then
      -- It had a simple initial value, which the game has changed.
      behavior.origins[name] = { text = initialiser.text }
    end
  end
end

return variables
