-- Runs a file's top level on fresh tables, for a new instance or module or to try out a reload.

local behaviors = require("behavior.programs")
local budget = require("budget")
local builtins = require("builtins")
local dispatch = require("dispatch")
local new_table = require("platform").new_table
local params = require("params")
local random = require("random")
local shared = require("sandbox").shared
local snapshot = require("snapshot")
local top_level = require("top_level")

local SCOPE_FIELDS = 16

local definition = {
  -- Where a module keeps what it returned: among its locals, so that a reload merges it too.
  RESULT = "#result",
}

--- What a module sees as `...`, by which libraries find their other files.
local function module_name(file)
  return (file:gsub("%.%a+$", ""):gsub("/init$", ""):gsub("/", "."))
end

local function define_lua(owner, code, scope)
  local globals = scope.globals
  globals._G, globals.node, globals.params = globals, owner.node, scope.params
  debug.setmetatable(globals, code.defining)
  local run, rebind = code.factory(globals, scope.locals, builtins.bound_for(owner, code))
  local steps_before = budget.used()
  local result = run(not scope.params and module_name(code.file) or nil)
  scope.took_steps = budget.used() > steps_before
  scope.hooks, scope.rebind = globals, rebind
  debug.setmetatable(globals, code.environment)
  if not scope.params then
    scope.locals[definition.RESULT] = result
    return
  end
  -- Fields may have been added to `defaults` since it was assigned.
  if rawget(globals, "defaults") ~= nil then
    params.fill_from_defaults(owner, code, scope, globals.defaults)
  end
  params.refuse_undeclared(owner, code, scope)
end

local function define_behavior(owner, code, scope)
  if not scope.params then
    local offered, rebind = code.factory(scope.globals)
    scope.locals[definition.RESULT] = offered
    scope.rebind = rebind and function(globals, locals)
      rebind(locals[definition.RESULT], globals)
    end
    return
  end
  params.fill(owner, code, scope, code.params)
  params.refuse_undeclared(owner, code, scope)
  local rebind, beside = code.factory(owner, scope.globals, scope.locals, scope.params)
  scope.rebind = rebind
  if beside then
    scope.locals[snapshot.BESIDE] = beside
  end
  scope.hooks = code.plan.first_hooks
end

local function define(owner, code, scope)
  (code.language == "lua" and define_lua or define_behavior)(owner, code, scope)
  if scope.coroutines then
    scope.locals[snapshot.UNPLACED], scope.coroutines = scope.coroutines, nil
  end
  scope.origin = snapshot.take(scope)
end

local spare = nil -- a scope that nothing holds any more

--- The globals and the locals for one run.
function definition.new_tables(code)
  return new_table(0, code.global_count), new_table(0, code.local_count)
end

local function new_scope(owner, code, globals, locals)
  local scope = spare or new_table(0, SCOPE_FIELDS)
  spare = nil
  scope.instance, scope.code, scope.thread = owner, code, coroutine.running() or false
  scope.globals, scope.locals = globals, locals
  scope.params, scope.declared = owner.node and {}, owner.node and params.NONE_DECLARED
  scope.took_steps = false
  return scope
end

--- Has the next run use this scope's table, which is a tenth of what a spawn allocates.
function definition.recycle(scope)
  scope.instance, scope.code, scope.thread, scope.globals = false, false, false, false
  scope.locals, scope.params, scope.declared, scope.hooks = false, false, false, false
  scope.rebind, scope.origin, spare = false, false, scope
end

--- The new scope, or nil and a failure. `owner`, an instance or a module, is left as it was.
function definition.run(owner, code, globals, locals)
  if not globals then
    globals, locals = definition.new_tables(code)
  end
  local scope = new_scope(owner, code, globals, locals)
  -- The top level sees the same random numbers and the same clock each time that it runs.
  local a, b, time, tick = owner.random_a, owner.random_b, shared.time, shared.tick
  owner.born_tick, owner.born_time = owner.born_tick or tick, owner.born_time or time
  shared.time, shared.tick = owner.born_time, owner.born_tick
  random.seed(owner, owner.seed_a, owner.seed_b)
  local outer = top_level.enter(scope)
  local returned, ok, failure = pcall(dispatch.protect, owner, define, owner, code, scope)
  top_level.enter(outer)
  scope.random_a, scope.random_b = owner.random_a, owner.random_b
  owner.random_a, owner.random_b, shared.time, shared.tick = a, b, time, tick
  if not returned then
    error(ok, 0)
  end
  return ok and scope or nil, failure
end

--- Handlers read what stands beside their behavior from the instance.
function definition.take_beside(instance)
  local beside = instance.locals[snapshot.BESIDE]
  if beside or instance.beside then
    instance.beside = beside
  end
end

--- Makes a scope the owner's first.
function definition.accept(owner, scope)
  owner.globals, owner.locals, owner.params = scope.globals, scope.locals, scope.params
  owner.hooks, owner.declared, owner.origin = scope.hooks, scope.declared, scope.origin
  owner.random_a, owner.random_b, owner.loaded = scope.random_a, scope.random_b, true
  if scope.code.plan then
    definition.take_beside(owner)
    behaviors.begin(owner, scope.code.plan)
  end
end

return definition
