local home, phase

function start(node)
  home, phase = node.y, node.x
end

function fixed_update(node, dt)
  node.y = home + math.sin(time * 2 + phase) * 0.5
  node.roll += dt * 0.3
end
