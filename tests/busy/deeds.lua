-- What a busy game does to its toys.
local diary = require("diary")

local deeds = { zeal = 1, reach = 5 }

local random = math.random
local function pick(list) return list[random(#list)] end
local function between(low, high) return low + (high - low) * random() end
local function place() return vec2(between(-deeds.reach, deeds.reach), between(0.3, 2)) end
local function nudge() return vec2(between(-5, 5), between(-5, 5)) end
local function flip() return random() < 0.5 end

local PREFABS = {
  "ball", "ball", "ball", "ball", "box", "box", "box", "mute", "mute", "bullet", "bullet",
  "feather", "pill", "leaner", "lift", "peg", "ledge", "sensor", "dumbbell", "bowl", "lantern",
  "fountain",
}
local LAYERS = { "default", "debris", "player" }

function deeds.spawn()
  local prefab = pick(PREFABS)
  if prefab == "bullet" then
    local bullet = spawn(prefab, place())
    set_velocity(bullet, nudge() * 4)
    return bullet
  end
  local opts = { {}, {}, { rotation = between(0, 90) }, { tags = { "toy", "red" } } }
  return spawn(prefab, place(), pick(opts))
end

function deeds.anyone()
  return count("toy") > 0 and pick(find_tagged("toy")) or deeds.spawn()
end

function deeds.look(node)
  local opts = pick({ {}, {}, { triggers = true }, { tag = "red" }, { layers = pick(LAYERS) } })
  local hit = raycast(node, nudge(), 6, opts)
  if hit then
    diary.write("ray", node.id, hit.node.id, hit.part.id, hit.distance, hit.nx, hit.ny)
  end
end

local DEEDS = {
  spawn = deeds.spawn,
  destroy = function(a) destroy(a) end,
  flash = function() destroy(deeds.spawn()) end,
  disable = function(a)
    a.enabled = false
  end,
  enable = function(a) a.enabled = true end,
  teleport = function(a) teleport(a, place()) end,
  move = function(a) a.x = a.x + between(-0.1, 0.1) end,
  turn = function(a) a.roll = between(0, 90) end,
  scale = function(a) a.scale = between(0.7, 1.3) end,
  layer = function(a) a.layer = pick(LAYERS) end,
  tag = function(a) (flip() and a.add_tag or a.remove_tag)(a, "red") end,
  bounce = function(a) a.collider.restitution = pick({ 0, 0.4, 0.9 }) end,
  rub = function(a) a.collider.friction = random() end,
  reshape = function(a) a.collider.shape = pick({ "circle", "box", "capsule" }) end,
  sense = function(a) a.collider.trigger = not a.collider.trigger end,
  mute = function(a) a.collider.enabled = not a.collider.enabled end,
  retype = function(a) a.body.type = pick({ "dynamic", "dynamic", "kinematic", "static" }) end,
  weigh = function(a) a.body.mass = between(0.5, 3) end,
  float = function(a) set_gravity_scale(a, between(0, 2)) end,
  lock = function(a) a.body.lock_rotation = flip() and "z" or "" end,
  sweep = function(a) a.body.ccd = flip() end,
  reparent = function(a, b) a.parent = flip() and b or nil end,
  add_part = function(a) spawn("peg", a.world_position + vec2(0.4, 0), { parent = a }) end,
  split = function(a) assembly.split(a, { a:children()[1] }):add_tag("toy") end,
  merge = function(a, b) assembly.merge(a, b) end,
  join = function(a, b)
    local kind = pick({ "hinge", "fixed", "spring", "rope" })
    a:set_joint({ kind = kind, target = flip() and b or nil, break_force = 200 })
  end,
  ignore = function(a, b) physics.ignore_pair(a, b, flip()) end,
  shove = function(a) apply_impulse(a, nudge()) end,
  push = function(a) apply_force(a, nudge() * 10) end,
  blast = function(a) explode(a, 2, 2) end,
  sleep = function(a) sleep(a) end,
  wake = function(a) wake(a) end,
  feel = function(a) diary.write("feel", a.grounded, #assembly.impacts(a)) end,
  sight = function(a, b) diary.write("sight", line_of_sight(a, b)) end,
  lean = function(a) a:attach("leaner.lua") end,
}

local NAMES = {}
for name in pairs(DEEDS) do NAMES[#NAMES + 1] = name end

local function toy_or_anyone(node)
  return exists(node) and node:has_tag("toy") and flip() and node or deeds.anyone()
end

function deeds.meddle(chance, a, b)
  if random() > chance * deeds.zeal then return end
  a, b = toy_or_anyone(a), toy_or_anyone(b)
  local name = pick(NAMES)
  local ok, refusal = pcall(DEEDS[name], a, b)
  diary.write(ok and "did" or "refused", name, a.id, b.id, refusal and not ok and refusal or "")
  if exists(a) then deeds.look(a) end
end

return deeds
