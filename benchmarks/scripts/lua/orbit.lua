defaults = { radius = 2, rate = 1.5 }
local centre, angle

function start(node)
  centre, angle = node.position, node.y
end

function fixed_update(node, dt)
  angle += params.rate * dt
  node.position = centre + vec2(math.cos(angle), math.sin(angle)) * params.radius
end
