-- The global `camera`. Python keeps its fields, and checks them.

local bridge = require("bridge")
local kinds = require("kinds")
local top_level = require("top_level")

local Camera = kinds.define("record", {})

function Camera.__index(_, key)
  top_level.refuse("using the camera")
  return (bridge.ask("get_camera", key))
end

function Camera.__newindex(_, key, value)
  top_level.refuse("changing the camera")
  bridge.ask("set_camera", key, value)
end

return setmetatable({}, Camera)
