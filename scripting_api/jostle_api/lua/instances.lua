-- The life of an instance: attached, defined, prepared, started, and at last detached.

local clock = require("clock")
local collector = require("collector")
local definition = require("definition")
local dispatch = require("dispatch")
local handles = require("handles")
local new_table = require("platform").new_table
local programs = require("programs")
local random = require("random")
local schedule = require("schedule")
local timers = require("timers")

local instances = {
  by_id = {},
  preparing = 0, -- how many calls of `prepare` are under way
}

local FIELDS = 32 -- room for all that an instance comes to have, so that its table need not grow
local MANY = 500 -- instances made at once

local unstarted = {}

--- An instance that nothing knows of yet. `spec` is an `InstanceSpec` of runtime.py.
function instances.new(spec, program)
  local instance = new_table(0, FIELDS)
  instance.id, instance.node, instance.place = spec[1], spec[2], spec[4]
  instance.record, instance.program, instance.given = handles.record(spec[2]), program, spec[7]
  instance.seed_a, instance.seed_b = random.seeds_of(instance.record.id, spec[5], spec[6])
  instance.failures, instance.failed_at, instance.runs, instance.bound = 0, 0, false, false
  return instance
end

function instances.register(instance)
  local siblings = instance.record.instances
  instances.by_id[instance.id], siblings[#siblings + 1] = instance, instance
  schedule.add(instance)
end

--- Gives an instance its first scope.
function instances.bring_to_life(instance, scope)
  definition.accept(instance, scope)
  instance.suspended, unstarted[#unstarted + 1] = false, instance
end

local function leave_unloaded(instance)
  instance.globals, instance.locals, instance.params = {}, {}, {}
  instance.hooks, instance.declared, instance.suspended = {}, {}, true
  random.seed(instance, instance.seed_a, instance.seed_b)
end

local function attach(instance, globals, locals)
  local program, scope, failure = instance.program, nil, nil
  if program.factory then
    scope, failure = definition.run(instance, program, globals, locals)
  end
  if scope then
    instances.bring_to_life(instance, scope)
    definition.recycle(scope)
  else
    leave_unloaded(instance)
  end
  instances.register(instance)
  if failure then
    dispatch.report(instance, "load", failure)
  end
end

--- Sets the variables of a behavior that need the world, once its siblings exist.
function instances.prepare(instance)
  local prepare = dispatch.find(instance, "prepare")
  if not prepare then
    return
  end
  instances.preparing = instances.preparing + 1
  local ok = dispatch.call(instance, "load", prepare, instance.node)
  instances.preparing = instances.preparing - 1
  if not ok then
    -- Half its variables are missing, so it waits for a reload like one that never loaded.
    instance.suspended, instance.loaded = true, false
  end
end

local function sort(list, runs_before)
  for i = 2, #list do
    if runs_before(list[i], list[i - 1]) then
      table.sort(list, runs_before)
      return
    end
  end
end

--- `schedule.runs_before`, for the specs of instances.
local function will_run_before(a, b)
  if a[4] ~= b[4] then
    return a[4] < b[4]
  elseif a[3] ~= b[3] then
    return a[3] < b[3]
  end
  return handles.record(a[2]).id < handles.record(b[2]).id
end

--- Calls `act(i)` for each of many instances, with the collector held.
local function for_each(count, act)
  for i = 1, count do
    if count >= MANY then
      collector.hold()
    end
    act(i)
  end
end

local function attach_one(spec)
  local instance = instances.new(spec, programs.by_id[spec[3]])
  attach(instance)
  instances.prepare(instance)
end

--- Each kind of table is made for all of them in a row, in running order. A tick then sweeps
--- through memory at an even stride, which the processor can fetch ahead.
local function attach_many(specs)
  local count, in_order, made, globals, locals = specs.n, {}, {}, {}, {}
  for i = 1, count do
    in_order[i] = specs[i]
  end
  sort(in_order, will_run_before)
  for_each(count, function(i)
    made[in_order[i]] = instances.new(in_order[i], programs.by_id[in_order[i][3]])
  end)
  for_each(count, function(i)
    globals[i], locals[i] = definition.new_tables(made[in_order[i]].program)
  end)
  for_each(count, function(i)
    attach(made[in_order[i]], globals[i], locals[i])
  end)
  for_each(count, function(i)
    instances.prepare(made[specs[i]])
  end)
  collector.release()
end

function instances.attach(specs)
  if specs.n == 1 then
    attach_one(specs[1])
  else
    attach_many(specs)
  end
end

--- Runs `start` if it is still due. Returns whether the instance may now get other hooks.
function instances.start(instance)
  local record = instance.record
  if not instance.started and not instance.suspended and record.active and not record.doomed
    and (record.always or not clock.paused) then
    instance.started = true
    dispatch.refresh(instance)
    dispatch.hook(instance, "start")
  end
  return instance.runs
end

--- Starts the instances that are new. Those that they make in turn wait for the next tick.
function instances.start_new()
  if #unstarted == 0 then
    return
  end
  local due = unstarted
  unstarted = {}
  sort(due, schedule.runs_before)
  for i = 1, #due do
    instances.start(due[i])
    if clock.paused then
      instances.refresh(due[i])
    end
  end
end

--- To be called after a node's `active` or `doomed`, or an instance's `suspended`, has changed.
function instances.refresh(instance)
  dispatch.refresh(instance)
  local record = instance.record
  if not instance.started and not instance.detached and record.active and not record.doomed then
    unstarted[#unstarted + 1] = instance
  end
end

--- Sets `active`, `always` or `doomed` on a node's record.
function instances.mark(record, flag, value)
  record[flag] = value
  for i = 1, #record.instances do
    instances.refresh(record.instances[i])
  end
end

--- Each of `lists` has the ids of all of one node's instances, in their new order.
function instances.reorder(lists)
  local moves = {}
  for i = 1, lists.n do
    local siblings = {}
    for place = 1, lists[i].n do
      local instance = instances.by_id[lists[i][place]]
      siblings[place] = instance
      moves[#moves + 1] = instance.place ~= place and { instance, place } or nil
    end
    siblings[1].record.instances = siblings
  end
  schedule.move(moves)
end

local function stop(instance)
  instance.detached, instances.by_id[instance.id] = true, nil
  dispatch.refresh(instance)
  timers.cancel_all(instance)
  schedule.remove(instance)
end

function instances.detach_all(record)
  for i = 1, #record.instances do
    stop(record.instances[i])
  end
  record.instances = handles.NO_INSTANCES
end

function instances.detach(instance)
  stop(instance)
  -- A new list, because a loop may be running over the old one.
  local remaining = {}
  for _, sibling in ipairs(instance.record.instances) do
    remaining[#remaining + 1] = sibling ~= instance and sibling or nil
  end
  instance.record.instances = remaining
end

return instances
