-- Every way in which Python enters the runtime; runtime.py is the other side.

local bridge = require("bridge")
local budget = require("budget")
local clock = require("clock")
local collections = require("collections")
local collector = require("collector")
local contacts = require("contacts")
local deliveries = require("deliveries")
local dispatch = require("dispatch")
local failures = require("failures")
local handles = require("handles")
local hoarders = require("hoarders")
local instances = require("instances")
local memory = require("memory")
local ordered = require("ordered")
local paused = require("paused")
local platform = require("platform")
local programs = require("programs")
local reload = require("reload")
local schedule = require("schedule")
local shared = require("sandbox").shared
local spawning = require("spawning")
local timers = require("timers")
local top_level = require("top_level")
local wire = require("wire")

local STRIDE = require("state").columns.STRIDE

local entries = setmetatable({}, { __index = require("inspection") })

function ordered.on_unordered_keys()
  local instance = dispatch.current()
  if instance and not instance.warned_of_order then
    instance.warned_of_order = true
    local warning = failures.new("unordered-keys", "tables and functions as keys have no fixed "
      .. "order, so this loop may run differently next time; use a list, or names as keys")
    warning.is_warning = true
    dispatch.report(instance, nil, warning)
  end
end

local time_offset = 0 -- from earlier scenes with other tick rates

function entries.set_clock(tick)
  clock.tick, clock.time = tick, time_offset + tick / clock.rate
  shared.tick, shared.time = clock.tick, clock.time
  clock.frame_dt = false -- Ctrl-C may have cut a frame short
end

function entries.resume_clock(tick, offset)
  time_offset = offset
  entries.set_clock(tick)
end

local test = nil -- the module behavior.testing, in a world that runs a test

function entries.begin_test(id, number)
  test = require("behavior.testing")
  test.begin(instances.by_id[id], number)
end

function entries.test_progress()
  return (test.progress())
end

local function runner()
  return clock.paused and paused or schedule
end

local ticks_begun = 0

function entries.begin_tick(events, keys, actions)
  ticks_begun = ticks_begun + 1
  if ticks_begun == 2 then
    -- In the first tick every cache is empty, so its traces take filling one for the usual case.
    platform.forget_compiled_code()
  end
  memory.forget_queue()
  collector.pace()
  instances.start_new()
  if events then
    deliveries.events(events)
    deliveries.presses("on_key", keys)
    deliveries.presses("on_action", actions)
  end
  if clock.paused then
    paused.fire_timers()
  else
    timers.fire_due()
  end
  if test then
    test.tick()
  end
  runner().run("fixed_update", clock.dt)
  hoarders.audit()
  if clock.paused then
    paused.end_tick()
  end
end

function entries.set_paused(is_paused)
  clock.paused = is_paused
end

entries.meet, entries.contacts = contacts.meet, contacts.tell
entries.destruction = deliveries.destruction

function entries.frame(tick, dt)
  entries.set_clock(tick)
  clock.frame_dt = dt
  runner().run("update", dt)
  runner().run("late_update", dt)
  clock.frame_dt = false
  hoarders.audit()
end

--- Returns a failure if Lua refuses the chunk; its programs then exist without code.
function entries.load_file(file)
  local ok, loaded = dispatch.protect(nil, programs.load, collections.to_lua(file))
  local failure = not ok and loaded or nil
  if failure then
    collections.remove(file, "lua")
    loaded = programs.load(collections.to_lua(file))
  end
  for _, code in ipairs(loaded.programs) do
    programs.install(code)
  end
  return failure
end

--- `numbers` has eight for each instance: an `InstanceSpec` whose node is an id and a row, and
--- whose params are a place in `params`. `data` holds two values for each node: it and its data.
--- All but `numbers` are left out if they are empty.
function entries.attach(numbers, params, data, disabled, always)
  local specs, blanks = { n = numbers.n / 8 }, {}
  for i = 1, specs.n do
    blanks[i] = handles.blank()
  end
  for i = 1, specs.n do
    local at = 8 * (i - 1)
    local node = handles.node(numbers[at + 2], numbers[at + 3] * STRIDE, blanks[i])
    specs[i] = {
      numbers[at + 1], node, numbers[at + 4], numbers[at + 5], numbers[at + 6], numbers[at + 7],
      params and params[numbers[at + 8]],
    }
  end
  if params then
    entries.mark(always, "always", true)
    for i = 1, data.n, 2 do
      handles.record(data[i]).data = collections.to_lua(data[i + 1])
    end
    entries.mark(disabled, "active", false)
  end
  instances.attach(specs)
end

function entries.detach(id)
  instances.detach(instances.by_id[id])
end

--- Sets `active`, `always` or `doomed` on nodes.
function entries.mark(nodes, flag, value)
  for i = 1, nodes.n do
    instances.mark(handles.record(nodes[i]), flag, value)
  end
end

entries.learn_recipe, entries.forget_recipes = spawning.learn_recipe, spawning.forget_recipes

function entries.forget_identity(node)
  local record = handles.record(node)
  record.name, record.tag_set = nil, nil
end

--- `departures` holds two numbers for each node: its id, and which of `identities` has its name
--- and tags.
function entries.depart(departures, identities)
  for i = 1, identities.n do
    identities[i][2] = collections.to_lua(identities[i][2])
  end
  for i = 1, departures.n, 2 do
    local id, identity = departures[i], identities[departures[i + 1]]
    instances.detach_all(handles.by_id(id))
    handles.departed(id, identity[1], identity[2])
  end
end

function entries.try_reload(files, stale, ...)
  return reload.try(collections.to_lua(files), collections.to_lua(stale), ...)
end

entries.commit_reload = reload.commit
entries.resume_reload = reload.resume

function entries.recover_from_interrupt()
  bridge.interrupted, budget.passed, dispatch.running.instance = false, nil, nil
  instances.preparing = 0
  top_level.enter(nil)
end

memory.open_account()

--- With `strings`, the arguments are in the wire's buffer as one list. The result goes there too.
return function(name, strings, ...)
  local result
  if strings then
    local arguments = wire.read(strings, true)
    result = entries[name](platform.unpack(arguments, 1, arguments.n))
  else
    result = entries[name](...)
  end
  if result ~= nil then
    return (wire.write(result))
  end
end
