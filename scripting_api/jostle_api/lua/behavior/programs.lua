-- Joins a compiled behavior to the runtime: indexes its plan, and makes an instance's hooks.
--
-- `instance.behavior` holds the plan and the instance's functions, and is replaced by a reload.
-- `instance.machine` holds what the game has done, as plain data, and stays.

local adopt = require("behavior.adopt")
local clock = require("clock")
local dispatch = require("dispatch")
local new_table = require("platform").new_table
local states = require("behavior.states")
local variables = require("behavior.variables")
local waits = require("behavior.waits")

local programs = {}

local fire, running = states.fire, dispatch.running

local function append(lists, key, item)
  lists[key] = lists[key] or {}
  table.insert(lists[key], item)
end

--- Adds to a plan the indexes that running it needs.
function programs.plan(plan)
  plan.by_id, plan.by_trigger, plan.counter_numbers, plan.is_late = {}, {}, {}, {}
  local counter_count = 0
  plan.live, plan.counters_of = { [states.NONE] = {} }, {}
  for _, state in ipairs(plan.states) do
    plan.live[state], plan.counters_of[state] = {}, {}
  end
  for index, handler in ipairs(plan.handlers) do
    handler.index, plan.by_id[handler.id] = index, handler
    append(plan.by_trigger, handler.trigger, handler)
    for _, live in pairs(handler.state and { plan.live[handler.state] } or plan.live) do
      append(live, handler.trigger, handler)
    end
    for _, key in ipairs(handler.counters or {}) do
      plan.counter_numbers[key] = counter_count
      if handler.state then
        append(plan.counters_of, handler.state, counter_count)
      end
      counter_count = counter_count + 1
    end
  end
  for _, initialiser in ipairs(plan.initialisers) do
    plan.is_late[initialiser.name] = true
  end
  return plan
end

local function new_machine(counts)
  return { waiting = {}, busy = {}, counts = counts, entries = 0, entered = clock.tick }
end

-- The length of the frame whose handlers are running, if any are.
local frame_dt = nil

function programs.dt()
  return frame_dt or clock.dt
end

-- The hooks that all instances share. Each acts for the one that is running.
local common = {}

function common.prepare()
  local instance = running.instance
  instance.behavior = instance.hooks.behavior
  instance.machine = new_machine(instance.behavior.counts)
  states.aim_tick(instance)
  variables.prepare(instance)
end

function common.adopt()
  local instance = running.instance
  local old = instance.behavior
  if not old then
    common.prepare()
    return {}
  end
  instance.behavior = instance.hooks.behavior
  return (adopt(instance, old))
end

function common.start()
  local instance = running.instance
  fire(instance, "start")
  local first = instance.behavior.plan.states[1]
  if first and not instance.machine.state then
    states.enter(instance, first)
  end
end

common.wake = waits.resume_due -- is given its instance

-- `states.aim_tick` replaces this hook wherever something simpler will do.
common.fixed_update = states.any_tick

function common.update(_, dt)
  frame_dt = dt
  fire(running.instance, "frame")
  frame_dt = nil
end

local EVENT_TRIGGERS = { pause = true, resume = true, click = true }

function common.on_event(_, name, data, sender)
  local instance = running.instance
  local entries = instance.machine.entries
  if EVENT_TRIGGERS[name] then
    fire(instance, name)
  end
  -- One event is never heard by two states.
  if instance.machine.entries == entries then
    fire(instance, "event", name, sender, data)
  end
end

local TRIGGER_OF = {
  on_key = "key", on_action = "action", on_destroy = "destroy", on_reload = "reload",
  on_collision_enter = "collide", on_collision_stay = "collide_stay",
  on_collision_exit = "collide_exit", on_trigger_enter = "trigger_enter",
  on_trigger_stay = "trigger_stay", on_trigger_exit = "trigger_exit",
}

for hook, trigger in pairs(TRIGGER_OF) do
  common[hook] = function(_, subject, hit)
    fire(running.instance, trigger, subject, subject, hit)
  end
end

--- `globals` is the table that the factory has just filled with initial values, and `counts` the
--- handlers' counters, if they have any.
function programs.hooks(plan, handlers, initialisers, globals, counts)
  local hooks = new_table(0, #plan.hooks + 2)
  hooks.behavior = {
    plan = plan, handlers = handlers, initialisers = initialisers, first_globals = globals,
    origins = {}, counts = counts,
  }
  for i = 1, #plan.hooks do
    local name = plan.hooks[i]
    local listening = plan.by_trigger[TRIGGER_OF[name]]
    hooks[name] = listening and not listening[1].state and states.lone(hooks.behavior, listening)
      or common[name]
  end
  return hooks
end

--- Lets other scripts call the fns that stand beside a behavior. Its own replace them.
function programs.offer(beside, globals)
  for name, value in pairs(beside) do
    if type(value) == "function" then
      globals[name] = value
    end
  end
  return beside
end

local machine_of_lua_callers = new_machine()

--- The instance of a module, which belongs to none: it stands for whichever is running.
programs.caller = setmetatable({}, {
  __index = function(_, key)
    return dispatch.current()[key] or key == "machine" and machine_of_lua_callers or nil
  end,
})

--- The real instance behind `instance`.
function programs.acting(instance)
  return instance == programs.caller and dispatch.current() or instance
end

--- What `use` offers of a file of bare members: its consts, and the fns called `names`.
function programs.export(factory, names)
  local globals, offered = {}, {}
  factory(programs.caller, globals, offered, {})
  for _, name in ipairs(names) do
    offered[name] = globals[name]
  end
  return offered
end

--- Runs a function that was too long for Lua, from `label`. A piece returns the label to go on
--- at if it does not hold it, and else the function's result.
function programs.run_pieces(label, pieces)
  local at, result = 0, nil
  while label do
    at = at % #pieces + 1
    result, label = pieces[at](label)
  end
  return result
end

return programs
