-- How much memory scripts use, against their limit.

local failures = require("failures")
local LIMIT = require("settings").limits.memory

local memory = { LIMIT = LIMIT }

local runtime_bytes = 0
local alive = 0 -- after the last full collection
local queued = 0 -- in events that wait in Python

--- Leaves what is allocated so far out of the scripts' account.
function memory.open_account()
  runtime_bytes = collectgarbage("count") * 1024
end

--- Garbage included.
function memory.in_use()
  return collectgarbage("count") * 1024 - runtime_bytes
end

function memory.alive()
  collectgarbage()
  alive = memory.in_use()
  return alive
end

--- Collects only when much has been allocated since the last time, or a game that lives just under
--- its limit would do little else.
function memory.is_over(bytes)
  return memory.in_use() > math.max(bytes, alive + LIMIT / 16) and memory.alive() > bytes
end

function memory.failure(frames)
  local message = "scripts use more than the limit of %.4g MB of memory (limits: memory)"
  return failures.new("limit-memory", message:format(LIMIT / 2 ^ 20), frames)
end

--- Counts an event's data, for which there must be room when it comes back in the next tick.
function memory.queue(bytes)
  if queued + bytes > LIMIT / 2 then
    error("emit: the events of this tick need more memory than scripts have (limits: memory)", 0)
  end
  queued = queued + bytes
end

function memory.forget_queue()
  queued = 0
end

return memory
