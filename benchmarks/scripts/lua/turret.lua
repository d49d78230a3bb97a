local TURN, RELOAD = 2, 0.41
local cooldown = 0

function fixed_update(node, dt)
  local gap = vec2(12 + 9 * math.cos(time), 20) - node.position
  local off = math.atan2(gap.y, gap.x) - node.roll
  node.roll += math.max(-TURN * dt, math.min(TURN * dt, off))
  cooldown -= dt
  if cooldown <= 0 and math.abs(off) < 0.1 then
    cooldown = RELOAD
    node.position -= gap:normalized() * 0.1
  end
end
