local LIFE = 30
local age = 0

function fixed_update(node)
  age += 1
  if age >= LIFE then destroy(node) end
end
