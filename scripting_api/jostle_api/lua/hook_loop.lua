-- Calls one hook on a script's instances. Each script loads a copy of this file for each hook: a
-- shared loop would tie every script into one tree of traces, which the JIT gives up on.

local budget = require("budget")
local dispatch = require("dispatch")

local steps, SLICE, running = budget.steps, budget.SLICE, dispatch.running

--- Starts at `cursor.at`, and leaves there the place of an instance that fails.
return function(cursor, instances, key, dt)
  for i = cursor.at, #instances do
    local instance = instances[i]
    if instance.runs then
      local hook = rawget(instance.hooks, key)
      if type(hook) == "function" then
        cursor.at, cursor.hook, running.instance = i, hook, instance
        steps[0], steps[1] = SLICE, 0
        hook(instance.node, dt)
        if instance.failures > 0 then
          dispatch.succeeded(instance, hook)
        end
      end
    end
  end
end
