local diary = require("diary")

function on_collision_stay(node, other, hit)
  diary.write("stay", "collision", node.id, other.id, hit.x, hit.y, hit.impulse)
end

function on_trigger_stay(node, other)
  diary.write("stay", "trigger", node.id, other.id)
end
