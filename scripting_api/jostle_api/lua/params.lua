-- An instance's params: its script's defaults, overridden by the values that it was attached with.

local bridge = require("bridge")
local collections = require("collections")
local failures = require("failures")
local kinds = require("kinds")
local text = require("text")

local params = { NONE_DECLARED = {} }

local NodeRef = kinds.define("noderef", {})

--- A default that takes a node's name from the scene, and gives the script the node.
function params.noderef(name)
  if name ~= nil and type(name) ~= "string" then
    kinds.refuse("noderef", "name", "text", name)
  end
  return (setmetatable({ name }, NodeRef))
end

local function refuse(program, declared, message)
  local place = { file = program.file, line = declared and declared.line or program.params_line }
  error(failures.new("param", message, { place }))
end

local function converted(instance, kind, value)
  local ok, result = pcall(bridge.ask, "convert_param", kind, value, instance.node)
  if not ok and bridge.interrupted then
    error(result, 0)
  end
  return ok, result
end

local CONVERTED_BY_PYTHON = { vec = true, color = true, noderef = true, node = true }

local function kind_of(value)
  return kinds.is_container(value) and "table" or kinds.of(value)
end

-- What a behavior's annotation asks of a param whose default, none, does not say.
local ANNOTATED = {
  number = "number", bool = "boolean", string = "string", vec = "vec", color = "color",
  node = "node", list = "table", map = "table",
}

--- `value` as the param `name` takes it, or an error.
function params.check(instance, program, declarations, name, value)
  local declared = declarations[name]
  if not declared then
    local names = {}
    for known in pairs(declarations) do
      names[#names + 1] = known
    end
    local advice = bridge.ask("did_you_mean", name, names)
    refuse(program, nil, ("%s declares no param '%s'%s"):format(program.file, name, advice))
  end
  local kind, low, high = kind_of(declared.default), declared.low, declared.high
  local stated = kind == "nil" and value ~= nil and ANNOTATED[declared.annotation]
  kind = stated or kind
  if CONVERTED_BY_PYTHON[kind] then
    local ok, result = converted(instance, kind, value)
    if not ok then
      refuse(program, declared, ("param '%s' %s"):format(name, result))
    end
    return result
  elseif stated and kind_of(value) ~= kind then
    local message = "param '%s' must be a %s, got %s"
    refuse(program, declared, message:format(name, declared.annotation, kinds.describe(value)))
  elseif kind ~= "nil" and kind_of(value) ~= kind then
    local message = "param '%s' must be %s like its default, got %s"
    refuse(program, declared,
      message:format(name, kinds.describe(declared.default), kinds.describe(value)))
  elseif low and not (value >= low and value <= high) then
    local message = "param '%s' must be from %s to %s, got %s"
    refuse(program, declared,
      message:format(name, text.show(low), text.show(high), text.show(value)))
  end
  return (collections.copy_for(program.language, value))
end

local function initial(instance, program, declarations, name)
  local default, given = declarations[name].default, instance.given
  local is_reference = kinds.of(default) == "noderef"
  if given and collections.has(given, name) then
    default = given[name]
  elseif is_reference and default[1] then
    default = default[1]
  elseif is_reference then
    return nil
  else
    return (collections.copy_for(program.language, default))
  end
  if not is_reference then
    return (params.check(instance, program, declarations, name, default))
  end
  -- Looked up once: the node may be renamed or gone by the time of a reload.
  instance.references = instance.references or {}
  local key = name .. "=" .. text.show(default)
  instance.references[key] = instance.references[key]
    or params.check(instance, program, declarations, name, default)
  return instance.references[key]
end

-- The given ones go first and in their order, so that the same fault is reported every time.
local function fill(instance, program, scope)
  local declared, values, given = scope.declared, scope.params, instance.given
  local names = given and collections.keys(given)
  for i = 1, given and #names or 0 do
    local name = names[i]
    if declared[name] and values[name] == nil then
      values[name] = initial(instance, program, declared, name)
    end
  end
  for name in next, declared do
    if values[name] == nil then
      values[name] = initial(instance, program, declared, name)
    end
  end
end

--- Gives `scope.params` a value for each of a behavior's declarations.
function params.fill(instance, program, scope, declarations)
  scope.declared = declarations
  fill(instance, program, scope)
end

--- The same for each field of a Lua script's `defaults` that has none yet.
function params.fill_from_defaults(instance, program, scope, defaults)
  if kinds.of(defaults) ~= "table" then
    refuse(program, nil, "defaults must be a table, got " .. kinds.describe(defaults))
  end
  if scope.declared == params.NONE_DECLARED then
    scope.declared = {}
  end
  local declared, is_any_new = scope.declared, false
  for name, default in next, defaults do
    if type(name) == "string" and not declared[name] then
      declared[name], is_any_new = { default = default }, true
    end
  end
  if is_any_new then
    fill(instance, program, scope)
  end
end

function params.refuse_undeclared(instance, program, scope)
  local given = instance.given
  local names = given and collections.keys(given)
  for i = 1, given and #names or 0 do
    local name = names[i]
    if not scope.declared[name] then
      params.check(instance, program, scope.declared, name)
    end
  end
end

return params
