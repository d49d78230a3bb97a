local GRAVITY, KICK, WIDTH = 9.81, 5.3, 25.3
local across, climb = 2.3, 0

function fixed_update(node, dt)
  climb -= GRAVITY * dt
  local x, y = node.x + across * dt, node.y + climb * dt
  if y < -1 then
    y, climb = -1, math.max(-climb * 0.8, KICK)
  end
  if x < -0.5 or x > WIDTH then
    across = -across
  end
  node.position = vec2(x, y)
end
