local SWING, RATE = 1.5, 2.3
local state, pause

local function rest(following)
  state = "resting"
  after(pause, function()
    state = following
  end)
end

function start(node)
  pause = 0.31 + node.x / 16
  rest("opening")
end

function fixed_update(node, dt)
  if state == "opening" then
    node.roll += RATE * dt
    if node.roll >= SWING then rest("closing") end
  elseif state == "closing" then
    node.roll -= RATE * dt
    if node.roll <= 0.1 then rest("opening") end
  end
end
