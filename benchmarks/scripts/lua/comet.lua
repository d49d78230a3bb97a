local STRETCH = 0.6
local sun

function start(node)
  sun = node.position
end

-- Kepler's equation, by Newton's method.
function fixed_update(node)
  local mean = time + sun.x
  local angle, off = mean, 1
  while math.abs(off) > 0.001 do
    off = (angle - STRETCH * math.sin(angle) - mean) / (1 - STRETCH * math.cos(angle))
    angle -= off
  end
  node.position = sun + vec2(math.cos(angle) - STRETCH, 0.8 * math.sin(angle)) * 3
end
