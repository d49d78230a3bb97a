-- Handlers that are suspended in a `wait`.
--
-- Each is a frame in `machine.waiting`: plain data that gives its handler's id, the number of the
-- wait, the tick when it is due and its locals.

local clock = require("clock")
local dispatch = require("dispatch")
local new_table = require("platform").new_table
local text = require("text")
local timers = require("timers")
local words = require("behavior.words")

local waits = { NONE = {} } -- the frames of every machine that has never waited

local MAX_WAITING = 64

--- A duration written in seconds, checked.
function waits.seconds(amount, name)
  if type(amount) ~= "number" or amount - amount ~= 0 then
    words.refuse("a duration", "a finite number", amount, name)
  elseif amount < 0 then
    words.fail("a duration must be 0 or more, got %s", text.show(amount))
  end
  return amount
end

--- A duration written in ticks, as seconds.
function waits.ticks(amount, name)
  return waits.seconds(amount, name) / clock.rate
end

-- The frame that is being resumed. A handler reads it only on entry, so its next wait may have it.
local spare = nil

--- Suspends a run for `seconds`, or until the next tick if that is later.
function waits.suspend(instance, id, wait, locals, seconds)
  local machine = instance.machine
  if machine.waiting == waits.NONE then
    machine.waiting = new_table(1, 0)
  end
  local waiting = machine.waiting
  if #waiting >= MAX_WAITING then
    words.fail("cannot wait: %d runs of this behavior's handlers are waiting already", MAX_WAITING)
  end
  local due = clock.tick + math.max(1, clock.ticks_for(seconds))
  local frame = spare or new_table(0, 4)
  frame.handler, frame.wait, frame.due, frame.locals = id, wait, due, locals
  waiting[#waiting + 1], spare = frame, nil
  timers.wake(instance, due)
end

--- Whether this is an `on tick` handler that is still waiting, and so does not start again.
function waits.holds_up(machine, handler)
  if handler.waits == 0 or handler.trigger ~= "tick" then
    return false
  end
  local waiting = machine.waiting
  if not waiting[2] then -- without a loop, for the JIT
    return waiting[1] ~= nil and waiting[1].handler == handler.id
  end
  for i = 1, #waiting do
    if waiting[i].handler == handler.id then
      return true
    end
  end
  return false
end

local function take_out(machine, place)
  local waiting = machine.waiting
  local frame = waiting[place]
  if waiting[place + 1] then
    table.remove(waiting, place)
  else
    waiting[place] = nil -- without a loop, for the JIT
  end
  return frame
end

--- Drops the frames for which `is_cancelled(frame)` holds.
function waits.cancel(machine, is_cancelled)
  local place = 1
  while machine.waiting[place] do
    if is_cancelled(machine.waiting[place]) then
      take_out(machine, place)
    else
      place = place + 1
    end
  end
end

function waits.cancel_state(instance, state)
  local machine, by_id = instance.machine, instance.plan.by_id
  for place = #machine.waiting, 1, -1 do
    if by_id[machine.waiting[place].handler].state == state then
      take_out(machine, place)
    end
  end
end

local function resume(instance, place)
  local frame = take_out(instance.machine, place)
  local handler = instance.plan.by_id[frame.handler]
  spare = frame
  dispatch.call(instance, handler.trigger, handler.run, instance.node, instance, instance.globals,
    frame)
  spare = nil
end

local function resume_each(instance, waiting)
  local place = 1
  while waiting[place] and not instance.suspended do
    if waiting[place].due > clock.tick then
      place = place + 1
    else
      resume(instance, place)
      place = 1 -- the run may have cancelled any of the others
    end
  end
end

--- Goes on with the frames that are due, in the order in which they began to wait.
function waits.resume_due(instance)
  local machine = instance.machine
  local waiting = machine.waiting
  -- A lone frame needs no loop, which the JIT could not compile as a part of its caller's.
  if waiting[2] then
    resume_each(instance, waiting)
  elseif waiting[1] and waiting[1].due <= clock.tick then
    resume(instance, 1)
  end
  if instance.suspended and machine.waiting[1] then
    timers.wake(instance, clock.tick + 1)
  end
end

return waits
