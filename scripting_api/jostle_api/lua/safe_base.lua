-- Lua's base functions and coroutines, so made that they cannot catch a limit, spoil the runtime's
-- values or tell one process from another.

local budget = require("budget")
local copies = require("copies")
local failures = require("failures")
local handles = require("handles")
local hit = require("hit")
local kinds = require("kinds")
local ordered = require("ordered")
local platform = require("platform")
local text = require("text")
local top_level = require("top_level")

local metatable_of = debug.getmetatable
local Color, Vec = require("color").metatable, require("vec3").metatable
local NOTHING = {}

local base = {
  assert = platform.assert, error = error, getmetatable = getmetatable, ipairs = platform.ipairs,
  rawequal = rawequal, rawget = rawget, select = select, setmetatable = platform.setmetatable,
  tonumber = tonumber, type = type, unpack = platform.unpack, _VERSION = "Lua 5.1",
}

local safe = {
  functions = base,
  -- What `pairs` shows of a read-only library.
  contents_of = {},
  -- Coroutines and iterators that have begun: a reload must keep these.
  begun = setmetatable({}, { __mode = "k" }),
}

local function check_type(function_name, wanted, value)
  if type(value) ~= wanted then
    local message = "bad argument #1 to '%s' (%s expected, got %s)"
    error(message:format(function_name, wanted, type(value)), 0)
  end
end

function base.pairs(t)
  check_type("pairs", "table", t)
  if safe.contents_of[t] or hit.is(t) or handles.record(t) then
    -- The loop would hand a script the library's own table, or a hit's or a node's hidden fields.
    return base.next, t, nil
  end
  return (ordered.pairs(t)), t, nil
end

function base.next(t, key)
  check_type("next", "table", t)
  if hit.is(t) then
    t = hit.fields(t)
  elseif handles.record(t) then
    t = NOTHING
  end
  local following, value = ordered.next(safe.contents_of[t] or t, key)
  return following, value
end

--- For functions that write past metatables.
function safe.check_writable(function_name, t)
  if type(t) == "table" and not kinds.is_container(t) then
    error(("%s: %s cannot be changed"):format(function_name, kinds.describe(t)), 0)
  end
end

--- Stands around the `t` of `t[1] = …`, or of `t.field[i] = …`: see rewriter/guards.py.
--- `holder` is the rewriter's name for `t`.
function safe.writable(t, holder, field)
  local metatable = metatable_of(t)
  if type(t) ~= "table" then
    error(("attempt to index local '%s' (a %s value)"):format(holder, type(t)), 2)
  elseif metatable == nil then
    return t
  elseif field then
    copies.refuse_change(t, field)
  elseif metatable == Vec or metatable == Color or metatable == hit.metatable then
    metatable.__newindex()
  end
  return t
end

function base.rawset(t, key, value)
  safe.check_writable("rawset", t)
  return (rawset(t, key, value))
end

local serial_of, serials = setmetatable({}, { __mode = "k" }), 0
local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }
safe.HAS_ADDRESS = HAS_ADDRESS

function base.tostring(value)
  local kind, metatable = type(value), metatable_of(value)
  if kind == "number" then
    return (text.number(value))
  elseif not HAS_ADDRESS[kind] or metatable and rawget(metatable, "__tostring") then
    return (tostring(value))
  elseif not serial_of[value] then
    serials = serials + 1
    serial_of[value] = serials
  end
  return (("%s: 0x%08x"):format(kind, serial_of[value]))
end

--- An error as a script may see it: without a place in the runtime's own files.
local function for_script(caught)
  if type(caught) == "string" then
    return (string.gsub(caught, "^jostle/[%w_.]+:%d+: ", ""))
  end
  return failures.is(caught) and caught.message or caught
end

local function screened(ok, ...)
  if ok then
    return ok, ...
  end
  local caught = ...
  budget.rethrow_if_fatal(caught)
  return false, for_script(caught)
end

function base.pcall(...)
  return screened(pcall(...))
end

function base.xpcall(fn, handler, ...)
  return screened(xpcall(fn, function(caught)
    if budget.is_fatal(caught) then
      return caught
    end
    -- A handler that fails would be called again for its own error, until the stack is full.
    return (select(2, pcall(handler, for_script(caught))))
  end, ...))
end

local coroutines = { status = coroutine.status }
safe.coroutine = coroutines

function coroutines.create(fn)
  check_type("create", "function", fn)
  local scope = top_level.scope
  if scope then
    scope.coroutines = scope.coroutines or {}
    table.insert(scope.coroutines, fn)
  end
  return (coroutine.create(fn))
end

-- Each coroutine that resumes another takes some of the machine's stack, which LuaJIT never checks.
local MAX_NESTED = 60
local nested = 0

local function resumed(thread, ok, ...)
  nested = nested - 1
  if not ok and coroutine.status(thread) == "dead" then
    failures.note_escape(thread, for_script((...)))
  end
  return screened(ok, ...)
end

function coroutines.resume(thread, ...)
  check_type("resume", "thread", thread)
  if nested == MAX_NESTED then
    budget.overflow()
  end
  safe.begun[thread] = true
  nested = nested + 1
  return resumed(thread, coroutine.resume(thread, ...))
end

local function unwrapped(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

local function identity(...)
  return ...
end

function coroutines.wrap(fn)
  check_type("wrap", "function", fn)
  local thread = coroutines.create(fn)
  local function wrapper(...)
    safe.begun[wrapper] = true
    -- Not a tail call, which would drop the caller's frame from an error.
    return identity(unwrapped(coroutines.resume(thread, ...)))
  end
  return wrapper
end

function coroutines.running()
  local thread, is_main = coroutine.running()
  return not is_main and thread or nil
end

function coroutines.yield(...)
  local thread = coroutines.running()
  if not thread or top_level.scope and top_level.scope.thread == thread then
    error("attempt to yield from outside a coroutine", 0)
  end
  return coroutine.yield(...)
end

--- Wraps a returned call, so that it is no tail call and its caller stays in a traceback.
safe.pass = identity

return safe
