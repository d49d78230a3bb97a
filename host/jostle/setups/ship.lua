-- Pushes the hull while its propeller is under water. Other scripts may set `throttle` and
-- `steering`.
local controls = require("@jostle/controls.lua")

defaults = controls.with {
  thrust = 9000, -- N
  turn = 9000, -- N·m
}

throttle, steering = params.throttle, params.steering

function fixed_update(node)
  local ahead, left = controls.read(params, throttle, steering)
  if ahead == 0 and left == 0 then return end
  if water_depth(node:get_child("propeller") or node) > 0 then
    apply_force(node, forward(node) * (ahead * params.thrust))
    apply_torque(node, left * params.turn)
  end
end
