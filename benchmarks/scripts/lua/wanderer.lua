local dice
local heading = vec2(1, 0)

-- Its own generator, which gives the same numbers in every engine.
local function roll_dice()
  dice = dice * 75 % 65537
  return dice / 65537
end

function start(node)
  dice = 1 + node.x + node.y * 25
  every(0.25 + node.y / 16, function()
    local angle = roll_dice() * 2 * math.pi
    heading = vec2(math.cos(angle), math.sin(angle)) * (1 + roll_dice())
  end)
end

function fixed_update(node, dt)
  node.position += heading * dt
end
