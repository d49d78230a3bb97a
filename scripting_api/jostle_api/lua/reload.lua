-- A reload in two acts. `try` runs every affected top level on fresh tables and touches nothing
-- live; only if all of them succeed does the host call `commit`.

local definition = require("definition")
local dispatch = require("dispatch")
local instances = require("instances")
local merge = require("merge")
local merge_notes = require("merge_notes")
local modules = require("modules")
local ordered = require("ordered")
local platform = require("platform")
local programs = require("programs")
local schedule = require("schedule")
local sweep = require("sweep")
local timers = require("timers")

local reload = {}

-- One fault usually shows on every instance of a script; more than a few tell nothing new.
local MAX_FAILURES = 20

local pending

local function with_users(paths)
  local affected, queue = {}, {}
  for _, path in ipairs(paths) do
    affected[path], queue[#queue + 1] = true, path
  end
  for _, path in ipairs(queue) do
    for user in pairs(modules.users[path] or {}) do
      if not affected[user] then
        affected[user], queue[#queue + 1] = true, user
      end
    end
  end
  return affected
end

local function note_failure(trial, failure, file, node)
  if #trial.failures < MAX_FAILURES then
    trial.failures[#trial.failures + 1] = { failure, file, node or false }
  end
end

local function try_files(trial, files)
  for _, file in ipairs(files) do
    local ok, result = dispatch.protect(nil, programs.load, file)
    if ok then
      trial.files[file.file] = result
      for _, code in ipairs(result.programs) do
        trial.codes[code.id] = code
      end
    else
      note_failure(trial, result, file.file)
    end
  end
end

local function try_instance(trial, instance)
  local code = trial.codes[instance.program.id] or instance.program
  if code.factory and #trial.failures < MAX_FAILURES then
    local scope, failure = definition.run(instance, code)
    trial.instances[#trial.instances + 1] = scope
    if not scope then
      note_failure(trial, failure, code.file, instance.node)
    end
  end
end

local function try_top_levels(trial, affected, added)
  for path in ordered.pairs(affected) do
    if modules.loaded[path] then
      local ok, failure = dispatch.protect(nil, modules.require, path)
      if not ok then
        note_failure(trial, failure, path)
      end
    end
  end
  schedule.each("any", function(program)
    return affected[program.file]
  end, function(instance)
    if not trial.dropped[instance.id] and not instance.record.doomed then
      try_instance(trial, instance)
    end
  end)
  for _, spec in ipairs(added) do
    local instance = instances.new(spec, trial.codes[spec[3]] or programs.by_id[spec[3]])
    trial.added[instance] = true
    try_instance(trial, instance)
  end
end

--- `files` are the changed ones, `stale` the paths of others to run again, and `added` and
--- `dropped` the instances of behaviors that a file has gained or lost. Returns the failures.
function reload.try(files, stale, added, dropped)
  local trial = {
    files = {}, codes = {}, scopes = {}, order = {}, instances = {}, added = {}, dropped = {},
    failures = {},
  }
  for _, id in ipairs(dropped) do
    trial.dropped[id] = true
  end
  for _, file in ipairs(files) do
    stale[#stale + 1] = file.file
  end
  try_files(trial, files)
  if #trial.failures == 0 then
    modules.trial = trial
    local ok, problem = pcall(try_top_levels, trial, with_users(stale), added)
    modules.trial = nil
    if not ok then
      error(problem, 0)
    end
  end
  pending = #trial.failures == 0 and trial or nil
  return trial.failures
end

local function commit_modules(trial, plan, additions)
  for _, scope in ipairs(trial.order) do
    merge.find_additions(plan, scope, additions)
  end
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

local function commit_instance(plan, scope)
  local instance = scope.instance
  scope.is_first, scope.was_suspended = not instance.loaded, instance.suspended
  if scope.is_first then
    merge.adopt(plan, scope)
    instances.bring_to_life(instance, scope)
  else
    merge.run(plan, instance, scope)
    instance.hooks = scope.code.language == "lua" and instance.globals or scope.hooks
    instance.declared = scope.declared
  end
  instance.suspended, instance.failures = false, 0
end

local function resume(scope, notes)
  local instance = scope.instance
  instances.refresh(instance)
  if instance.timers then
    timers.resume(instance)
  end
  if scope.was_suspended then
    notes[#notes + 1] = { instance.program.file, instance.node, "it is suspended no longer", 1 }
  end
  local adopt = dispatch.find(instance, "adopt")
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

--- Puts the new code in place, and runs none of it.
function reload.commit()
  local trial, plan, additions = pending, merge.begin(), {}
  commit_modules(trial, plan, additions)
  for id in pairs(trial.dropped) do
    instances.detach(instances.by_id[id])
  end
  for _, scope in ipairs(trial.instances) do
    commit_instance(plan, scope)
  end
  merge.carry_additions(plan, additions)
  for _, code in pairs(trial.codes) do
    schedule.program_changed(programs.install(code))
  end
  for _, scope in ipairs(trial.instances) do
    if trial.added[scope.instance] then
      scope.instance.program = programs.by_id[scope.code.id]
      instances.register(scope.instance)
    end
  end
  sweep(plan.newer)
  trial.notes = merge_notes.sorted(plan)
  -- Traces hold on to old code, and take captured variables for constants.
  platform.forget_compiled_code()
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
    if scope.instance.started then
      dispatch.hook(scope.instance, "on_reload")
    end
  end
  return notes
end

return reload
