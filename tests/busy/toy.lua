-- Every toy: it tells the diary what it hears and sees, and now and then it meddles.
local deeds = require("deeds")
local diary = require("diary")

local EDITION = 1

local function listener(phase, kind, chance)
  return function(node, other, hit)
    diary.write(phase, kind, node.id, other.id, hit.x, hit.y, hit.nx, hit.ny, hit.speed, hit.impulse)
    if node:has_tag("bullet") and phase == "enter" then destroy(node) end
    deeds.meddle(chance, node, other)
  end
end

on_collision_enter = listener("enter", "collision", 0.04)
on_collision_exit = listener("exit", "collision", 0.04)
on_trigger_enter = listener("enter", "trigger", 0.04)
on_trigger_exit = listener("exit", "trigger", 0.04)

function start(node)
  diary.write("start", node.id, EDITION)
  deeds.meddle(0.03, node)
end

function fixed_update(node)
  if (tick + node.id) % 8 == 0 then deeds.look(node) end
end

function on_destroy(node)
  diary.write("gone", node.id)
  deeds.meddle(0.1, node)
end
