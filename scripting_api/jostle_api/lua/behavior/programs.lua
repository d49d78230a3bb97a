-- Joins a compiled behavior to the runtime: indexes its plan, and makes an instance's hooks.
--
-- `instance.behavior` holds the plan and the instance's functions, and is replaced by a reload.
-- `instance.machine` holds what the game has done, as plain data, and stays.

local adopt = require("behavior.adopt")
local clock = require("clock")
local dispatch = require("dispatch")
local states = require("behavior.states")
local variables = require("behavior.variables")
local waits = require("behavior.waits")

local programs = {}

local fire = states.fire

local function append(lists, key, item)
  lists[key] = lists[key] or {}
  table.insert(lists[key], item)
end

--- Adds to a plan the indexes that running it needs.
function programs.plan(plan)
  plan.by_id, plan.by_trigger, plan.is_counter, plan.is_late = {}, {}, {}, {}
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
      plan.is_counter[key] = true
      if handler.state then
        append(plan.counters_of, handler.state, key)
      end
    end
  end
  for _, initialiser in ipairs(plan.initialisers) do
    plan.is_late[initialiser.name] = true
  end
  return plan
end

local function new_machine()
  return { waiting = {}, busy = {}, counters = {}, entries = 0, entered = clock.tick }
end

-- The length of the frame whose handlers are running, if any are.
local frame_dt = nil

function programs.dt()
  return frame_dt or clock.dt
end

-- Each takes an instance and its new code, and makes the hook of its name.
local makers = {}

function makers.prepare(instance, behavior)
  return function()
    instance.behavior, instance.machine = behavior, new_machine()
    states.aim_tick(instance)
    variables.prepare(instance)
  end
end

function makers.adopt(instance, behavior)
  return function()
    local old = instance.behavior
    if not old then
      makers.prepare(instance, behavior)()
      return {}
    end
    instance.behavior = behavior
    return (adopt(instance, old))
  end
end

function makers.start(instance, behavior)
  return function()
    fire(instance, "start")
    local first = behavior.plan.states[1]
    if first and not instance.machine.state then
      states.enter(instance, first)
    end
  end
end

function makers.wake(instance)
  return function()
    waits.resume_due(instance)
  end
end

--- `states.aim_tick` replaces this hook wherever something simpler will do.
function makers.fixed_update(instance, behavior)
  function behavior.any_tick(node)
    local live = states.live(instance, "tick")
    if live[2] then
      fire(instance, "tick")
    elseif not instance.machine.busy[live[1].id] then
      -- The caller's protection is enough for one handler.
      behavior.handlers[live[1].index](node)
    end
  end
  return behavior.any_tick
end

function makers.update(instance)
  return function(_, dt)
    frame_dt = dt
    fire(instance, "frame")
    frame_dt = nil
  end
end

local EVENT_TRIGGERS = { pause = true, resume = true, click = true }

function makers.on_event(instance)
  return function(_, name, data, sender)
    local entries = instance.machine.entries
    if EVENT_TRIGGERS[name] then
      fire(instance, name)
    end
    -- One event is never heard by two states.
    if instance.machine.entries == entries then
      fire(instance, "event", name, sender, data)
    end
  end
end

for hook, trigger in pairs({
  on_key = "key", on_action = "action", on_destroy = "destroy", on_reload = "reload",
  on_collision_enter = "collide", on_collision_stay = "collide_stay",
  on_collision_exit = "collide_exit", on_trigger_enter = "trigger_enter",
  on_trigger_stay = "trigger_stay", on_trigger_exit = "trigger_exit",
}) do
  makers[hook] = function(instance, behavior)
    local handlers = behavior.plan.by_trigger[trigger]
    return not handlers[1].state and states.lone(behavior, handlers) or function(_, subject, hit)
      fire(instance, trigger, subject, subject, hit)
    end
  end
end

--- `globals` is the table that the factory has just filled with initial values.
function programs.hooks(instance, plan, handlers, initialisers, globals)
  local hooks = {}
  local behavior = {
    plan = plan, handlers = handlers, initialisers = initialisers, hooks = hooks,
    first_globals = globals, origins = {},
  }
  for _, name in ipairs(plan.hooks) do
    hooks[name] = makers[name](instance, behavior)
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
