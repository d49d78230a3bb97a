defaults = { lanes = 100 }
local SPEED, LANE_WIDTH = 30, 2

function fixed_update()
  for lane = 0, params.lanes - 1 do
    spawn("bullet", vec2(0, lane * LANE_WIDTH), { body = { velocity = vec2(SPEED, lane % 3) } })
  end
end
