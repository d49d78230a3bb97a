defaults = { height = 6, limit = 8 }
local pid = { gain = 9, drift = 2, brake = 4, sum = 0, last = 0 }
local climb = 0

local function control(loop, off, dt)
  loop.sum += off * dt
  local change = (off - loop.last) / dt
  loop.last = off
  return loop.gain * off + loop.drift * loop.sum + loop.brake * change
end

function fixed_update(node, dt)
  local lift = control(pid, params.height + math.sin(time + node.x) - node.y, dt)
  climb += (math.max(-params.limit, math.min(params.limit, lift)) - climb - 2) * dt
  node.y += climb * dt
end
