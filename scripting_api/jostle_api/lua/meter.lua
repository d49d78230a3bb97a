-- The step counter. [0] is what is left of the running call's slice, and [1] is such that
-- `budget.used` adds up; it is 0 only in a call's first slice.

local steps = require("platform").blank_doubles(2)

local meter = { steps = steps }

--- Counts work without raising: the script's next step does that. So it is safe outside a call.
function meter.spend(count)
  steps[0] = steps[0] - count
end

--- Calls `fn` for the runtime's own bookkeeping, and takes back what that spent.
function meter.free(fn, ...)
  local left = steps[0]
  local result = fn(...)
  steps[0] = left
  return result
end

return meter
