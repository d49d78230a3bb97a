-- `after` and `every`, which count the ticks in which they are reached.

local clock = require("clock")

local counters = {}

--- The counter, or nil if this tick has been counted already.
local function count(instance, key)
  local counter = instance.machine.counters[key]
  if not counter then
    counter = { ticks = 0, counted_at = -1, late = 0, done = false }
    instance.machine.counters[key] = counter
  end
  if counter.done or counter.counted_at == clock.tick then
    return nil
  end
  counter.ticks, counter.counted_at = counter.ticks + 1, clock.tick
  return counter
end

function counters.after(instance, key, seconds)
  local counter = count(instance, key)
  if counter and counter.ticks >= clock.ticks_for(seconds) then
    counter.done = true
    return true
  end
  return false
end

function counters.every(instance, key, seconds)
  local counter = count(instance, key)
  if not counter or counter.ticks < clock.ticks_for(seconds - counter.late) then
    return false
  end
  -- The part of a tick by which this run is late comes off the next period, so nothing drifts.
  counter.late = math.min(clock.dt, counter.late + counter.ticks / clock.rate - seconds)
  counter.ticks = 0
  return true
end

return counters
