-- A reload in two acts. Only if all the top levels succeed in `try` does the host call `commit`.

local definition = require("definition")
local dispatch = require("dispatch")
local instances = require("instances")
local merge = require("merge")
local merge_notes = require("merge_notes")
local modules = require("modules")
local platform = require("platform")
local programs = require("programs")
local registrations = require("registrations")
local reload_trial = require("reload_trial")
local schedule = require("schedule")
local snapshot = require("snapshot")
local sweep = require("sweep")
local timers = require("timers")
local twins = require("twins")

local reload = {}

local RELOADS_BETWEEN_FLUSHES = 25

local pending, reloads = nil, 0

--- Takes the arguments of reload_trial.lua, and returns the failures.
function reload.try(...)
  local trial = reload_trial(...)
  pending = #trial.failures == 0 and trial or nil
  return trial.failures
end

local function commit_modules(trial, plan)
  for _, scope in ipairs(trial.order) do
    local module = scope.instance
    if module.loaded then
      merge.run(plan, module, scope)
    else
      merge.adopt(plan, scope)
      definition.accept(module, scope)
    end
    module.program, modules.loaded[scope.code.file] = scope.code, module
  end
end

-- A param that was edited in the scene counts as one that the game has not changed.
local function commit_params(instance, edit)
  instance.given = edit.given
  for _, name in ipairs(instance.loaded and edit.names or {}) do
    instance.params[name] = snapshot.initial_param(instance.origin, name)
  end
end

local function commit_instance(plan, scope)
  local instance = scope.instance
  instance.references = scope.references
  scope.is_first, scope.was_suspended = not instance.loaded, instance.suspended
  if scope.is_first then
    merge.adopt(plan, scope)
    instances.bring_to_life(instance, scope)
  else
    merge.run(plan, instance, scope)
    instance.hooks = scope.code.language == "lua" and instance.globals or scope.hooks
    instance.declared = scope.declared
    definition.take_beside(instance)
    sweep.look_through_owner(plan.sweep, instance)
  end
  instance.suspended, instance.failures = false, 0
end

local function resume(scope, notes)
  local instance = scope.instance
  if scope.was_suspended then
    instances.refresh(instance)
    timers.resume(instance)
    notes[#notes + 1] = { instance.program.file, instance.node, "it is suspended no longer", 1 }
  end
  local adopt = scope.code.hook_keys.adopt and dispatch.find(instance, "adopt")
  if scope.is_first then
    instances.prepare(instance)
  elseif adopt then
    dispatch.call(instance, "reload", function()
      for _, note in ipairs(adopt(instance.node) or {}) do
        notes[#notes + 1] = { instance.program.file, instance.node, note, 1 }
      end
    end)
  end
end

local function commit()
  local trial, plan = pending, merge.begin(pending.baselines)
  plan.sweep = sweep.begin()
  commit_modules(trial, plan)
  for id in pairs(trial.dropped) do
    instances.detach(instances.by_id[id])
  end
  for id, edit in pairs(trial.regiven) do
    commit_params(instances.by_id[id], edit)
  end
  twins.make_functions(trial.instances)
  for _, scope in ipairs(trial.instances) do
    commit_instance(plan, scope)
  end
  if trial.baselines then
    registrations.merge(plan, trial.old_registrations, trial.new_registrations)
  end
  for _, code in pairs(trial.codes) do
    schedule.program_changed(programs.install(code))
  end
  for _, scope in ipairs(trial.instances) do
    if trial.added[scope.instance] then
      scope.instance.program = programs.by_id[scope.code.id]
      instances.register(scope.instance)
    end
  end
  local changed_captures = sweep.finish(plan.sweep, trial.order[1] ~= nil, function(newer)
    merge.find_newer(plan, newer)
  end) or plan.changed_captures
  trial.notes = merge_notes.sorted(plan)
  reloads = reloads + 1
  -- Traces take captured variables for constants, and their memory is only freed all at once.
  if changed_captures or reloads % RELOADS_BETWEEN_FLUSHES == 0 then
    platform.forget_compiled_code()
  end
end

--- Puts the new code in place, and runs none of it.
function reload.commit()
  -- It allocates little, and a collection that fell into it would cost the game a frame.
  collectgarbage("stop")
  local ok, problem = pcall(commit)
  collectgarbage("restart")
  if not ok then
    error(problem, 0)
  end
end

--- Lets the new code take over. Returns notes, each as { file, node, text, instances }.
function reload.resume()
  local trial, notes = pending, {}
  pending = nil
  for i, note in ipairs(trial.notes) do
    notes[i] = { note.file, note.node or false, note.text, note.count }
  end
  for _, scope in ipairs(trial.instances) do
    resume(scope, notes)
  end
  for _, scope in ipairs(trial.instances) do
    if scope.code.hook_keys.on_reload and scope.instance.started then
      dispatch.hook(scope.instance, "on_reload")
    end
  end
  return notes
end

return reload
