-- The workload in LÖVE, without a window. Takes the count, the warm-up and the timed ticks.
local print_sample = dofile(love.filesystem.getSource() .. "/../../love_sample.lua")

local GRAVITY, RISE, STIFFNESS, DAMPING = 9.81, 3, 1, 0.4

local world
local drones = {}

local function add_drone(x, y, speed)
  local body = love.physics.newBody(world, x, y, "dynamic")
  love.physics.newFixture(body, love.physics.newCircleShape(0.5))
  body:setMass(1)
  body:setLinearVelocity(0, speed)
  drones[#drones + 1] = { body = body, target = y + RISE }
end

local function tick()
  for _, drone in ipairs(drones) do
    local body = drone.body
    local _, vy = body:getLinearVelocity()
    body:applyForce(0, GRAVITY + STIFFNESS * (drone.target - body:getY()) - DAMPING * vy)
  end
  world:update(1 / 60)
end

function love.load(arguments)
  local count, warmup, ticks = unpack(arguments)
  love.physics.setMeter(1)
  world = love.physics.newWorld(0, -GRAVITY, false)
  for n = 0, count - 1 do
    add_drone(2 * (n % 100), 2 * math.floor(n / 100), n % 5 - 2)
  end

  print_sample(tonumber(warmup), tonumber(ticks), tick, function()
    local heights = {}
    for i, drone in ipairs(drones) do
      heights[i] = drone.body:getY()
    end
    return heights
  end)
end
