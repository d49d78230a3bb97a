local STOPS = { 3, 6, 1, 0 }
local ground, pause, goal

local function visit(stop)
  goal = ground + STOPS[stop]
  after(pause, function()
    visit(stop % #STOPS + 1)
  end)
end

function start(node)
  ground, pause = node.y, 0.31 + node.x / 16
  visit(1)
end

function fixed_update(node, dt)
  node.y += (goal - node.y) * 4 * dt
end
