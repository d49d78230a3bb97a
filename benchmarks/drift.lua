local DRIFT = 2

function fixed_update(node, dt)
  node.y += DRIFT * dt
end
