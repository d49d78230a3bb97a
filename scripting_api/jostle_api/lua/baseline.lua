-- Tells an edit from the effect of a module's state.
--
-- New top levels run against fresh modules, but the old ones ran against live modules, which the
-- game and other files may have changed: `hp = 10 * world.wave`, or `id = ids.next()`. So where a
-- module has state, the old code runs once more against fresh modules too. That is the baseline,
-- and only what differs from it has been edited.

local changes = require("changes")
local modules = require("modules")
local pairing = require("pairing")

local NO_MOVES = {}

local baseline = {}

--- The paths of a trial's modules that are not as their own top levels left them, live or fresh.
function baseline.modules_with_state(trial)
  local paths = {}
  for _, scope in ipairs(trial.order) do
    local module = scope.instance
    if changes.anywhere(scope.origin) or module.loaded and changes.anywhere(module.origin) then
      paths[#paths + 1] = scope.code.file
    end
  end
  return paths
end

--- Runs the old code of all that a trial ran. Returns each owner's snapshot.
--- Old code that fails now has none.
function baseline.take(trial, run_module, run_instance)
  local is_user, origins = {}, {}
  for _, users in pairs(modules.users) do
    for file in pairs(users) do
      is_user[file] = true
    end
  end
  for _, path in ipairs(trial.module_paths) do
    run_module(path)
  end
  for _, scope in ipairs(trial.instances) do
    local instance = scope.instance
    local again = instance.loaded and is_user[scope.code.file] and run_instance(instance)
    origins[instance] = again and again.origin or nil
  end
  for _, scope in ipairs(modules.trial.order) do
    origins[scope.instance] = scope.instance.loaded and scope.origin or nil
  end
  return origins
end

--- Notes which live table or function each one of the baseline stands for. Returns what
--- `is_unedited` needs.
function baseline.link(plan, was, base)
  local jobs = plan.baseline_pairings[base.shape] or {}
  local job = jobs[was.shape] or pairing.run(was.shape, base.shape, NO_MOVES)
  plan.baseline_pairings[base.shape], jobs[was.shape] = jobs, job
  for _, pair in ipairs(job.pairs) do
    plan.live_of[base[base.shape.home[pair.new]]] = was[was.shape.home[pair.old]]
  end
  return { values = base, by_old = job.by_old, live_of = plan.live_of }
end

--- Whether the old code too now gives `initial` for this field of an old object.
function baseline.is_unedited(link, object, key, initial)
  local pair = link.by_old[object]
  if not pair then
    return false
  end
  local value = link.values[link.values.shape.slot_of[pair.new][key]]
  -- A function of the baseline stands for the old version, which is to be replaced.
  return (changes.is_unchanged(initial, type(value) == "table" and link.live_of[value] or value))
end

return baseline
