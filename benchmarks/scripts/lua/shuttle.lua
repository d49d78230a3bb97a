local speed = 2

function start(node)
  every(0.5 + node.x / 16, function()
    speed = -speed
  end)
end

function fixed_update(node, dt)
  node.x += speed * dt
end
