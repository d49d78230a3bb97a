-- Fills the arena and empties it by turns, so that the world is now small and now large.
local deeds = require("deeds")
local diary = require("diary")

defaults = { period = 60, most = 110, zeal = 1, reach = 5 }

function start()
  deeds.zeal, deeds.reach = params.zeal, params.reach
end

function fixed_update()
  local wanted = tick % params.period < 0.7 * params.period and params.most or 25
  for _ = 1, math.min(wanted - count("toy"), 8) do deeds.spawn() end
  for _ = 1, math.min(count("toy") - wanted, 8) do destroy(deeds.anyone()) end
  for _ = 1, 3 do deeds.meddle(0.6) end
end

function late_update()
  diary.flush()
end

function on_event(_, name)
  if name == "leave" then scene.load("scene") end
end
