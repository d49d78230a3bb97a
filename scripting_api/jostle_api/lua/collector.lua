-- Spreads the garbage collector's work evenly over the ticks.
--
-- Left alone, LuaJIT rests for half of each cycle, and then sweeps at least four times as fast as a
-- script allocates, so that a few ticks take several times as long as the rest. Instead each tick
-- begins with a share of the time that the last cycle took, in proportion to what was allocated.

local memory = require("memory")
local platform = require("platform")

local USUAL, HURRYING, BY_HAND = 200, 1000, 1000 -- values for "setstepmul"
local USUAL_PAUSE = 200
-- Of growth in one tick, beyond which LuaJIT collects by itself.
local HEADROOM = math.min(8 * 2 ^ 20, memory.LIMIT / 16)
-- What may be allocated during a cycle, as a share of the heap before it. That outlives the cycle,
-- so the heap settles at 1 / (1 - GROWTH) times what is alive.
local GROWTH = 0.5
-- A small heap may grow by a greater share, up to so many bytes, for fewer cycles.
local SMALL_GROWTH, SPARE_BYTES = 0.8, math.min(32 * 2 ^ 20, memory.LIMIT / 8)
local SMOOTHING = 8 -- a burst of allocation is paid for over about this many ticks
local FIRST_SECONDS_A_BYTE = 1e-9 -- of the heap, until a cycle has been timed

local collector = {}

if not platform.has_jit then
  function collector.pace() end
  function collector.keep_up() end
  function collector.hold() end
  function collector.release() end
  return collector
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

local function heap()
  return collectgarbage("count") * 1024
end

local bytes_at_tick = nil
local unpaid_bytes, owed_seconds, seconds_a_byte = 0, 0, FIRST_SECONDS_A_BYTE / SMALL_GROWTH
local cycle_bytes, cycle_seconds, allowance = 0, 0, 0

local function next_allowance()
  return math.max(heap() * GROWTH, math.min(heap() * SMALL_GROWTH, SPARE_BYTES))
end

local function begin_cycle()
  cycle_bytes, cycle_seconds, allowance = 0, 0, next_allowance()
end

local function work()
  collectgarbage("setstepmul", BY_HAND)
  local before = os.clock()
  repeat
    local is_cycle_over = collectgarbage("step", 0)
    local now = os.clock()
    owed_seconds, cycle_seconds = owed_seconds - (now - before), cycle_seconds + (now - before)
    before = now
    if is_cycle_over then
      -- Never 0, even if the clock is too coarse to time a cycle.
      seconds_a_byte = math.max(cycle_seconds / next_allowance(), seconds_a_byte / 2)
      owed_seconds = 0
      begin_cycle()
    end
  until owed_seconds <= 0
end
platform.never_compile(work)

--- A restart with -1 waits until the heap has grown by the pause, a percentage.
local function leave_headroom()
  collectgarbage("setpause", 100 + math.ceil(100 * HEADROOM / bytes_at_tick))
  collectgarbage("restart", -1)
  collectgarbage("setpause", USUAL_PAUSE)
  collectgarbage("setstepmul", USUAL)
end

--- To be called once a tick.
function collector.pace()
  collector.release() -- Ctrl-C may have come in between
  if bytes_at_tick then
    local allocated = math.min(math.max(heap() - bytes_at_tick, 0), HEADROOM)
    local due = (unpaid_bytes + allocated) / SMOOTHING
    unpaid_bytes, cycle_bytes = unpaid_bytes + allocated - due, cycle_bytes + due
    -- A cycle that outlasts its allowance is hurried more and more.
    owed_seconds = owed_seconds + due * seconds_a_byte * math.max(1, cycle_bytes / allowance) ^ 2
  else
    begin_cycle()
  end
  if owed_seconds > 0 then
    work()
  end
  bytes_at_tick = heap()
  leave_headroom()
end
platform.never_compile(collector.pace)

--- To be called during long calls. However large an allocation is, it earns the collector only one
--- step, so a loop that joins long strings would outrun it.
function collector.keep_up()
  if heap() > (bytes_at_tick or 0) + HEADROOM then
    collectgarbage("setstepmul", HURRYING)
  end
end

return collector
