-- Spares a reload from running the same top level once for each of a thousand instances.
--
-- A top level that calls no script function and names nothing of its instance but `defaults` gives
-- the same result wherever the params are the same. So one instance tries it, as the model, and its
-- twins take a copy of the model's snapshot, with closures of their own.

local collections = require("collections")
local builtins = require("builtins")
local new_table = require("platform").new_table
local programs = require("programs")
local random = require("random")
local sandbox = require("sandbox")
local snapshot = require("snapshot")

local twins = {}

local function has_same_params(a, b)
  if not (a and b) or #collections.keys(a) ~= #collections.keys(b) then
    return a == b
  end
  for _, name in ipairs(collections.keys(a)) do
    if not (collections.has(b, name) and rawequal(a[name], b[name])) then
      return false
    end
  end
  return true
end

--- For each of a snapshot's functions, its place among those that `code.functions` makes.
local function place_functions(code, values)
  local shape, places = values.shape, {}
  for object, kind in ipairs(shape.kind) do
    if kind == "function" then
      local line = debug.getinfo(values[shape.home[object]], "S").lastlinedefined
      places[object] = code.functions.place_by_last_line[tostring(line)]
    end
    if kind == "closure" or kind == "function" and not places[object] then
      return nil
    end
  end
  return places
end

--- A coroutine, or what `wrap` or `gmatch` gives, has a state of its own that cannot be copied.
local function can_be_shared(value)
  local kind = type(value)
  return kind ~= "thread" and (kind ~= "function" or sandbox.is_supplied_function(value))
end

local function can_be_copied(values)
  local shape = values.shape
  for slot = 1, shape.slots do
    local key = shape.key[slot]
    if not (shape.target[slot] or can_be_shared(values[slot]))
      or not (key == snapshot.METATABLE or type(key) ~= "table" and can_be_shared(key)) then
      return false
    end
  end
  return next(shape.key_object) == nil
end

--- `math.random` under another name, which the rewriter cannot see.
local function has_drawn(scope)
  local unused = {}
  random.seed(unused, scope.instance.seed_a, scope.instance.seed_b)
  return scope.random_a ~= unused.random_a or scope.random_b ~= unused.random_b
end

--- What later instances need of a scope that has just been tried, or nil if it can be no model.
function twins.model(scope, given)
  local code, values = scope.code, scope.origin
  local places = code.functions and not scope.took_steps and not scope.references
    and not has_drawn(scope) and can_be_copied(values) and place_functions(code, values)
  if not places then
    return nil
  end
  local model = { code = code, given = given, declared = scope.declared, places = places }
  -- The merge will change the scope's own.
  model.values = { shape = values.shape }
  for slot = 1, values.shape.slots do
    model.values[slot] = values[slot]
  end
  return model
end

--- A scope for `instance` that has no snapshot yet, or nil if it is no twin of the model.
function twins.scope(model, instance)
  local is_alike = not instance.references and has_same_params(instance.given, model.given)
  if instance.loaded and is_alike then
    return {
      instance = instance, code = model.code, declared = model.declared, model = model,
      -- Named now, so that the table need not grow later.
      functions = false, is_first = false, was_suspended = false,
    }
  end
end

--- Gives each twin among `scopes` its closures. The JIT cannot compile the making of one, so that
--- is kept out of the merge's loop.
function twins.make_functions(scopes)
  for i = 1, #scopes do
    local scope = scopes[i]
    local model, instance = scope.model, scope.instance
    if model and not model.make then
      local chunk = assert(load(model.code.functions.lua, model.code.chunk, "t", {}))
      model.make = programs.factory(chunk)
    end
    scope.functions = model
      and model.make(instance.globals, instance.locals, builtins.bound_for(instance, model.code))
  end
end

--- A twin's snapshot. `unpaired` are the tables that it has no live one for, and needs afresh.
function twins.snapshot(scope, unpaired)
  local model, instance, functions = scope.model, scope.instance, scope.functions
  local source, shape = model.values, model.values.shape
  local values, places, targets = new_table(shape.slots, 1), model.places, shape.target
  values.shape = shape
  for slot = 1, shape.slots do
    values[slot] = functions[places[targets[slot]]] or source[slot]
  end
  values[shape.slot_of[snapshot.GLOBALS].node] = instance.node
  if unpaired[1] then
    local fresh = {}
    for _, object in ipairs(unpaired) do
      fresh[object] = sandbox.empty_like(source[shape.home[object]])
    end
    for _, slot in ipairs(shape.table_slots) do
      values[slot] = fresh[targets[slot]] or values[slot]
    end
    for object, t in pairs(fresh) do
      for slot = shape.first[object], shape.last[object] do
        if shape.key[slot] ~= snapshot.METATABLE then
          t[shape.key[slot]] = values[slot]
        end
      end
    end
  end
  return values
end

return twins
