local GRAVITY, RISE, STIFFNESS, DAMPING = 9.81, 3, 1, 0.4
local target

function start(node)
  target = node.y + RISE
end

function fixed_update(node)
  apply_force(node, 0, GRAVITY + STIFFNESS * (target - node.y) - DAMPING * node.vy, 0)
end
