-- The order in which instances run: by place in their node's list, then by file in order of first
-- use, then by node id. A group is the instances of one program at one place.

local dispatch = require("dispatch")
local failures = require("failures")

local schedule = {}

local LOOP_SOURCE = require("python_side").source_of("hook_loop")

local groups = {}
local groups_by_hook = {} -- forgotten whenever a group or a program changes

local function group_order(a, b)
  if a.place ~= b.place then
    return a.place < b.place
  end
  return a.program.id < b.program.id
end

local function instance_order(a, b)
  return a.record.id < b.record.id
end

function schedule.add(instance)
  local program, place = instance.program, instance.place
  local group = program.groups[place]
  if not group then
    group = {
      program = program, place = place, instances = {}, joining = {}, departed = 0, loops = {},
    }
    program.groups[place], groups[#groups + 1] = group, group
    groups_by_hook = {}
  end
  -- A loop may be running over `instances`, so that list only changes in `tidy`.
  group.joining[#group.joining + 1], group.untidy = instance, true
end

--- New code gets new loops, and may have other hooks.
function schedule.program_changed(program)
  for _, group in pairs(program.groups) do
    group.loops = {}
  end
  groups_by_hook = {}
end

local function tidy(group)
  local kept, count, in_order = {}, 0, true
  for _, instances in ipairs({ group.instances, group.joining }) do
    for i = 1, #instances do
      local instance = instances[i]
      if not instance.detached then
        in_order = in_order and (count == 0 or instance_order(kept[count], instance))
        count = count + 1
        kept[count] = instance
      end
    end
  end
  if not in_order then
    table.sort(kept, instance_order)
  end
  group.instances, group.joining, group.untidy = kept, {}, false
  group.departed = 0
end

function schedule.remove(instance)
  local group = instance.program.groups[instance.place]
  group.untidy, group.departed = true, group.departed + 1
  -- A script without hooks for every tick is never looped over, and would keep its dead for good.
  if group.departed * 2 > #group.instances + #group.joining then
    tidy(group)
  end
end

local function instances_of(group)
  if group.untidy then
    tidy(group)
  end
  return group.instances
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
    table.sort(found, group_order)
    groups_by_hook[hook] = found
  end
  return found
end

--- Calls `visit(instance, a, b, c)` in running order, for programs that `accepts(program, a)`.
function schedule.each(hook, accepts, visit, a, b, c)
  for _, group in ipairs(groups_with(hook)) do
    if not accepts or accepts(group.program, a) then
      for _, instance in ipairs(instances_of(group)) do
        visit(instance, a, b, c)
      end
    end
  end
end

local function run_group(group, hook, dt)
  local program, instances, cursor = group.program, instances_of(group), { at = 1 }
  local loop, key = group.loops[hook], program.hook_keys[hook]
  if not loop then
    loop = assert(load(LOOP_SOURCE, "=jostle/hook_loop", "t"))()
    group.loops[hook] = loop
  end
  -- One protected call covers the whole loop, and is taken up again after a failed instance.
  while true do
    local ok, caught = xpcall(loop, failures.handler, cursor, instances, key, dt)
    dispatch.running.instance = nil
    if ok then
      return
    end
    local failure = dispatch.as_failure(caught, cursor.hook)
    dispatch.failed(instances[cursor.at], dispatch.label(program, hook), cursor.hook, failure)
    cursor.at = cursor.at + 1
  end
end

--- Calls a hook that takes `(node, dt)` on every running instance.
function schedule.run(hook, dt)
  for _, group in ipairs(groups_with(hook)) do
    local began = os.clock()
    run_group(group, hook, dt)
    group.program.seconds = group.program.seconds + os.clock() - began
  end
end

return schedule
