local GROWTH = { food = 0.31, rest = 0.173, talk = 0.229 }
local WAYS = { food = vec2(1, 0), rest = vec2(-1, 1), talk = vec2(0, -1) }
local needs

function start(node)
  needs = { food = node.x * 0.0413, rest = node.y * 0.1171, talk = 0.5077 }
end

function fixed_update(node, dt)
  local worst, most = nil, -math.huge
  for name, need in pairs(needs) do
    needs[name] = need + GROWTH[name] * dt
    if need > most then worst, most = name, need end
  end
  needs[worst] -= 0.7 * dt
  node.position += WAYS[worst] * dt
end
