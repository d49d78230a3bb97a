-- Protected calls into scripts: a failure is reported, counted, and ends that call alone.

local bridge = require("bridge")
local budget = require("budget")
local clock = require("clock")
local failures = require("failures")
local memory = require("memory")
local settings = require("settings")

local steps, SLICE = budget.steps, budget.SLICE

local running = { instance = nil }
local dispatch = {
  running = running,
  -- Lets go of what an instance still holds after passing the limit; set by hoarders.lua.
  ran_out_of_memory = nil,
}

function dispatch.current()
  return running.instance
end

--- Brings `instance.runs` up to date, and with it what its group's loops read.
function dispatch.refresh(instance)
  local record = instance.record
  instance.runs = instance.started and record.active and not record.doomed
    and not instance.suspended and not instance.detached
  if instance.slot then
    local group, slot = instance.program.groups[instance.place], instance.slot
    group.hooks[slot] = instance.runs and instance.hooks or false
    group.globals[slot] = instance.globals
  end
end

--- What xpcall gave, as a failure. Running out of memory or stack can bypass the handler.
function dispatch.as_failure(caught, fn)
  local passed = budget.passed
  budget.passed = nil
  if caught == "not enough memory" then
    collectgarbage()
  end
  if bridge.interrupted then
    error("interrupted", 0)
  elseif passed then
    caught = passed
  elseif not failures.is(caught) then
    caught = failures.new("runtime", tostring(caught), {})
  end
  if #caught.frames == 0 then
    caught.frames = failures.frames_at(fn)
  end
  if caught.message == "not enough memory" then
    caught = memory.failure(caught.frames)
  elseif failures.means_overflow(caught.message) then
    caught = failures.stack_overflow(caught.frames)
  end
  return caught
end

--- Runs `fn` as `instance` with a budget of its own. Returns true and its result, or false and
--- a failure.
function dispatch.protect(instance, fn, a, b, c, d)
  local outer, left, before = running.instance, steps[0], steps[1]
  running.instance, steps[0], steps[1] = instance, SLICE, 0
  local ok, result
  -- A function such as `log` counts its arguments, nils included.
  if b ~= nil or c ~= nil or d ~= nil then
    ok, result = xpcall(fn, failures.handler, a, b, c, d)
  elseif a ~= nil then
    ok, result = xpcall(fn, failures.handler, a)
  else
    ok, result = xpcall(fn, failures.handler)
  end
  -- The outer call pays too, or nesting would multiply the limit.
  running.instance, steps[0], steps[1] = outer, left - budget.used(), before
  if ok then
    return true, result
  end
  return false, (dispatch.as_failure(result, fn))
end

function dispatch.report(instance, label, failure)
  local node = instance.record and instance.node
  bridge.ask("report", failure, instance.program.file, node, label)
end

function dispatch.failed(instance, label, fn, failure)
  instance.failures, instance.failed_in = instance.failures + 1, fn
  instance.failed_at, instance.program.has_failed = clock.tick, true
  if failure.code == "limit-memory" then
    dispatch.ran_out_of_memory(instance, failure)
  end
  if instance.failures >= settings.limits.failures then
    instance.suspended, failure.suspends = true, true
    dispatch.refresh(instance)
  end
  dispatch.report(instance, label, failure)
end

--- Ends a run of failures, unless this is only a healthy hook or handler beside one that fails
--- every tick.
function dispatch.succeeded(instance, fn)
  if fn == instance.failed_in or clock.tick > instance.failed_at + 1 then
    instance.failures, instance.failed_in = 0, nil
  end
end

function dispatch.call(instance, label, fn, a, b, c, d)
  if instance.suspended or instance.detached or instance.record.doomed and not instance.leaving then
    return false
  end
  local ok, failure = dispatch.protect(instance, fn, a, b, c, d)
  if not ok then
    dispatch.failed(instance, label, fn, failure)
  elseif instance.failures > 0 then
    dispatch.succeeded(instance, fn)
  end
  return ok
end

--- The function that `instance` has for a hook, if any.
function dispatch.find(instance, hook)
  local key = instance.program.hook_keys[hook]
  local fn = key and rawget(instance.hooks, key)
  return type(fn) == "function" and fn or nil
end

--- The name under which a failure of a hook is reported.
function dispatch.label(program, hook)
  return program.language == "behavior" and settings.trigger_words[hook] or hook
end

function dispatch.hook(instance, hook, a, b, c)
  local fn = dispatch.find(instance, hook)
  if fn then
    dispatch.call(instance, dispatch.label(instance.program, hook), fn, instance.node, a, b, c)
  end
end

return dispatch
