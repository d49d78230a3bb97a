---@meta
-- What Jostle gives a Lua script. `jostle stubs` writes this file afresh.

--- An immutable vector.
---@class jostle.vec
---@field x number
---@field y number
---@field z number
---@field dot fun(self: jostle.vec, other: jostle.vec): number
---@field cross fun(self: jostle.vec, other: jostle.vec): jostle.vec
---@field length fun(self: jostle.vec): number
---@field normalized fun(self: jostle.vec): jostle.vec # Zero stays zero.
---@field lerp fun(self: jostle.vec, other: jostle.vec, t: number): jostle.vec
---@field distance fun(self: jostle.vec, other: jostle.vec): number
---@operator add(jostle.vec): jostle.vec
---@operator sub(jostle.vec): jostle.vec
---@operator mul(number|jostle.vec): jostle.vec
---@operator div(number|jostle.vec): jostle.vec
---@operator unm: jostle.vec

--- Each channel runs from 0 to 1.
---@class jostle.color
---@field r number
---@field g number
---@field b number
---@field a number

---@alias jostle.node_like jostle.node|jostle.hit|string|integer
---@alias jostle.vec_like jostle.vec|number[]|{ x: number, y: number, z?: number }
---@alias jostle.point_like jostle.vec_like|jostle.node_like
---@alias jostle.angle_like jostle.vec_like|number
---@alias jostle.color_like jostle.color|string|number[]

--- The node that this script is attached to.
---@type jostle.node
node = nil

--- The script's `defaults`, with the scene's values in their place.
---@type table<string, any>
params = nil

--- Game seconds at the start of this tick.
---@type number
time = nil

--- The number of this tick, from 0.
---@type integer
tick = nil

---@type jostle.camera
camera = nil
