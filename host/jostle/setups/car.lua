-- Drives the children tagged "wheel". Other scripts may set `throttle` and `steering`.
local controls = require("@jostle/controls.lua")

defaults = controls.with {
  top_speed = 14, -- m/s
  torque = 1200, -- N·m at each wheel
  brake = 1500, -- N·m at each wheel, without throttle
  turn = 4000, -- N·m on the body
}

throttle, steering = params.throttle, params.steering

-- Setting a motor wakes the car, so a parked one is left alone.
local function drive(wheel, speed, force)
  local radius = wheel.collider.radius * math.abs(node.scale.y)
  local spin, joint = -math.deg(speed / radius), wheel.joint
  if joint.motor_speed ~= spin or joint.motor_force ~= force then
    set_joint_motor(wheel, spin, force)
  end
end

function fixed_update(node)
  local ahead, left = controls.read(params, throttle, steering)
  local force = ahead == 0 and params.brake or params.torque
  for _, child in ipairs(node:children()) do
    if child:has_tag("wheel") then drive(child, ahead * params.top_speed, force) end
  end
  if left ~= 0 then apply_torque(node, left * params.turn) end
end
