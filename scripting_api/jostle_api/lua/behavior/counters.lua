-- `after` and `every`, which count the ticks in which they are reached. `counts` is the
-- table of their counters, `machine.counters`.

local clock = require("clock")

local counters = {}

-- A counter is an array, because that takes one piece of memory where fields would take two.
local TICKS, COUNTED_AT, LATE = 1, 2, 3
local DONE = -1 -- in TICKS

--- The counter, or nil if this tick has been counted already.
local function count(counts, key)
  local counter = counts[key]
  if not counter then
    counter = { 0, -1, 0 }
    counts[key] = counter
  end
  if counter[TICKS] == DONE or counter[COUNTED_AT] == clock.tick then
    return nil
  end
  counter[TICKS], counter[COUNTED_AT] = counter[TICKS] + 1, clock.tick
  return counter
end

function counters.after(counts, key, seconds)
  local counter = count(counts, key)
  if counter and counter[TICKS] >= clock.ticks_for(seconds) then
    counter[TICKS] = DONE
    return true
  end
  return false
end

function counters.every(counts, key, seconds)
  local counter = count(counts, key)
  if not counter or counter[TICKS] < clock.ticks_for(seconds - counter[LATE]) then
    return false
  end
  -- The part of a tick by which this run is late comes off the next period, so nothing drifts.
  counter[LATE] = math.min(clock.dt, counter[LATE] + counter[TICKS] / clock.rate - seconds)
  counter[TICKS] = 0
  return true
end

--- Lets a machine's counters count again, although the clock stands still.
function counters.forget_tick(machine)
  for _, counter in pairs(machine.counters) do
    counter[COUNTED_AT] = -1
  end
end

return counters
