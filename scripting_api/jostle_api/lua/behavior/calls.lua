-- Calls whose target is known only at run time, and what crosses to and from Lua and the builtins.

local builtins = require("builtins")
local collections = require("collections")
local containers = require("behavior.containers")
local access = require("behavior.access")
local nodes = require("nodes")
local platform = require("platform")
local spelling = require("spelling")
local values = require("behavior.values")
local words = require("behavior.words")

local from_lua, to_lua = collections.from_lua, collections.to_lua

local calls = { result = from_lua, exact = builtins.exact }

local METHODS = {
  list = require("behavior.lists").methods,
  map = require("behavior.maps").methods,
  string = require("behavior.texts").methods,
  vec = require("behavior.vectors").methods,
}
local NODE_METHODS = builtins.node_methods
local node_method_name = spelling.matcher(NODE_METHODS)

-- A behavior's fn → how many arguments it takes. Any other function is Lua's.
local arity_of = setmetatable({}, { __mode = "k" })

function calls.define(arity, fn)
  arity_of[fn] = arity
  return fn
end

local function call_lua(fn, ...)
  -- The JIT compiles these common cases, which have no loop, as a part of their caller.
  local count, a, b, c = select("#", ...), ...
  if count == 0 then
    return (from_lua((fn())))
  elseif count == 1 then
    return (from_lua((fn(to_lua(a)))))
  elseif count == 2 then
    return (from_lua((fn(to_lua(a), to_lua(b)))))
  elseif count == 3 then
    return (from_lua((fn(to_lua(a), to_lua(b), to_lua(c)))))
  end
  local arguments = { ... }
  for i = 1, count do
    arguments[i] = to_lua(arguments[i])
  end
  return (from_lua((fn(platform.unpack(arguments, 1, count)))))
end

function calls.value(fn, name, ...)
  if type(fn) ~= "function" then
    words.fail("%s, so it cannot be called", words.what(fn, name))
  end
  local arity, count = arity_of[fn], select("#", ...)
  if not arity then
    return (call_lua(fn, ...))
  elseif arity ~= count then
    words.fail("%s takes %s, got %d", name and "'" .. name .. "'" or "this fn",
      words.plural(arity, "argument"), count)
  end
  return (fn(...))
end

local function member_of(module, key, name)
  if type(module) ~= "table" then
    words.fail("the module '%s' gives %s, so it has no '%s'", name, words.describe(module), key)
  end
  return module[key]
end

function calls.lua_member(module, key, name)
  return (from_lua(member_of(module, key, name)))
end

function calls.lua_function(module, key, name, ...)
  local fn = member_of(module, key, name)
  if fn == nil then
    spelling.no_such_field("the module '" .. name .. "'", key, { module })
  end
  return (calls.value(fn, name .. "." .. key, ...))
end

local function call_on_node(node, key, ...)
  if NODE_METHODS[key] then
    return (from_lua((nodes.read(node, key)(node, ...))))
  end
  local fn, method = nodes.read(node, key), node_method_name(key)
  -- A script's own function may be spelled like a method, and takes no node.
  if method and rawequal(fn, nodes.read(node, method)) then
    return (from_lua((fn(node, ...))))
  end
  return (calls.value(fn, key, ...))
end

local function refuse_method(owner, kind, name, key, standard, count)
  if standard == false and spelling.matcher(METHODS[kind] or {})(key) then
    words.fail("'%s' cannot take %s", key, words.plural(count, "argument"))
  end
  words.fail("%s, so it has no method '%s'", words.what(owner, name), key)
end

local HAS_FUNCTIONS = { script = true, component = true, record = true }

--- `owner.key(...)`. `standard` is the name of the language's own method that the call fits; it is
--- false if only the number of arguments is wrong for one.
function calls.method(owner, name, key, standard, ...)
  if collections.is_list(owner) and METHODS.list[standard] then
    return (METHODS.list[standard](owner, ...))
  elseif nodes.is(owner) then
    return (call_on_node(owner, key, ...))
  end
  local kind = containers.kind(owner, METHODS.list[standard] and "list" or "map")
  local method = METHODS[kind] and METHODS[kind][standard]
  local is_own_field = kind == "map" and type(rawget(owner, key)) == "function"
  if method and not is_own_field then
    return (method(owner, ...))
  elseif kind == "hit" then
    return (call_on_node(owner.node, key, ...))
  elseif is_own_field or HAS_FUNCTIONS[kind] then
    return (calls.value(access.field(owner, key, name), key, ...))
  elseif kind == "list" and containers.count(owner) == 0 and METHODS.map[standard] then
    -- An empty table from Lua arrives as a list, whatever it was meant to be.
    return (METHODS.map[standard](collections.map(), ...))
  end
  refuse_method(owner, kind, name, key, standard, select("#", ...))
end

function calls.log(instance, ...)
  local shown = {}
  for i = 1, select("#", ...) do
    shown[i] = values.show((select(i, ...)))
  end
  builtins.personal.log(instance, table.concat(shown, " "))
end

return calls
