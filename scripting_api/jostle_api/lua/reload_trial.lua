-- The first act of a reload: runs every affected top level on fresh tables, and touches nothing
-- live.

local baseline = require("baseline")
local definition = require("definition")
local dispatch = require("dispatch")
local instances = require("instances")
local modules = require("modules")
local ordered = require("ordered")
local programs = require("programs")
local registrations = require("registrations")
local schedule = require("schedule")
local top_level = require("top_level")
local twins = require("twins")

-- One fault usually shows on every instance of a script; more than a few tell nothing new.
local MAX_FAILURES = 20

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

-- The nodes that params name are looked up on a copy, as a new node may yet be taken back.
local function run_top_level(instance, code, edit)
  local given, references = instance.given, instance.references
  instance.given, instance.references = edit and edit.given or given, references and {}
  for key, node in pairs(references or {}) do
    instance.references[key] = node
  end
  local scope, failure = definition.run(instance, code)
  if scope then
    scope.references = instance.references
  end
  instance.given, instance.references = given, references
  return scope, failure
end

local function try_instance(trial, instance)
  local code = trial.codes[instance.program.id] or instance.program
  if code.factory and #trial.failures < MAX_FAILURES then
    local model, edit = trial.models[code], trial.regiven[instance.id]
    local scope, failure = model and not edit and twins.scope(model, instance), nil
    if not scope then
      scope, failure = run_top_level(instance, code, edit)
      if scope and model == nil and not edit then
        trial.models[code] = twins.model(scope, instance.given) or false
      end
    end
    trial.instances[#trial.instances + 1] = scope
    if not scope then
      note_failure(trial, failure, code.file, instance.node)
    end
  end
end

local function try_top_levels(trial, affected, added)
  for path in ordered.pairs(affected) do
    if modules.loaded[path] then
      trial.module_paths[#trial.module_paths + 1] = path
      local ok, failure = dispatch.protect(nil, modules.require, path)
      if not ok then
        note_failure(trial, failure, path)
      end
    end
  end
  schedule.each("any", function(program)
    return affected[program.file] or next(trial.regiven)
  end, function(instance)
    local is_affected = affected[instance.program.file] or trial.regiven[instance.id]
    if is_affected and not trial.dropped[instance.id] and not instance.record.doomed then
      try_instance(trial, instance)
    end
  end)
  for _, spec in ipairs(added) do
    local instance = instances.new(spec, trial.codes[spec[3]] or programs.by_id[spec[3]])
    trial.added[instance] = true
    try_instance(trial, instance)
  end
end

--- Calls `run(...)` while `require` gives the trial's own fresh modules.
local function with_fresh_modules(trial, run, ...)
  modules.trial, top_level.is_silent = trial, trial.is_baseline
  local ok, result = pcall(run, ...)
  modules.trial, top_level.is_silent = nil, false
  if not ok then
    error(result, 0)
  end
  return result
end

local function try_all(trial, paths, added)
  trial.scopes, trial.order, trial.module_paths, trial.instances = {}, {}, {}, {}
  trial.added, trial.failures, trial.models = {}, {}, {}
  with_fresh_modules(trial, try_top_levels, trial, with_users(paths), added)
end

local function take_baseline(trial)
  local old = { files = {}, scopes = {}, order = {}, is_baseline = true }
  trial.baselines = with_fresh_modules(old, baseline.take, trial, function(path)
    dispatch.protect(nil, modules.require, path)
  end, function(instance)
    return (run_top_level(instance, instance.program))
  end)
  trial.old_registrations = registrations.find(old.order)
  trial.new_registrations = registrations.find(trial.order)
end

local function try_edits(trial, paths, added)
  try_all(trial, paths, added)
  local with_state = baseline.modules_with_state(trial)
  if with_state[1] and trial.failures[1] then
    -- A top level may need what that of a file which was not edited puts into a module.
    for _, path in ipairs(with_state) do
      paths[#paths + 1] = path
    end
    try_all(trial, paths, added)
  end
  if with_state[1] and not trial.failures[1] then
    take_baseline(trial)
  end
end

--- `files` are the changed ones, `stale` the paths of others to run again, and `added` and
--- `dropped` the instances of behaviors that a file or a node has gained or lost. Each of
--- `regiven` is an instance's id, its params in the scene, and the edited ones' names. Returns the
--- trial, with its `failures`.
return function(files, stale, added, dropped, regiven)
  local trial = { files = {}, codes = {}, dropped = {}, failures = {}, regiven = {} }
  for _, edit in ipairs(regiven) do
    trial.regiven[edit[1]] = { given = edit[2], names = edit[3] }
  end
  for _, id in ipairs(dropped) do
    trial.dropped[id] = true
  end
  for _, file in ipairs(files) do
    stale[#stale + 1] = file.file
  end
  try_files(trial, files)
  if #trial.failures == 0 then
    try_edits(trial, stale, added)
  end
  return trial
end
