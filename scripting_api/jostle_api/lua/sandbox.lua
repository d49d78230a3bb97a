-- All that a script can reach by name.

local builtins = require("builtins")
local dispatch = require("dispatch")
local kinds = require("kinds")
local libraries = require("safe_libraries")
local safe_base = require("safe_base")
local spelling = require("spelling")
local top_level = require("top_level")

local shared = { time = 0, tick = 0, camera = require("camera") }
local sandbox = { shared = shared }

local private_libraries = setmetatable({}, { __mode = "k" })

function sandbox.is_private_library(value)
  return private_libraries[value] == true
end

--- A new table, which is a private copy of a library if `t` is one.
function sandbox.empty_like(t)
  local empty = {}
  if private_libraries[t] then
    private_libraries[setmetatable(empty, debug.getmetatable(t))] = true
  end
  return empty
end

local function current_scope()
  return top_level.scope or dispatch.current()
end

-- `function math.clamp()` is a common habit. It gives the script a copy of the library to itself.
local function extend_privately(name, library, key, value)
  local scope = current_scope()
  local copy = rawget(scope.globals, name)
  if not private_libraries[copy] then
    copy = setmetatable({}, debug.getmetatable(library).for_copies)
    for member, held in next, safe_base.contents_of[library] do
      copy[member] = held
    end
    private_libraries[copy] = true
    rawset(scope.globals, name, copy)
    for slot, held in next, scope.locals do
      scope.locals[slot] = rawequal(held, library) and copy or held
    end
  end
  copy[key] = value
end

local function read_only(name, contents)
  local metatable = { __index = contents, for_copies = kinds.lock(name, { __index = contents }) }
  function metatable.__newindex(library, key, value)
    extend_privately(name, library, key, value)
  end
  local library = setmetatable({}, kinds.define("record", metatable))
  safe_base.contents_of[library] = contents
  return library
end

local function with_any_spelling(name, members)
  local member_name = spelling.matcher(members)
  return setmetatable(members, {
    __index = function(_, key)
      return members[member_name(key) or spelling.no_such_field(name, key, { members })]
    end,
  })
end

for name, value in pairs(safe_base.functions) do
  shared[name] = value
end
for name, library in pairs(libraries) do
  shared[name] = read_only(name, library)
end
for name, value in pairs(builtins.globals) do
  shared[name] = type(value) == "table" and read_only(name, with_any_spelling(name, value)) or value
end

local supplied_functions = {}
for _, value in pairs(shared) do
  for _, member in pairs(safe_base.contents_of[value] or { value }) do
    supplied_functions[member] = type(member) == "function"
  end
end

--- Whether it is a builtin or a library's function, which is the same for every script.
function sandbox.is_supplied_function(fn)
  return supplied_functions[fn] == true
end

local builtin_name = spelling.matcher(builtins.globals)
setmetatable(shared, {
  __index = function(_, key)
    -- `Count` and `UP` are a script's own names, not spellings of builtins.
    local name = builtin_name(key)
    if name and key:byte() == name:byte() then
      shared[key] = shared[name]
      return shared[name]
    end
  end,
})

local string_methods = {}
for name, fn in pairs(libraries.string) do
  string_methods[name] = fn
end
setmetatable(string_methods, {
  __index = function(_, key)
    local scope = current_scope()
    local copy = scope and rawget(scope.globals, "string")
    return private_libraries[copy] and rawget(copy, key) or nil
  end,
})
local string_metatable = getmetatable("")
string_metatable.__index, string_metatable.__metatable = string_methods, "string"

--- What a file's globals fall back on. `hidden` names the builtins that it uses as variables of its
--- own, so that `count = (count or 0) + 1` starts from nil.
function sandbox.fallback(hidden)
  if next(hidden) == nil then
    return shared
  end
  return function(_, key)
    if not hidden[key] then
      return shared[key]
    end
  end
end

return sandbox
