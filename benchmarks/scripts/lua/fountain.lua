local drops = {}
local charge = 0

function fixed_update(node, dt)
  charge += dt * (3.137 + node.x / 9.1)
  if charge >= 1 then
    charge -= 1
    table.insert(drops, { height = 0, speed = 4.1 })
  end
  local total = 0
  for _, drop in ipairs(drops) do
    drop.speed -= 9.81 * dt
    drop.height += drop.speed * dt
    total += drop.height
  end
  if #drops > 0 and drops[1].height < 0 then
    table.remove(drops, 1)
  end
  node.y = total
end
