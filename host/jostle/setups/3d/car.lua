-- Raycast wheels: each child tagged "wheel" feels for the road, and pushes the body as a spring and
-- a tyre would. Its collider only stops the hardest bumps. Those tagged "steered" turn.
-- Other scripts may set `throttle` and `steering`.
local controls = require("@jostle/controls.lua")

defaults = controls.from_behind {
  top_speed = 14, -- m/s
  torque = 600, -- N·m at each wheel
  brake = 750, -- N·m at each wheel, without throttle
  lock = 30, -- degrees that the wheels turn at full steering
  grip = 1.2, -- the tyres' friction
  travel = 0.16, -- m that a spring reaches below its wheel; the car rests at half of it
}

throttle, steering = params.throttle, params.steering

local SPRING_DAMPING = 0.6 -- 1 would not bounce at all
local BITE = 0.4 -- the share of its slip that a tyre takes away in a tick; more would judder

local function clamp(value, most)
  return math.max(-most, math.min(most, value))
end

-- In newtons. The spring suits the mass that it carries, so a heavier car rides the same.
local function spring(mass, squeeze, rising)
  local stiffness = gravity():length() / (params.travel / 2)
  local damping = 2 * SPRING_DAMPING * math.sqrt(stiffness)
  return math.max(0, mass * (stiffness * squeeze - damping * rising))
end

-- The force along the road that brings a wheel towards `speed` along `heading`.
local function tyre(mass, load, normal, heading, slip, speed, most, dt)
  local side = heading:cross(normal)
  -- Leaning against the slope's pull is what keeps a parked car from creeping.
  local pressing = -gravity():dot(normal)
  local hold = pressing > 0 and gravity() * (-load / pressing) or vec3()
  local wanted = hold + (heading * speed - slip) * (BITE * mass / dt)
  local force = heading * clamp(wanted:dot(heading), most) + side * wanted:dot(side)
  local limit = params.grip * load
  return force:length() > limit and force:normalized() * limit or force
end

local function roll(car, wheel, info, mass, ahead, left, dt)
  local hub, radius = wheel.world_position, wheel.collider.radius * math.abs(car.scale.y)
  local road = raycast(hub, -up(car), radius + params.travel)
  if not road then return end

  local slip = info.vel + info.ang_vel:cross(hub - info.com) - road.node.velocity
  local load = spring(mass, radius + params.travel - road.distance, slip:dot(road.normal))
  local angle = wheel:has_tag("steered") and math.rad(left * params.lock) or 0
  local axle = right(car) * math.cos(angle) + forward(car) * math.sin(angle)
  local heading = road.normal:cross(axle):normalized()
  local most = (ahead == 0 and params.brake or params.torque) / radius
  local force = road.normal * load
    + tyre(mass, load, road.normal, heading, slip, ahead * params.top_speed, most, dt)

  apply_force(car, force, hub)
  if road.node.body then apply_force(road.node, -force, road.point) end
end

function fixed_update(car, dt)
  local ahead, left = controls.read(params, throttle, steering)
  local info, wheels = assembly.info(car), {}
  for _, child in ipairs(car:children()) do
    if child:has_tag("wheel") then wheels[#wheels + 1] = child end
  end
  for _, wheel in ipairs(wheels) do
    roll(car, wheel, info, info.mass / #wheels, ahead, left, dt)
  end
end
