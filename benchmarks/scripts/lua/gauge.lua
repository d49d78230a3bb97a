local readings = { 0, 0, 0, 0, 0, 0, 0, 0 }
local count = 0

function fixed_update(node)
  readings[count % #readings + 1] = (count * 7 + node.x) % 11
  count += 1
  local total, peak = 0, 0
  for _, reading in ipairs(readings) do
    total += reading
    peak = math.max(peak, reading)
  end
  node.roll = (total / #readings + peak) / 10
end
