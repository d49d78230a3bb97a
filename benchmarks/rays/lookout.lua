local RAYS, REACH, SWEEP = 4, 8, 0.02
reading = 0

function fixed_update(node)
  local sum = 0
  for i = 0, RAYS - 1 do
    local angle = tick * SWEEP + i * 2 * math.pi / RAYS
    local hit = raycast(node, vec2(math.cos(angle), math.sin(angle)), REACH)
    if hit then
      sum += hit.distance + hit.normal.y
      if hit.node:has_tag("lookout") then sum += 1 end
    else
      sum += REACH
    end
  end
  reading = sum
end
