-- Joins a compiled behavior to the runtime: indexes its plan, and makes its hooks.
--
-- `instance.plan` is the code, which all instances share and a reload replaces. `instance.machine`
-- holds what the game has done, as plain data, and stays.

local adopt = require("behavior.adopt")
local clock = require("clock")
local counters = require("behavior.counters")
local dispatch = require("dispatch")
local states = require("behavior.states")
local variables = require("behavior.variables")
local waits = require("behavior.waits")

local programs = {}

local fire, running = states.fire, dispatch.running

-- Room for all the fields that a machine comes to have, so that its table need not grow.
local MACHINE_FIELDS, STATEFUL_FIELDS = 4, 8

local function new_machine(counter_count, has_states)
  local machine = counters.new(counter_count, has_states and STATEFUL_FIELDS or MACHINE_FIELDS)
  machine.waiting, machine.entries, machine.entered = waits.NONE, 0, clock.tick
  return machine
end

--- Gives a new instance what its handlers need. Made now, that lies beside its variables.
function programs.begin(instance, plan)
  instance.plan, instance.machine = plan, new_machine(plan.counter_count, plan.states[1])
  variables.begin(instance)
end

function programs.dt()
  return clock.frame_dt or clock.dt
end

-- The hooks that all behaviors share. Each acts for the one that is running.
local common = {}

function common.prepare()
  variables.prepare(running.instance)
end

function common.adopt()
  local instance = running.instance
  local old = instance.plan
  instance.plan = instance.program.plan
  return (adopt(instance, old))
end

function common.start()
  local instance = running.instance
  fire(instance, "start")
  local first = instance.plan.states[1]
  if first and not instance.machine.state then
    states.enter(instance, first)
  end
end

common.wake = waits.resume_due -- is given its instance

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

--- The handler itself, if it is the only one in `handlers` and always runs to its end.
local function lone(handlers)
  local only = not handlers[2] and handlers[1]
  return only and not only.argument and only.waits == 0 and only.run
end

--- The hook for the handlers of a tick or a frame. It does only what they need, which is often to
--- be the only one. False keeps the key, so that the JIT sees one layout of hooks in every state.
local function each_turn(handlers)
  if not handlers then
    return false
  elseif handlers[2] then
    return function(_, instance, globals)
      states.start_each(instance, handlers, nil, instance, globals)
    end
  end
  local only = handlers[1]
  return lone(handlers) or function(node, instance, globals)
    if not waits.holds_up(instance.machine, only) then
      only.run(node, instance, globals) -- the caller's protection is enough for one handler
    end
  end
end

local function hooks_for(plan, live)
  local hooks = {}
  for _, name in ipairs(plan.hooks) do
    local listening = plan.by_trigger[TRIGGER_OF[name]]
    hooks[name] = listening and not listening[1].state and lone(listening) or common[name]
  end
  hooks.fixed_update, hooks.update = each_turn(live.tick), each_turn(live.frame)
  return hooks
end

local function append(lists, key, item)
  lists[key] = lists[key] or {}
  table.insert(lists[key], item)
end

local function add_handler(plan, handler)
  plan.by_id[handler.id] = handler
  append(plan.by_trigger, handler.trigger, handler)
  for _, live in pairs(handler.state and { plan.live[handler.state] } or plan.live) do
    append(live, handler.trigger, handler)
  end
  for _, key in ipairs(handler.counters or {}) do
    plan.counter_numbers[key] = plan.counter_count
    if handler.state then
      append(plan.counters_of, handler.state, plan.counter_count)
    end
    plan.counter_count = plan.counter_count + 1
  end
end

--- Adds to a plan its functions, and the indexes that running it needs.
function programs.plan(plan, handlers, initialisers)
  plan.by_id, plan.by_trigger, plan.counter_numbers, plan.counter_count = {}, {}, {}, 0
  plan.live, plan.counters_of, plan.hooks_in, plan.late = { [states.NONE] = {} }, {}, {}, {}
  for _, state in ipairs(plan.states) do
    plan.live[state], plan.counters_of[state] = {}, {}
  end
  for index, handler in ipairs(plan.handlers) do
    handler.run = handlers[index]
    add_handler(plan, handler)
  end
  for state, live in pairs(plan.live) do
    plan.hooks_in[state] = hooks_for(plan, live)
  end
  plan.first_hooks = plan.hooks_in[states.NONE]
  for index, initialiser in ipairs(plan.initialisers) do
    initialiser.run, plan.late[initialiser.name] = initialisers[index], index
  end
  return plan
end

--- Lets other scripts call the fns that stand beside a behavior. Its own replace them.
function programs.offer(beside, globals)
  for name, value in pairs(beside) do
    if type(value) == "function" then
      globals[name] = value
    end
  end
end

local machine_of_lua_callers = new_machine(0)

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

local PARAMS = true -- where a module has them among its globals

--- What `use` offers of a file of bare members: its consts, and the fns called `names`. Then what
--- points the fns at other tables.
function programs.export(plan, names, globals)
  local offered = {}
  globals[PARAMS] = {}
  local rebind = plan.factory(programs.caller, globals, offered, globals[PARAMS])
  for _, name in ipairs(names) do
    offered[name] = globals[name]
  end
  return offered, rebind and function(live_offered, live_globals)
    rebind(live_globals, live_offered, live_globals[PARAMS])
  end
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
