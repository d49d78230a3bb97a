-- What the car and the ship share: keys that take over from a variable while they are held.
local controls = {}

local function held(keys)
  for _, key in ipairs(keys) do
    if input.key(key) then return 1 end
  end
  return 0
end

local function lever(setting, uses_keys, negative, positive)
  local pressed = uses_keys and held(positive) - held(negative) or 0
  return pressed ~= 0 and pressed or math.max(-1, math.min(1, setting))
end

-- A vehicle's own defaults, with those of its controls.
function controls.with(own)
  own.throttle, own.steering, own.keys = 0, 0, true
  own.forward_keys, own.back_keys = { "d", "right" }, { "a", "left" }
  own.left_keys, own.right_keys = { "w", "up" }, { "s", "down" }
  return own
end

-- The same for a vehicle that is seen from behind, as in 3D, and not from the side.
function controls.from_behind(own)
  controls.with(own)
  own.forward_keys, own.back_keys = { "w", "up" }, { "s", "down" }
  own.left_keys, own.right_keys = { "a", "left" }, { "d", "right" }
  return own
end

-- The throttle and the steering to use in this tick, each from -1 to 1.
function controls.read(given, throttle, steering)
  return lever(throttle, given.keys, given.back_keys, given.forward_keys),
    lever(steering, given.keys, given.right_keys, given.left_keys)
end

return controls
