-- Calls into Python. A refusal there becomes an error here, so that it keeps the script's line.

local wire = require("wire")

local call_python = require("python_side").call

-- What Python answers; the order is that of `Outcome` in bridge.py.
local DONE, REFUSED = 0, 1
-- Requests that bridge.py answers itself.
local POLL, LIFT_CAP, RESTORE_CAP = -2, -3, -4

local bridge = {
  -- Set while Ctrl-C unwinds: nothing may catch it or start another hook.
  interrupted = false,
}

local function fail(outcome, message)
  if outcome == REFUSED then
    error(message, 0)
  end
  bridge.interrupted = true
  error("interrupted", 0)
end

--- Calls the Python function with this number on what `wire.write` has written.
function bridge.send(number, written, wants_collections)
  local outcome, strings = call_python(number, written)
  if outcome ~= DONE then
    fail(outcome, strings)
  end
  return (wire.read(strings, wants_collections))
end

function bridge.call(number, ...)
  return (bridge.send(number, (wire.write(...))))
end

--- Lets Python notice Ctrl-C. Returns the seconds that it has spent on calls from Lua so far.
function bridge.poll()
  return (call_python(POLL, ""))
end

--- Runs the runtime's own `fn` without the hard stop on memory, which scripts may have reached.
function bridge.uncapped(fn)
  call_python(LIFT_CAP, "")
  local ok, result = pcall(fn)
  call_python(RESTORE_CAP, "")
  if not ok then
    error(result, 0)
  end
  return result
end

-- Function 0 answers with the numbers of the others.
local numbers = bridge.call(0)

--- Calls one of the host's services by name.
function bridge.ask(service, ...)
  return (bridge.call(numbers[service], ...))
end

local function results(outcome, ...)
  if outcome ~= DONE then
    fail(outcome, ...)
  end
  return ...
end

--- A service that takes and gives only numbers, text, booleans and nil, as a function that does
--- without the wire. It is several times quicker, and costs no steps.
function bridge.direct(service)
  local number = numbers[service]
  return function(...)
    return results(call_python(number, nil, ...))
  end
end

return bridge
