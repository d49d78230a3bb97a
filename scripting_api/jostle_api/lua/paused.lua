-- A paused game: the clock stands still, and only nodes whose `process` is "always" run.
--
-- Their timers and waits must go on all the same, so after each paused tick everything that they
-- have noted of the clock is moved one tick into the past.

local counters = require("behavior.counters")
local dispatch = require("dispatch")
local schedule = require("schedule")
local timers = require("timers")

local paused = {}

local function runs_now(instance)
  return instance.runs and instance.record.always
end

local function call_hook(instance, hook, dt)
  if runs_now(instance) and instance.plan then
    dispatch.hook(instance, hook, instance, instance.globals) -- as hook_loop.lua calls a behavior
  elseif runs_now(instance) then
    dispatch.hook(instance, hook, dt)
  end
end

--- Stands in for `schedule.run`.
function paused.run(hook, dt)
  schedule.each(hook, nil, call_hook, hook, dt)
end

local function fire_timers(instance)
  if instance.record.always and not instance.suspended then
    timers.fire_due_of(instance)
  end
end

function paused.fire_timers()
  schedule.each("any", nil, fire_timers)
end

local function age(instance)
  local machine = instance.machine
  if not instance.record.always then
    return
  end
  timers.bring_forward(instance)
  if machine then
    machine.entered, machine.changed_at = machine.entered - 1, nil
    for _, frame in ipairs(machine.waiting) do
      frame.due = frame.due - 1
    end
    counters.forget_tick(machine)
  end
end

function paused.end_tick()
  schedule.each("any", nil, age)
end

return paused
