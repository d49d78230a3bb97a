-- The workload in LÖVE, without a window. Takes the count, the warm-up and the timed ticks.
local print_sample = dofile(love.filesystem.getSource() .. "/../../love_sample.lua")

local RAYS, REACH, SWEEP, RADIUS, AISLE = 4, 8, 0.02, 0.4, 25
local KINDS = { "crate", "post", "crate", "crate", "coin", "post", "crate" }

local world
local lookouts, readings, ticked = {}, {}, 0

local function add_prop(kind, x, y, angle)
  local body = love.physics.newBody(world, x, y, "static")
  body:setAngle(angle)
  local shape = kind == "crate" and love.physics.newRectangleShape(1.6, 0.8)
    or love.physics.newCircleShape(RADIUS)
  love.physics.newFixture(body, shape):setSensor(kind == "coin")
end

local function add_lookout(x, y, speed)
  local body = love.physics.newBody(world, x, y, "dynamic")
  love.physics.newFixture(body, love.physics.newCircleShape(RADIUS)):setUserData("lookout")
  body:setLinearVelocity(speed, 0)
  lookouts[#lookouts + 1] = body
end

local found, found_ny, found_at

-- Box2D itself skips the shape that a ray starts in.
local function keep_nearest(fixture, _, _, _, ny, fraction)
  if fixture:isSensor() then
    return -1
  end
  found, found_ny, found_at = fixture, ny, fraction
  return fraction
end

local function tick()
  for number, body in ipairs(lookouts) do
    local x, y = body:getPosition()
    local sum = 0
    for i = 0, RAYS - 1 do
      local angle = ticked * SWEEP + i * 2 * math.pi / RAYS
      found = nil
      world:rayCast(x, y, x + math.cos(angle) * REACH, y + math.sin(angle) * REACH, keep_nearest)
      if found then
        sum = sum + found_at * REACH + found_ny + (found:getUserData() == "lookout" and 1 or 0)
      else
        sum = sum + REACH
      end
    end
    readings[number] = sum
  end
  world:update(1 / 60)
  ticked = ticked + 1
end

function love.load(arguments)
  local rays, warmup, ticks = unpack(arguments)
  local count = math.ceil(rays / RAYS)
  love.physics.setMeter(1)
  world = love.physics.newWorld(0, 0, false)
  for n = 0, 2 * count - 1 do
    local row = math.floor(n / (2 * AISLE))
    add_prop(KINDS[n % #KINDS + 1], 2 * (n % (2 * AISLE)), 4 * row + 2, 0.7 * n % math.pi)
  end
  for n = 0, count - 1 do
    local row = math.floor(n / AISLE)
    add_lookout(4 * (n % AISLE), 4 * row, row % 4 * 0.5 - 0.75)
  end

  print_sample(tonumber(warmup), tonumber(ticks), tick, function()
    return readings
  end)
end
