-- Circles its roost, and swoops at a player whom it can see. Change a number, and save.
local SIGHT = 170 -- pixels
local SPEED = 110 -- pixels a second

local roost

function start(bat)
  roost = bat.position
end

function fixed_update(bat)
  local player = find("player")
  local goal = roost + vec2(math.cos(time * 1.5) * 70, math.sin(time * 3) * 20)
  if distance(bat, player) < SIGHT and line_of_sight(bat, player) then
    goal = player.position
  end
  set_velocity(bat, direction(bat, goal) * math.min(SPEED, distance(bat, goal) * 6))
end
