-- Keeps the rocket pointing the right way and, once it has a `goal`, flies there.
defaults = { wheels = 6000 } -- N·m that the reaction wheels can give; try 1000

local DESCENT_SPEED = 7     -- m/s down, at most
local TOUCHDOWN_SPEED = 0.8 -- m/s down, at the pad
local CRUISE_SPEED = 6      -- m/s sideways
local MAX_LEAN = 0.35       -- sideways push for each unit of upward push
local LEGS = 2.1            -- m from the pad's centre up to that of a landed rocket
local UP = vec3(0, 1, 0)

goal = false      -- mission.behavior sets these two
flying = true
local trim = vec3() -- the steady twist that it has learned to lean against

local function at_most(vector, length)
  return vector:length() > length and vector:normalized() * length or vector
end

local function point_along(rocket, wanted, dt)
  local off = up(rocket):cross(wanted)
  trim += off * (20 * dt)
  local turn = off * 25 + trim - rocket.angular_velocity * 9
  local inertia = assembly.info(rocket).inertia
  apply_torque(rocket, at_most(turn * inertia, params.wheels))
end

-- Sets the throttle, and returns the way to point.
local function fly_to(rocket, pad)
  local to_pad = pad.position - rocket.position
  local across = vec3(to_pad.x, 0, to_pad.z)
  -- It stays high for as long as it is wide of the pad.
  local spare_height = -to_pad.y - LEGS - across:length()
  local sink = math.min(DESCENT_SPEED, TOUCHDOWN_SPEED + 0.6 * spare_height)
  local change = at_most(across * 0.45, CRUISE_SPEED) - UP * sink - rocket.velocity
  local lift = math.max(3, gravity():length() + 5 * change.y)
  local push = UP * lift + at_most(vec3(change.x, 0, change.z) * 1.3, MAX_LEAN * lift)
  set_thrust(rocket, push:length() * rocket.body.total_mass / rocket.thruster.force)
  return push:normalized()
end

function fixed_update(rocket, dt)
  if flying then point_along(rocket, goal and fly_to(rocket, goal) or UP, dt) end
end

function on_event(_, name)
  if name == "staged" then trim = vec3() end
end
