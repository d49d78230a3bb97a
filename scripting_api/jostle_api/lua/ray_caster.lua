-- Casts one checked ray under `ray_filter`: on the back end's own functions if it offers them to
-- this VM (see native_rays.py), and else in Python. The two find the same, to the last bit.

local bridge = require("bridge")
local filter = require("ray_filter")
local handles = require("handles")
local meter = require("meter")
local platform = require("platform")
local signals = require("signals")
local state = require("state")

local cast_ray, owner_of = bridge.direct("cast_ray"), bridge.direct("owner_of")
local STRIDE, unpack = state.columns.STRIDE, platform.unpack

-- Its user fills in `x y z`, `dx dy dz`, `reach` and `caller` (where its row starts, or nil). A hit
-- leaves `node`, `part`, `px py pz`, `nx ny nz` and `distance`.
local ray = {}
local caster = { ray = ray }

-- Each collider's nodes, in the slot that its number picks. A collider never changes hands.
local SLOTS = 16384
local colliders, body_ids, part_ids = {}, {}, {}

local function accept(collider)
  local slot = collider % SLOTS
  if colliders[slot] ~= collider then
    local body_id, body_base, part_id, part_base = owner_of(collider)
    handles.node(body_id, body_base)
    handles.node(part_id, part_base)
    body_ids[slot], part_ids[slot], colliders[slot] = body_id, part_id, collider
  end
  local body, part = handles.by_id(body_ids[slot]), handles.by_id(part_ids[slot])
  if body and part and filter.accepts(body, part) then
    ray.node, ray.part = body.handle, part.handle
    return true
  end
end

local function load_native()
  local native = platform.has_jit and meter.free(bridge.ask, "native_rays")
  if not native then
    return false
  end
  local chunk = assert(load(native.source, "=jostle/native_rays", "t"))
  return (chunk(require("ffi"), native.numbers, bridge.direct("learn_shape")))
end

local cast_natively = nil -- until the first ray

local function in_python()
  local body_id, body_base, part_id, part_base
  body_id, body_base, part_id, part_base, ray.px, ray.py, ray.pz, ray.nx, ray.ny, ray.nz,
    ray.distance = cast_ray(ray.x, ray.y, ray.z, ray.dx, ray.dy, ray.dz, ray.reach, filter.layers,
    filter.triggers, ray.caller, filter.tag, unpack(filter.ignored, 1, filter.ignored_count))
  if not body_id then
    return false
  end
  ray.node = handles.node(body_id, body_base)
  ray.part = part_id == body_id and ray.node or handles.node(part_id, part_base)
  return true
end

local function natively()
  local own = ray.caller or -STRIDE
  local body = ray.caller and state.body_base(own) or -1
  -- A lone collider is a body of its own.
  ray.skip_body = (body < 0 and own or body) / STRIDE
  ray.layers, ray.triggers = filter.layers, filter.triggers
  return (cast_natively(ray, accept))
end

--- Says whether the ray hits anything.
function caster.cast()
  if cast_natively == nil then
    cast_natively = load_native()
  end
  local hits = nil
  if cast_natively and not state.has_written_poses() and signals.cells[signals.TAKEN] == 0 then
    hits = natively()
  end
  if hits == nil then
    hits = in_python()
  end
  return hits
end

return caster
