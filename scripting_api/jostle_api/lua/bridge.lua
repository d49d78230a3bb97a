-- Calls into Python. A refusal there becomes an error here, so that it keeps the script's line.

local wire = require("wire")

local call_python = require("python_side").call

-- What Python answers; the order is that of `Outcome` in bridge.py.
local DONE, REFUSED = 0, 1

local bridge = {
  -- Set while Ctrl-C unwinds: nothing may catch it or start another hook.
  interrupted = false,
}

--- Calls the Python function with this number.
function bridge.call(number, ...)
  local outcome, strings = call_python(number, (wire.write(...)))
  if outcome == DONE then
    return (wire.read(strings))
  elseif outcome == REFUSED then
    error(strings, 0)
  end
  bridge.interrupted = true
  error("interrupted", 0)
end

-- Function 0 answers with the numbers of the others.
local numbers = bridge.call(0)

--- Calls one of the host's services by name.
function bridge.ask(service, ...)
  return (bridge.call(numbers[service], ...))
end

return bridge
