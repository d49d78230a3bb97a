-- Spreads the garbage collector's work evenly over the ticks.
--
-- LuaJIT does a fixed amount of work for each kilobyte allocated, but undercounts the cost of
-- sweeping, so that a few ticks of each cycle take several times as long as the rest.

local memory = require("memory")
local platform = require("platform")

local MARKING, SWEEPING, HURRYING = 120, 40, 1000 -- values for "setstepmul"
local BYTES_TO_HURRY = 8 * 2 ^ 20 -- of growth in one tick

local collector = {}

if not platform.has_jit then
  function collector.pace() end
  function collector.keep_up() end
  function collector.hold() end
  function collector.release() end
  return collector
end

-- An object that nothing holds leaves this table when the sweep begins, and is finalized after it.
local watched = setmetatable({}, { __mode = "v" })
local is_cycle_over, marking, bytes_at_tick = true, MARKING, 0

local model = newproxy(true)
getmetatable(model).__gc = function()
  is_cycle_over = true
  collectgarbage("setstepmul", marking)
end

local is_held = false

function collector.release()
  if is_held then
    is_held = false
    collectgarbage("restart")
  end
end

--- Stops collecting, for as long as memory is plentiful: call it again and again. What is made
--- meanwhile lies together, where it would be strewn over the holes that garbage leaves.
function collector.hold()
  if memory.in_use() > memory.LIMIT / 4 then
    collector.release()
  elseif not is_held then
    is_held = true
    collectgarbage("stop")
  end
end

--- To be called once a tick.
function collector.pace()
  collector.release() -- Ctrl-C may have come in between
  if is_cycle_over then
    is_cycle_over, watched[1] = false, newproxy(model)
  end
  marking, bytes_at_tick = MARKING, memory.in_use()
  collectgarbage("setstepmul", watched[1] and MARKING or SWEEPING)
end

--- To be called during long calls. However large an allocation is, it earns the collector only one
--- step, so a loop that joins long strings would outrun it.
function collector.keep_up()
  if memory.in_use() > bytes_at_tick + BYTES_TO_HURRY then
    marking = HURRYING
    collectgarbage("setstepmul", HURRYING)
  end
end

return collector
