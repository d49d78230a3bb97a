local WAVES = 4
local level

function start(node)
  level = node.y
end

function fixed_update(node)
  local height = 0
  for wave = 1, WAVES do
    height += math.sin(node.x * wave * 0.3 + time * wave) / wave
  end
  node.y = level + height
  node.roll = height * 0.2
end
