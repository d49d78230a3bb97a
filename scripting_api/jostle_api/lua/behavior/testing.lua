-- Runs one `test` block, and judges its `expect`s. A world runs at most one test.
--
-- The test's frame is kept here, not in its instance's machine, so that it outlasts changes of
-- state and the node itself.

local bridge = require("bridge")
local clock = require("clock")
local collections = require("collections")
local deliveries = require("deliveries")
local dispatch = require("dispatch")
local failures = require("failures")
local kinds = require("kinds")
local values = require("behavior.values")
local vec3 = require("vec3")
local words = require("behavior.words")

local testing = {}

-- A centimetre: what `near` allows without `within`.
testing.TOLERANCE = 0.01
-- So that 1.1 is within 0.1 of 1, whatever the rounding.
local ROUNDING = 1e-9

local instance, body
local frame = nil -- where the test goes on, until it is over
local expects, sides = 0, {}
local taps, keys_changed = {}, false

function testing.begin(subject, number)
  instance, body, frame = subject, subject.plan.tests()[number], { due = clock.tick }
end

function testing.suspend(wait, locals, seconds)
  local due = clock.tick + math.max(1, clock.ticks_for(seconds))
  frame = { wait = wait, locals = locals, due = due, place = failures.frames() }
end

local function set_key(word, key, is_down)
  if type(key) ~= "string" then
    words.refuse("the key of `" .. word .. "`", "text", key)
  end
  key = bridge.ask("set_key", key, is_down)
  taps[key], keys_changed = word == "press" or nil, true
end

function testing.hold(key)
  set_key("hold", key, true)
end

function testing.release(key)
  set_key("release", key, false)
end

--- The key is down for one tick.
function testing.press(key)
  set_key("press", key, true)
end

--- Goes on with the test if it is due. Its keys count in this same tick, before `on tick`.
function testing.tick()
  for key in pairs(taps) do
    testing.release(key)
  end
  if frame and frame.due <= clock.tick then
    local resumed = frame.wait and frame
    frame = nil
    local ok, failure = dispatch.protect(instance, body, instance.node, resumed)
    if not ok then
      dispatch.report(instance, "test", failure)
    end
  end
  if frame and clock.paused then
    frame.due = frame.due - 1 -- a test goes on in a paused game, whose clock does not
  end
  if keys_changed then
    keys_changed = false
    local presses = collections.from_lua(bridge.ask("take_presses"))
    deliveries.presses("on_key", presses[1])
    deliveries.presses("on_action", presses[2])
  end
end

function testing.progress()
  return { waits_at = frame and frame.place, is_over = not frame, expects = expects, sides = sides }
end

function testing.count()
  expects = expects + 1
end

local function show(value)
  return type(value) == "string" and '"' .. value .. '"' or values.show(value)
end

local function note(role, name, shown)
  sides[#sides + 1] = { role = role, name = name, value = shown }
end

function testing.note_value(value, name)
  note("value", name, show(value))
end

function testing.note_sides(left, right, left_name, right_name)
  local shown_left, shown_right = show(left), show(right)
  if shown_left == shown_right and type(left) == "number" and left ~= right and left == left then
    -- They differ only in digits that are usually left out.
    shown_left, shown_right = ("%.17g"):format(left), ("%.17g"):format(right)
  end
  note("left", left_name, shown_left)
  note("right", right_name, shown_right)
end

local function distance(a, b)
  if type(a) == "number" and type(b) == "number" then
    return a == b and 0 or math.abs(a - b)
  elseif kinds.of(a) == "vec" and kinds.of(b) == "vec" then
    return (vec3.methods.distance(a, b))
  end
  words.fail("`near` compares two numbers or two vectors, not %s and %s",
    words.describe(a), words.describe(b))
end

function testing.is_near(a, b, tolerance)
  if type(tolerance) ~= "number" then
    words.refuse("what follows `within`", "a number", tolerance)
  elseif tolerance < 0 then
    words.fail("what follows `within` must be 0 or more, got %s", show(tolerance))
  end
  return distance(a, b) <= tolerance * (1 + ROUNDING)
end

function testing.note_distance(a, b, tolerance)
  note("apart", nil, ("%s, more than %s"):format(show(distance(a, b)), show(tolerance)))
end

function testing.fail(why)
  error(failures.new("expect", why or "this `expect` does not hold"))
end

return testing
