-- Bobs until it is taken, and flies to a player who holds M nearby.
local POINTS = 10
local MAGNET_REACH = 200 -- pixels

function fixed_update(gem)
  local player = find("player")
  if input.key("m") and distance(gem, player) < MAGNET_REACH then
    set_velocity(gem, direction(gem, player) * 300)
  else
    set_velocity(gem, vec2(0, math.cos(time * 4 + gem.id) * 18))
  end
end

function on_trigger_enter(gem, other)
  if other:has_tag("player") then
    award(POINTS)
    destroy(gem)
  end
end
