-- Turns a Lua error into a record of its message and the user's own frames.

local bridge = require("bridge")
local text = require("text")

local failures = {}

local Failure = {}
local MAX_LEVELS, MAX_FRAMES, MAX_MESSAGE = 60, 12, 10000

-- The last error that left a coroutine, whose frames are not on the stack that the handler sees.
local escaped

--- Whether a chunk name is that of a user's file. units.py makes them.
function failures.is_users(source)
  return source:sub(1, 1) == "@"
end

function failures.is_lua_script(source)
  return failures.is_users(source) and not source:find("%?%d+$")
end

--- The user's frames, innermost first.
function failures.frames(thread)
  local frames = {}
  for level = 0, MAX_LEVELS do
    local info
    if thread then
      info = debug.getinfo(thread, level, "Sln")
    else
      info = debug.getinfo(level, "Sln")
    end
    if not info or #frames == MAX_FRAMES then
      break
    elseif failures.is_users(info.source) then
      local line = info.currentline > 0 and info.currentline or info.linedefined
      frames[#frames + 1] = { chunk = info.source, line = line, name = info.name }
    end
  end
  return frames
end

function failures.new(code, message, frames)
  local failure = { code = code, message = message, frames = frames or failures.frames() }
  return (setmetatable(failure, Failure))
end

function failures.stack_overflow(frames)
  return failures.new("limit-stack", "stack overflow; is a recursion endless?", frames)
end

--- Whether this is how the VM says that a stack is full.
function failures.means_overflow(message)
  return type(message) == "string"
    and (message:sub(-14) == "stack overflow" or message == "error in error handling")
end

function failures.is(value)
  return debug.getmetatable(value) == Failure
end

function failures.note_escape(thread, value)
  escaped = { value = value, frames = failures.frames(thread) }
end

local function message_of(value)
  local readable, message = pcall(text.show, value)
  return readable and message:sub(1, MAX_MESSAGE) or "an error that cannot be shown"
end

--- The message handler of every protected call into a script.
function failures.handler(value)
  if failures.is(value) then
    return value
  elseif type(value) == "userdata" then
    -- Only Ctrl-C can raise in Python outside the bridge's own guard.
    bridge.interrupted = true
  end
  local frames = failures.frames()
  if escaped and rawequal(escaped.value, value) then
    for i, frame in ipairs(escaped.frames) do
      table.insert(frames, i, frame)
    end
  end
  escaped = nil
  return failures.new("runtime", message_of(value), frames)
end

--- A frame at the start of `fn`, for an error that left no stack behind.
function failures.frames_at(fn)
  local info = debug.getinfo(fn, "S")
  if not failures.is_users(info.source) then
    return {}
  end
  return { { chunk = info.source, line = math.max(info.linedefined, 1) } }
end

return failures
