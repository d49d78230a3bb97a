-- The limits on one hook call. Scripts count their own steps down in `steps[0]`, a slice at a
-- time; between slices there is time to look at the total, at memory and at Ctrl-C.

local bridge = require("bridge")
local collector = require("collector")
local failures = require("failures")
local limits = require("settings").limits
local memory = require("memory")
local steps = require("meter").steps

local SLICE, LONGEST_SLICE = math.min(limits.steps, 1000), 20000
-- One step can copy the longest string, so slices are shorter when there may be long ones.
local BYTES_A_SLICE = 1e10
-- Above the limit itself, so that a slow leak is found between calls, where it harms nobody else.
local MEMORY_IN_A_CALL = limits.memory * 1.125
local SECONDS_BETWEEN_POLLS = 0.02
-- Joining and comparing strings cannot be counted. They show as steps that are far too slow.
local SECONDS_A_STEP, SPARE_SECONDS = 5e-6, 3
local RISK_BETWEEN_CHECKS = 5e7

local budget = {
  steps = steps,
  SLICE = SLICE,
  -- The limit that the running call has passed. Scripts cannot catch it.
  passed = nil,
  -- Frees memory that is not the running call's fault, and says if it did; set by hoarders.lua.
  relieve = nil,
}

local polled_at, risked = 0, 0
local python_seconds, used_at_poll, overtime -- of the running call, from its first poll

local function give_up(failure)
  budget.passed, steps[0] = failure, -1
  error(failure)
end

local function out_of_steps(advice)
  local message = "this call took more than the limit of %.0f steps (limits: steps); %s"
  give_up(failures.new("limit-steps", string.format(message, limits.steps, advice)))
end

--- The steps that the running call has taken.
function budget.used()
  return steps[1] + SLICE - steps[0]
end

local function poll(used)
  local now = os.clock()
  if now - polled_at < SECONDS_BETWEEN_POLLS then
    return
  end
  local in_python = bridge.poll()
  if overtime then
    local allowed = in_python - python_seconds
      + math.abs(used - used_at_poll) * SECONDS_A_STEP
    overtime = math.max(overtime + now - polled_at - allowed, 0)
  end
  polled_at, python_seconds, used_at_poll, overtime = now, in_python, used, overtime or 0
  if overtime > SPARE_SECONDS then
    out_of_steps("work on long strings counts as many")
  end
end

function budget.exceeded()
  if budget.passed then
    error(budget.passed)
  elseif steps[1] == 0 then
    overtime = nil
  end
  local used = budget.used()
  if used > limits.steps then
    out_of_steps("is a loop or a recursion endless?")
  elseif memory.is_over(MEMORY_IN_A_CALL) then
    if not budget.relieve() then
      give_up(memory.failure())
    end
    overtime = nil
  end
  collector.keep_up()
  poll(used)
  -- Slices lengthen by degrees, so that a call whose strings grow is noticed in time.
  local slice = math.floor(math.min(BYTES_A_SLICE / math.max(memory.in_use(), 1), used / 4))
  steps[0] = math.min(math.max(slice, SLICE), LONGEST_SLICE, limits.steps - used)
  steps[1] = used - (SLICE - steps[0])
end

function budget.charge(count)
  steps[0] = steps[0] - count
  if steps[0] < 0 then
    budget.exceeded()
  end
end

--- For work that might take this many machine operations, but mostly takes far fewer: it costs no
--- steps, and brings the next look at the time nearer.
function budget.risk(operations)
  risked = risked + operations
  if risked > RISK_BETWEEN_CHECKS and steps[0] >= 0 then
    overtime = steps[1] ~= 0 and overtime or nil
    risked, steps[0], steps[1] = 0, -1, steps[1] - steps[0] - 1
  end
end

--- Refuses one allocation that could never fit.
function budget.afford(bytes)
  if bytes > limits.memory then
    give_up(memory.failure())
  end
end

function budget.overflow()
  give_up(failures.stack_overflow())
end

--- Whether a script's pcall or coroutine may not keep this error.
function budget.is_fatal(value)
  return budget.passed or bridge.interrupted or type(value) == "userdata"
    or value == "not enough memory" or failures.means_overflow(value)
end

--- Raises again what a script's pcall or coroutine has caught but may not keep.
function budget.rethrow_if_fatal(value)
  if not budget.is_fatal(value) then
    return
  elseif bridge.interrupted or type(value) == "userdata" then
    bridge.interrupted = true
    error("interrupted", 0)
  elseif budget.passed then
    error(budget.passed)
  elseif value == "not enough memory" then
    collectgarbage()
    give_up(memory.failure())
  end
  budget.overflow()
end

return budget
