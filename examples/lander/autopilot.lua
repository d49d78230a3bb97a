-- Flies the lander into the hangar, until a player takes the controls.
-- Run with --watch, change one of these numbers in mid-flight, and save.
local CRUISE_HEIGHT = 10     -- m above the pad, on the way there; try 20
local CRUISE_SPEED = 4       -- m/s sideways
local DESCENT_SPEED = 3.5    -- m/s down, at most; try -2 to go around
local TOUCHDOWN_SPEED = 0.4  -- m/s down, at the pad; try 5
local MAX_TILT = 0.6         -- radians from upright

local BELLY = 0.8            -- m from the ship's centre to its underside
local DOWN = vec3(0, -1, 0)

local pilot = "auto"         -- "auto", "player", or "nobody" once it has landed
local altitude = 0

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

-- Fires the nose jets so that the ship swings to `tilt`. Positive leans left.
local function lean(ship, tilt)
  local turn = 5 * (tilt - ship.roll) - 1.3 * ship.angular_velocity.z
  set_thrust(ship:get_child("nose_left"), turn)
  set_thrust(ship:get_child("nose_right"), -turn)
end

-- The velocity to aim for: across to the pad, then down once the ray can see it.
local function course(ship, below)
  local pad = find("pad")
  local to_pad = pad.world_position - ship.position
  local across = clamp(0.55 * to_pad.x, -CRUISE_SPEED, CRUISE_SPEED)
  if below and below.node == pad and math.abs(to_pad.x) < 2 then
    return vec2(across, -math.min(DESCENT_SPEED, TOUCHDOWN_SPEED + altitude))
  end
  return vec2(across, clamp(to_pad.y + CRUISE_HEIGHT, -2, 3))
end

local function fly_by_itself(ship, below)
  local miss = course(ship, below) - ship.velocity
  local weight = -gravity().y
  lean(ship, clamp(-1.8 * miss.x / weight, -MAX_TILT, MAX_TILT))
  local lift = ship.body.mass * (weight + 4 * miss.y) / math.max(math.cos(ship.roll), 0.5)
  set_thrust(ship, lift / ship.thruster.force)
end

local function fly_by_hand(ship)
  lean(ship, -input.axis("steer") * MAX_TILT)
  set_thrust(ship, input.action("burn") and 1 or 0)
end

local function hand_over(to)
  if pilot ~= to then
    pilot = to
    log(to == "player" and "You have the controls." or "Autopilot on.")
  end
end

function start(ship)
  every(1.5, function()
    if pilot ~= "nobody" then
      local v = ship.velocity
      log(string.format("altitude %4.1f m, climb %+.1f m/s, drift %+.1f m/s", altitude, v.y, v.x))
    end
  end)
end

function fixed_update(ship)
  local below = raycast(ship, DOWN, 100)
  altitude = below and below.distance - BELLY or 100

  if input.action("burn") or input.axis("steer") ~= 0 then
    hand_over("player")
  elseif input.action("autopilot") then
    hand_over("auto")
  end

  if pilot == "auto" then
    fly_by_itself(ship, below)
  else
    fly_by_hand(ship)
  end
end

function on_event(_, name)
  if name == "landed" then
    pilot = "nobody"
  end
end
