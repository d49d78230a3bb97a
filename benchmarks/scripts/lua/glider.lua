local home, progress

local function curve(a, b, c, t)
  return a:lerp(b, t):lerp(b:lerp(c, t), t)
end

local function ease(t)
  return t * t * (3 - 2 * t)
end

function start(node)
  home, progress = node.position, node.x / 25
end

function fixed_update(node, dt)
  progress = (progress + dt * 0.7) % 2
  node.position = curve(home, home + vec2(2, 5), home + vec2(6, 0), ease(math.abs(progress - 1)))
end
