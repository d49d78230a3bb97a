-- The limits on one hook call. Scripts count their own steps down in `steps[0]`, a slice at a
-- time; between slices there is time to look at the total, at memory and at Ctrl-C.

local bridge = require("bridge")
local failures = require("failures")
local limits = require("settings").limits

local SLICE = math.min(limits.steps, 20000)
local SLICES_BETWEEN_POLLS = 50

-- [0] is what is left of the slice, and [1] what the slices before it used.
local steps = require("platform").two_counters()

local budget = {
  steps = steps,
  SLICE = SLICE,
  -- The limit that the running call has passed. Scripts cannot catch it.
  passed = nil,
}

local slices = 0
local runtime_bytes = 0

local function bytes_in_use()
  return collectgarbage("count") * 1024 - runtime_bytes
end

--- Leaves what is allocated so far out of the scripts' account.
function budget.open_account()
  runtime_bytes = collectgarbage("count") * 1024
end

function budget.is_out_of_memory()
  if bytes_in_use() <= limits.memory then
    return false
  end
  collectgarbage()
  return bytes_in_use() > limits.memory
end

function budget.memory_failure(frames)
  local message = "scripts use more than the limit of %.4g MB of memory (limits: memory)"
  return failures.new("limit-memory", message:format(limits.memory / 2 ^ 20), frames)
end

local function give_up(failure)
  budget.passed, steps[0] = failure, -1
  error(failure)
end

function budget.exceeded()
  if budget.passed then
    error(budget.passed)
  end
  local used = steps[1] + SLICE - steps[0]
  if used > limits.steps then
    local message = "this call took more than the limit of %.0f steps (limits: steps); "
      .. "is a loop or a recursion endless?"
    give_up(failures.new("limit-steps", message:format(limits.steps)))
  elseif budget.is_out_of_memory() then
    give_up(budget.memory_failure())
  end
  steps[0] = math.min(SLICE, limits.steps - used)
  steps[1] = used - (SLICE - steps[0])
  slices = slices + 1
  if slices % SLICES_BETWEEN_POLLS == 0 then
    bridge.ask("poll")
  end
end

function budget.charge(count)
  steps[0] = steps[0] - count
  if steps[0] < 0 then
    budget.exceeded()
  end
end

--- The steps that the running call has taken.
function budget.used()
  return steps[1] + SLICE - steps[0]
end

--- Raises again what a script's pcall or coroutine has caught but may not keep.
function budget.rethrow_if_fatal(value)
  if value == "not enough memory" and not budget.passed then
    collectgarbage()
    give_up(budget.memory_failure())
  elseif budget.passed then
    error(budget.passed)
  elseif bridge.interrupted or type(value) == "userdata" then
    bridge.interrupted = true
    error("interrupted", 0)
  end
end

return budget
