local LIFE, FLOOR = 30, -50
local age = 0

function fixed_update(node)
  age += 1
  if age >= LIFE or node.y < FLOOR then destroy(node) end
end
