-- Walks where the mouse looks, jumps, and throws grenades. The camera rides behind.
local SENSITIVITY = 0.003 -- radians for each pixel
local THROW_SPEED = 9     -- m/s
local LOB = 0.6           -- radians above the line of sight
local CAMERA_DISTANCE = 5 -- m
local HEAD = vec3(0, 1.1, 0)

local pitch = -0.25

local function aim(player, angle)
  return forward(player) * math.cos(angle) + vec3(0, math.sin(angle), 0)
end

function start()
  input.set_mouse_locked(true)
end

function fixed_update(player)
  local keys = input.axis("walk")
  walk(player, right(player) * keys.x + forward(player) * keys.y)
  if input.pressed("jump") then jump(player) end
  if input.pressed("throw") then
    local way = aim(player, pitch + LOB)
    set_velocity(spawn("grenade", player.position + HEAD + way * 0.5), way * THROW_SPEED)
  end
end

function update(player)
  local across, down = input.mouse_delta()
  player.yaw -= across * SENSITIVITY
  pitch = math.max(-1.2, math.min(0.6, pitch - down * SENSITIVITY))

  -- The camera comes closer when a wall is in the way.
  local head, back = player.position + HEAD, -aim(player, pitch)
  local wall = spherecast(head, 0.2, back, CAMERA_DISTANCE, { layers = "static" })
  camera.position = head + back * (wall and wall.distance or CAMERA_DISTANCE)
  camera.rotation = vec3(math.deg(pitch), math.deg(player.yaw), 0)
end
