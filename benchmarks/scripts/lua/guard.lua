local SIGHT, PATIENCE = 5, 0.71
local state, chased, post = "watch", 0, nil

local function intruder()
  return vec2(12 + 13 * math.sin(time * 1.3), 4.5)
end

function start(node)
  post = node.position
end

function fixed_update(node, dt)
  if state == "watch" then
    if distance(node, intruder()) < SIGHT then state, chased = "chase", 0 end
  elseif state == "chase" then
    node.position = node.position:lerp(intruder(), dt)
    chased += dt
    if chased > PATIENCE then state = "return" end
  else
    node.position = node.position:lerp(post, 5 * dt)
    if distance(node, post) < 0.1 then state = "watch" end
  end
end
