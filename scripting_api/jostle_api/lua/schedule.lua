-- The order in which instances run: by place in their node's list, then by file in order of first
-- use, then by node id. A group is the instances of one program at one place.
--
-- A group has four arrays, in which an instance's index is its `slot`: `instances`, `nodes`, and
-- `hooks` and `globals`, which `dispatch.refresh` keeps up to date. One that has left is false in
-- all of them.

local dispatch = require("dispatch")
local failures = require("failures")
local platform = require("platform")

local schedule = {}

local LOOP_SOURCE = require("python_side").source_of("hook_loop")

-- A trace from a helper's branch follows the calls back into a loop that is not compiled yet, and
-- unrolls it to its end, which can stall a tick for 100 ms. So a loop's first turns come in short
-- runs.
local NEW_FOR, SHORT_RUN = 1000, 7

local groups = {}
local groups_by_hook = {} -- forgotten whenever a group or a program changes

--- Compares two instances, or two groups.
local function runs_before(a, b)
  if a.place ~= b.place then
    return a.place < b.place
  elseif a.program.id ~= b.program.id then
    return a.program.id < b.program.id
  end
  return a ~= b and a.record.id < b.record.id
end
schedule.runs_before = runs_before

function schedule.add(instance)
  local program, place = instance.program, instance.place
  local group = program.groups[place]
  if not group then
    group = {
      program = program, place = place, instances = {}, nodes = {}, hooks = {}, globals = {},
      joining = {}, departed = 0, last_id = 0, loops = {},
    }
    program.groups[place], groups[#groups + 1] = group, group
    groups_by_hook = {}
  end
  -- A loop may be running over the arrays, so slots are only given out in `tidy`.
  group.joining[#group.joining + 1] = instance
end

--- New code gets new loops, and may have other hooks.
function schedule.program_changed(program)
  for _, group in pairs(program.groups) do
    group.loops = {}
  end
  groups_by_hook = {}
end

local function keep_attached(instances, kept)
  for i = 1, #instances do
    if instances[i] and not instances[i].detached then
      kept[#kept + 1] = instances[i]
    end
  end
  return kept
end

local function are_in_order(instances, last_id)
  for i = 1, #instances do
    local id = instances[i].record.id
    if id < last_id then
      return false
    end
    last_id = id
  end
  return true
end

local function seat(group, instance)
  local slot = #group.instances + 1
  group.instances[slot], group.nodes[slot] = instance, instance.node
  group.hooks[slot] = instance.runs and instance.hooks or false
  group.globals[slot] = instance.globals
  instance.slot, group.last_id = slot, instance.record.id
end

local function is_half_empty(group)
  return group.departed * 2 > #group.instances + #group.joining
end

--- New nodes have the highest ids, so as a rule this only adds to the end.
local function tidy(group)
  local unseated = keep_attached(group.joining, {})
  if is_half_empty(group) or not are_in_order(unseated, group.last_id) then
    unseated = keep_attached(unseated, keep_attached(group.instances, {}))
    if not are_in_order(unseated, 0) then
      table.sort(unseated, runs_before)
    end
    group.instances, group.nodes, group.hooks, group.globals = {}, {}, {}, {}
    group.departed, group.last_id = 0, 0
  end
  for i = 1, #unseated do
    seat(group, unseated[i])
  end
  group.joining = {}
end

function schedule.remove(instance)
  local group, slot = instance.program.groups[instance.place], instance.slot
  if slot then
    group.instances[slot], group.nodes[slot] = false, false
    group.hooks[slot], group.globals[slot] = false, false
  end
  instance.slot, group.departed = false, group.departed + 1
  -- A script without hooks for every tick is never looped over, and would keep its dead for good.
  if next(group.loops) == nil and is_half_empty(group) then
    tidy(group)
  end
end

local function tidied(group)
  if group.joining[1] or is_half_empty(group) then
    tidy(group)
  end
  return group
end

--- Gives instances new places, as `{ instance, place }`. No loop may be running.
function schedule.move(moves)
  -- Only one that has a slot can be taken out of its group.
  for _, move in ipairs(moves) do
    tidied(move[1].program.groups[move[1].place])
  end
  for _, move in ipairs(moves) do
    schedule.remove(move[1])
  end
  for _, move in ipairs(moves) do
    move[1].place = move[2]
    schedule.add(move[1])
  end
end

--- The groups whose program may have this hook, or all of them for "any".
local function groups_with(hook)
  local found = groups_by_hook[hook]
  if not found then
    found = {}
    for _, group in ipairs(groups) do
      if hook == "any" or group.program.hook_keys[hook] then
        found[#found + 1] = group
      end
    end
    table.sort(found, runs_before)
    groups_by_hook[hook] = found
  end
  return found
end

--- Calls `visit(instance, a, b, c)` in running order, for programs that `accepts(program, a)`.
function schedule.each(hook, accepts, visit, a, b, c)
  for _, group in ipairs(groups_with(hook)) do
    if not accepts or accepts(group.program, a) then
      local instances = tidied(group).instances
      for i = 1, #instances do
        if instances[i] then
          visit(instances[i], a, b, c)
        end
      end
    end
  end
end

local function loop_of(group, hook)
  group.loops[hook] = group.loops[hook]
    or { run = assert(load(LOOP_SOURCE, "=jostle/hook_loop", "t"))(), turns = 0 }
  return group.loops[hook]
end

local function run_group(group, hook, dt)
  local program, loop, count = group.program, loop_of(group, hook), #group.instances
  local cursor, key = { at = 1, instance = false, hook = false }, program.hook_keys[hook]
  -- One protected call covers the whole loop, and is taken up again after a failed instance.
  while cursor.at <= count do
    local first = cursor.at
    local last = loop.turns < NEW_FOR and math.min(first + SHORT_RUN - 1, count) or count
    local ok, caught = xpcall(loop.run, failures.handler, cursor, last, group, key, dt)
    dispatch.running.instance = nil
    if not ok then
      last = cursor.at
      local failure = dispatch.as_failure(caught, cursor.hook)
      dispatch.failed(cursor.instance, dispatch.label(program, hook), cursor.hook, failure)
    end
    cursor.at, loop.turns = last + 1, loop.turns + last + 1 - first
  end
end

--- Calls a hook that takes `(node, dt)` on every running instance.
function schedule.run(hook, dt)
  for _, group in ipairs(groups_with(hook)) do
    local began = os.clock()
    run_group(tidied(group), hook, dt)
    group.program.seconds = group.program.seconds + os.clock() - began
  end
end

-- Their traces would run on into the loops, and unroll them likewise.
platform.never_compile(run_group)
platform.never_compile(schedule.run)

return schedule
