local LINKS, LINK = 5, 0.4
local home
local joints = {}

function start(node)
  home = node.position
  for i = 1, LINKS do
    joints[i] = home - vec2(i * LINK, 0)
  end
end

function fixed_update(node)
  local ahead = home + vec2(math.sin(time), 1 - math.cos(time)) * 3
  for i = 1, LINKS do
    ahead += (joints[i] - ahead):normalized() * LINK
    joints[i] = ahead
  end
  node.position = ahead
end
