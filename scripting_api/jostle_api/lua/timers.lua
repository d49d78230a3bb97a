-- `after`, `every`, `tween` and the wake-ups of waiting behaviors, filed by the tick they are due.

local clock = require("clock")
local dispatch = require("dispatch")
local kinds = require("kinds")
local limits = require("settings").limits
local spelling = require("spelling")
local top_level = require("top_level")

local timers = {}

local slots = {} -- tick → the timers due then, in the order in which they were filed
local fired_through = -1
local made = 0

local EASES = {
  linear = function(t)
    return t
  end,
  ease_in = function(t)
    return t * t
  end,
  ease_out = function(t)
    return t * (2 - t)
  end,
  ease_in_out = function(t)
    return t * t * (3 - 2 * t)
  end,
}
EASES["in"], EASES.out, EASES.in_out = EASES.ease_in, EASES.ease_out, EASES.ease_in_out
EASES.smooth = EASES.ease_in_out
local ease_name = spelling.matcher(EASES)

local function file(timer, tick)
  timer.due = math.max(tick, fired_through + 1)
  local slot = slots[timer.due] or { pending = 0 }
  slots[timer.due], slot[#slot + 1], slot.pending = slot, timer, slot.pending + 1
end

-- Its entry stays in the slot, and is passed over there.
local function unfile(timer)
  local slot = slots[timer.due]
  if slot and not timer.parked then
    slot.pending = slot.pending - 1
    slots[timer.due] = slot.pending > 0 and slot or nil
  end
end

local function finish(timer)
  local instance = timer.instance
  if not instance then
    return
  end
  unfile(timer)
  instance.timers[timer.key] = nil
  instance.timer_count = instance.timer_count - 1
  timer.instance = nil
  if timer.fn then -- even nil would add these fields to a wake-up
    timer.fn, timer.ease = nil, nil
  end
end

local function begin(instance, timer, tick)
  if not instance.timers then
    instance.timers, instance.timer_count = {}, 0
  end
  instance.timers[timer.key], timer.instance = timer, instance
  instance.timer_count = instance.timer_count + 1
  file(timer, tick)
end

-- The wake-up that is firing. A `wait until` asks for the next at once, and gets this one again.
local spare_wake = nil

function timers.wake(instance, tick)
  tick = math.max(tick, fired_through + 1)
  local key = -1 - tick -- apart from the keys of a script's own timers
  if not (instance.timers and instance.timers[key]) then
    local timer = spare_wake or { kind = "wake", key = key, instance = instance, due = tick }
    spare_wake, timer.key = nil, key
    begin(instance, timer, tick)
  end
end

-- The timers are weak too, because a timer's function often holds its handle.
local timer_of = setmetatable({}, { __mode = "kv" })
local Handle = kinds.define("timer", {})

function Handle.__index(handle, key)
  if key ~= "cancel" then
    spelling.no_such_field("a timer", key, { { cancel = true } })
  end
  -- Bound to its timer, so that it works with a dot and with a colon.
  return function()
    top_level.refuse("cancelling a timer")
    local timer = timer_of[handle]
    if timer then
      finish(timer)
    end
  end
end

local function start(kind, instance, seconds, fn)
  top_level.refuse(kind)
  if type(seconds) ~= "number" or not (seconds >= 0 and seconds < math.huge) then
    if type(seconds) == "number" and seconds < 0 then
      error(("%s: 'seconds' must be 0 or more, got %.14g"):format(kind, seconds), 0)
    end
    kinds.refuse(kind, "seconds", "a finite number", seconds)
  elseif type(fn) ~= "function" then
    kinds.refuse(kind, "fn", "a function", fn)
  elseif (instance.timer_count or 0) >= limits.events then
    local message = "%s: this script has more than %.0f timers pending (limits: events)"
    error(message:format(kind, limits.events), 0)
  end
  made = made + 1
  local timer = {
    kind = kind, key = made, fn = fn, seconds = seconds, began = clock.tick, runs = 0,
  }
  if not instance.detached then
    local delay = kind == "tween" and 1 or math.max(1, clock.ticks_for(seconds))
    begin(instance, timer, clock.tick + delay)
  end
  local handle = setmetatable({}, Handle)
  timer_of[handle] = timer
  return handle, timer
end

timers.builtins = {}

function timers.builtins.after(instance, seconds, fn)
  return (start("after", instance, seconds, fn))
end

function timers.builtins.every(instance, seconds, fn)
  return (start("every", instance, seconds, fn))
end

function timers.builtins.tween(instance, seconds, fn, ease)
  if type(ease) ~= "function" then
    ease = EASES[ease_name(ease or "linear")]
      or error("tween: 'ease' must be linear, ease_in, ease_out, ease_in_out or a function", 0)
  end
  local handle, timer = start("tween", instance, seconds, fn)
  timer.ease = ease
  return handle
end

local function run_tween(fn, ease, progress)
  fn(ease(progress))
end

-- The timer is filed again, or finished, before its function runs, which may then cancel it.
local function fire(timer)
  local instance, kind, fn, ease = timer.instance, timer.kind, timer.fn, timer.ease
  if kind == "wake" then
    finish(timer)
    -- It protects each handler that it resumes. A second protected call is too much for the JIT.
    local wake = dispatch.find(instance, "wake")
    if wake then
      wake(instance)
    end
  elseif kind == "after" then
    finish(timer)
    dispatch.call(instance, kind, fn)
  elseif kind == "every" then
    -- Counted from the beginning, so that rounding to ticks never adds up.
    timer.runs = timer.runs + 1
    unfile(timer)
    local due = timer.began + clock.ticks_for((timer.runs + 1) * timer.seconds)
    file(timer, math.max(due, clock.tick + 1))
    dispatch.call(instance, kind, fn)
  else
    local progress = (clock.tick - timer.began) / math.max(1, clock.ticks_for(timer.seconds))
    if progress < 1 then
      unfile(timer)
      file(timer, clock.tick + 1)
    else
      finish(timer)
    end
    dispatch.call(instance, kind, run_tween, fn, ease, progress)
  end
end

function timers.fire_due()
  local slot = slots[clock.tick]
  slots[clock.tick], fired_through = nil, clock.tick
  for i = 1, slot and #slot or 0 do
    local timer = slot[i]
    local is_due = timer.instance and timer.due == clock.tick
    if is_due and timer.instance.suspended then
      timer.parked = true
    elseif is_due then
      -- No other slot lists it, as one may after `fire_due_of`.
      spare_wake = timer.kind == "wake" and timer or nil
      fire(timer)
      spare_wake = nil
    end
  end
end

--- The pending timers of an instance, in a repeatable order.
function timers.of(instance)
  local pending = {}
  for _, timer in pairs(instance.timers or pending) do
    pending[#pending + 1] = timer
  end
  table.sort(pending, function(a, b)
    return a.key < b.key
  end)
  return pending
end

--- In a paused game, fires one instance's timers and leaves the rest of their slot.
function timers.fire_due_of(instance)
  for _, timer in ipairs(timers.of(instance)) do
    if timer.instance and timer.due <= clock.tick then
      fire(timer)
    end
  end
end

--- Makes an instance's timers one tick older.
function timers.bring_forward(instance)
  local wakes = {}
  for _, timer in ipairs(timers.of(instance)) do
    if timer.kind == "wake" and not timer.parked then
      wakes[#wakes + 1] = timer.due - 1
      finish(timer)
    elseif not timer.parked then
      unfile(timer)
      timer.began = timer.began - 1
      file(timer, timer.due - 1)
    end
  end
  for _, tick in ipairs(wakes) do
    timers.wake(instance, tick)
  end
end

--- Lets the timers that came due while `instance` was suspended go on from where they stopped.
function timers.resume(instance)
  for _, timer in ipairs(timers.of(instance)) do
    if timer.parked then
      timer.parked = nil
      timer.began = timer.began and timer.began + fired_through + 1 - timer.due
      file(timer, fired_through + 1)
    end
  end
end

function timers.cancel_all(instance)
  if instance.timers then
    for _, timer in pairs(instance.timers) do
      finish(timer)
    end
  end
end

return timers
