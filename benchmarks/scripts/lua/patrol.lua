local SPEED = 3.1
local route
local leg = 1

function start(node)
  local home = node.position
  route = { home + vec2(2, 0), home + vec2(2, 1 + node.y / 4), home + vec2(-1, 2), home }
end

function fixed_update(node, dt)
  local gap = route[leg] - node.position
  if gap:length() <= SPEED * dt then
    node.position = route[leg]
    leg = leg % #route + 1
  else
    node.position += gap:normalized() * SPEED * dt
  end
end
