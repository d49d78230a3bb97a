-- `after` and `every`, which count the ticks in which they are reached.
--
-- A counter is three numbers of an array, `counts`, and is known by its number there, from 0. Those
-- of a behavior's handlers are the items of its machine, so that a tick touches little memory. A fn
-- may be a module's, which no plan knows of: its counters are in `machine.fn_counts`, by key.

local clock = require("clock")
local new_table = require("platform").new_table

local counters = {}

local TICKS, COUNTED_AT, LATE, WIDTH = 1, 2, 3, 3
local DONE = -1 -- in TICKS

function counters.reset(counts, number)
  local at = number * WIDTH
  counts[at + TICKS], counts[at + COUNTED_AT], counts[at + LATE] = 0, -1, 0
end

--- The table has room for so many `fields` too.
function counters.new(how_many, fields)
  local counts = new_table(how_many * WIDTH, fields or 0)
  for number = 0, how_many - 1 do
    counters.reset(counts, number)
  end
  return counts
end

--- A copy of a machine's counts alone.
function counters.counts_of(machine)
  local counts = {}
  for place = 1, #machine do
    counts[place] = machine[place]
  end
  return counts
end

--- Gives a machine the counters of a new plan. Those that the old one had too go on.
function counters.carry(machine, old_plan, plan)
  local old = counters.counts_of(machine)
  for place = #old, 1, -1 do
    machine[place] = nil
  end
  for number = 0, plan.counter_count - 1 do
    counters.reset(machine, number)
  end
  for key, number in pairs(plan.counter_numbers) do
    local old_number = old_plan.counter_numbers[key]
    for place = 1, old_number and WIDTH or 0 do
      machine[number * WIDTH + place] = old[old_number * WIDTH + place]
    end
  end
end

--- The array of one counter that is outside the handlers.
function counters.of_fn(machine, key)
  local by_key = machine.fn_counts or {}
  machine.fn_counts, by_key[key] = by_key, by_key[key] or counters.new(1)
  return by_key[key]
end

--- False if this tick has been counted already.
local function count(counts, at)
  if counts[at + TICKS] == DONE or counts[at + COUNTED_AT] == clock.tick then
    return false
  end
  counts[at + TICKS], counts[at + COUNTED_AT] = counts[at + TICKS] + 1, clock.tick
  return true
end

function counters.after(counts, number, seconds)
  local at = number * WIDTH
  if count(counts, at) and clock.covers(counts[at + TICKS], seconds) then
    counts[at + TICKS] = DONE
    return true
  end
  return false
end

function counters.every(counts, number, seconds)
  local at = number * WIDTH
  local late = counts[at + LATE]
  if not (count(counts, at) and clock.covers(counts[at + TICKS], seconds - late)) then
    return false
  end
  -- The part of a tick by which this run is late comes off the next period, so nothing drifts.
  counts[at + LATE] = math.min(clock.dt, late + counts[at + TICKS] / clock.rate - seconds)
  counts[at + TICKS] = 0
  return true
end

local function forget_tick(counts)
  for place = COUNTED_AT, #counts, WIDTH do
    counts[place] = -1
  end
end

local NONE = {}

--- Lets a machine's counters count again, although the clock stands still.
function counters.forget_tick(machine)
  forget_tick(machine)
  for _, counts in pairs(machine.fn_counts or NONE) do
    forget_tick(counts)
  end
end

return counters
