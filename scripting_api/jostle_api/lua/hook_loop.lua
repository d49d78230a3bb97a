-- Calls one hook on a script's instances. Each script loads a copy of this file for each hook: a
-- shared loop would tie every script into one tree of traces, which the JIT gives up on.

local budget = require("budget")
local dispatch = require("dispatch")

local steps, SLICE, running = budget.steps, budget.SLICE, dispatch.running
local rawget, type = rawget, type

--- Goes from `cursor.at` to `last`, and leaves in `cursor` the call that fails. It looks inside no
--- instance: with thousands, each table that is touched is a miss of the processor's cache.
return function(cursor, last, group, key, dt)
  local instances, nodes, hooks, program = group.instances, group.nodes, group.hooks, group.program
  local globals = program.language == "behavior" and group.globals
  for i = cursor.at, last do
    local hook = hooks[i] and rawget(hooks[i], key)
    if type(hook) == "function" then
      local instance = instances[i]
      cursor.at, cursor.instance, cursor.hook, running.instance = i, instance, hook, instance
      steps[0], steps[1] = SLICE, 0
      if globals then
        -- A handler that read these from `running` would wait for the one before it to finish.
        hook(nodes[i], instance, globals[i])
      else
        hook(nodes[i], dt)
      end
      if program.has_failed and instance.failures > 0 then
        dispatch.succeeded(instance, hook)
      end
    end
  end
end
