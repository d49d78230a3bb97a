-- Drives the trolley and the winch. It swings the ball by itself, until a player takes over.
local TRAVEL_SPEED = 4 -- m/s along the gantry
local HOIST_SPEED = 2  -- m/s of rope

-- What it does alone: back off, charge, and come back for the stump with the ball lowered.
local ROUTINE = {
  { seconds = 1.5, travel = -1, hoist = 0 },
  { seconds = 3.2, travel = 1, hoist = 0 },
  { seconds = 1.1, travel = 0, hoist = -1 },
  { seconds = 2.5, travel = -1, hoist = 0 },
}

local automatic = true
local routine_time = 0

local function next_move(dt)
  routine_time += dt
  local left = routine_time
  for _, move in ipairs(ROUTINE) do
    left -= move.seconds
    if left < 0 then return move.travel, move.hoist end
  end
  return 0, 0
end

function fixed_update(trolley, dt)
  local travel, hoist = input.axis("travel"), input.axis("hoist")
  if automatic and (travel ~= 0 or hoist ~= 0) then
    automatic = false
    log("You have the crane.")
  end
  if automatic then travel, hoist = next_move(dt) end

  set_joint_motor(trolley, travel * TRAVEL_SPEED)
  set_joint_motor("ball", -hoist * HOIST_SPEED)
end
