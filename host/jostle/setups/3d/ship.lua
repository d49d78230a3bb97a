-- Pushes and turns the hull while its propeller is under water. Other scripts may set `throttle`
-- and `steering`.
local controls = require("@jostle/controls.lua")

defaults = controls.from_behind {
  thrust = 9000, -- N
  turn = 4000, -- N·m
  keel = 2, -- how quickly a sideways drift dies under way, per second
}

throttle, steering = params.throttle, params.steering

function fixed_update(node)
  if water_depth(node:get_child("propeller") or node) <= 0 then return end
  local ahead, left = controls.read(params, throttle, steering)
  if ahead == 0 and left == 0 then return end
  local side = right(node)
  local keel = -node.velocity:dot(side) * params.keel * node.body.total_mass
  apply_force(node, forward(node) * (ahead * params.thrust) + side * keel)
  apply_torque(node, up(node) * (left * params.turn))
end
