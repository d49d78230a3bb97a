local REACH = 4
local ROCKS = {
  vec2(3.5, 2.4), vec2(8.5, 7.3), vec2(13.5, 1.6), vec2(17.5, 5.7), vec2(22.5, 8.4), vec2(27, 3.3),
}

function fixed_update(node, dt)
  local here, steer = node.position, vec2(1, 0)
  for _, rock in ipairs(ROCKS) do
    local away = here - rock
    local range = away:length()
    if range < REACH then
      steer += away * ((REACH - range) / REACH)
    end
  end
  node.position = here + steer * dt
end
