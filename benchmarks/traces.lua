-- Counts what LuaJIT compiles and what it gives up on. Returns a function that reports it.

local util = require("jit.util")

local compiled, aborted = 0, 0
local refused = {} -- "file:line" → where a trace that was aborted began
local beginning

local function opcode(place)
  return util.funcbc(place.fn, place.pc) % 256
end

jit.attach(function(event, _, fn, pc, parent)
  if event == "start" then
    beginning = not parent and { fn = fn, pc = pc }
    if beginning then
      beginning.opcode = opcode(beginning)
    end
  elseif event == "stop" then
    compiled = compiled + 1
  elseif event == "abort" then
    aborted = aborted + 1
    if beginning then
      refused[util.funcinfo(beginning.fn, beginning.pc).loc] = beginning
    end
  end
end, "trace")

return function()
  local blacklisted = {}
  for name, place in pairs(refused) do
    -- LuaJIT blacklists a loop or a function by giving it the next opcode, which is never compiled.
    -- A loop over `next` gets the one before.
    if math.abs(opcode(place) - place.opcode) == 1 then
      blacklisted[#blacklisted + 1] = name
    end
  end
  return compiled, aborted, table.concat(blacklisted, "\n")
end
