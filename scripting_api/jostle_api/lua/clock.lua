-- Game time, counted in whole ticks.

local rate = require("settings").tick_rate

local clock = {
  tick = 0, time = 0, rate = rate, dt = 1 / rate, paused = false,
  frame_dt = false, -- the length of the frame whose hooks are running, if any are
}

-- 0.1 × 60 is a hair over 6, and must not round up to 7.
local TOLERANCE = 1e-6

--- The ticks in a duration, rounded up, so that nothing comes early.
function clock.ticks_for(seconds)
  return (math.max(0, math.ceil(seconds * rate - TOLERANCE)))
end

--- Whether a whole number of ticks is at least `ticks_for(seconds)`.
function clock.covers(ticks, seconds)
  return ticks >= seconds * rate - TOLERANCE
end

return clock
