-- A hundred lines of an ordinary enemy: constants, params, a class, a table of states, timers.
defaults = { reach = 6, pace = 2.5 }

local VERSION = 0
local MAX_HP = 10
local TURN_RATE = 4
local COOLDOWN = 0.4

local stats = { hp = MAX_HP, shots = 0, hits = 0 }
local route = { vec2(0, 0), vec2(4, 0), vec2(4, 3) }
local next_stop = 1
local cooling = 0
local mode = "patrol"
local home
local gun

local Gun = {}
Gun.__index = Gun

function Gun.new(ammo)
  return setmetatable({ ammo = ammo }, Gun)
end

function Gun:fire()
  if self.ammo == 0 then return false end
  self.ammo -= 1
  return true
end

function Gun:refill()
  self.ammo = 12
end

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local function turn_to(node, way, dt)
  local wanted = math.atan2(way.y, way.x)
  node.roll += clamp(wanted - node.roll, -TURN_RATE * dt, TURN_RATE * dt)
end

local function walk_to(node, point, dt)
  local way = point - node.position
  local gap = way:length()
  node.position += way:normalized() * math.min(gap, params.pace * dt)
  turn_to(node, way, dt)
  return gap < 0.1
end

local function look_round()
  if math.random() < 0.2 then mode = "attack" end
end

local states = {}

function states.patrol(node, dt)
  if walk_to(node, home + route[next_stop], dt) then
    next_stop = next_stop % #route + 1
  end
end

function states.attack(_, dt)
  cooling -= dt
  if cooling > 0 then return end
  cooling = COOLDOWN
  if gun:fire() then
    stats.shots += 1
  else
    mode = "rest"
  end
end

function states.rest(node, dt)
  if walk_to(node, home, dt) then
    gun:refill()
    mode = "patrol"
  end
end

function start(node)
  home = node.position
  gun = Gun.new(12)
  every(0.5, look_round)
end

function fixed_update(node, dt)
  states[mode](node, dt)
end

function on_collision_enter(node, other, hit)
  if not other:has_tag("bullet") then return end
  stats.hits += 1
  stats.hp -= math.max(1, math.floor(hit.speed / 2))
  if stats.hp <= 0 then destroy(node) end
end

function version()
  return VERSION
end
