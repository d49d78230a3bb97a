local STIFFNESS, DAMPING = 12, 1.5
local anchor
local motion = vec2(3, 0)

function start(node)
  anchor = node.position
end

function fixed_update(node, dt)
  local pull = (anchor + vec2(0, math.sin(time)) - node.position) * STIFFNESS
  motion += (pull - motion * DAMPING) * dt
  node.position += motion * dt
end
