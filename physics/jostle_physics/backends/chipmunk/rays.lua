-- `Casts.first` of casts.py, for LuaJIT: the same sums in the same order, on the engine's own
-- functions. native_rays.py checks the types that are declared here, and gives the addresses.

local ffi, given, learn = ...

local band, cos, sin, sqrt = require("bit").band, math.cos, math.sin, math.sqrt

local function at(name, pointer_type)
  return ffi.cast(pointer_type, ffi.cast("uintptr_t", given[name]))
end

local query_first = at("cpSpaceSegmentQueryFirst",
  "void (*)(void *, double, double, double, double, double, uint64_t, uint64_t, void *)")
local query_point = at("cpShapePointQuery", "void (*)(void *, double, double, void *)")
local angle_of = at("cpBodyGetAngle", "double (*)(void *)")
local space, halts = at("space", "void *"), at("halts", "double *")
local found = at("found", [[struct {
  union { uint32_t *shape; struct { uint32_t low, high; }; };
  double x, y, nx, ny, alpha;
} *]])
local nearest = at("nearest", "struct { void *shape; double x, y, distance, nx, ny; } *")
local notes = at("notes", [[struct {
  double key, collider, body, layer, is_trigger, is_one_way, side_x, side_y;
} *]])
local Pointers = ffi.typeof("void **")
-- All memory. Indexing this allocates nothing, so it cannot fail while a shape is hidden.
local words = ffi.cast("uint32_t *", 0)

local SLOTS, FIRST_GROUP, IS_UNFILTERED = given.slots, given.first_group, given.unfiltered ~= 0
local BODY_AT, CATEGORIES_AT, SERIAL_AT = given.body_at, given.categories_at, given.serial_at
local SKIN, ONE_WAY_FACING = given.skin, given.one_way_facing
local ALL_LAYERS, WORD = 2 ^ 32 - 1, 2 ^ 32
-- Each shape that a ray passes costs another cast. Beyond this many, Python's one pass is quicker.
local MOST_HIDDEN = 24
-- Hits this close, as a share of the ray, may be in either order.
local TIE = 1e-9

--- The word at which the shape that was found starts; 0 for none.
local function found_word()
  return (found.high * WORD + found.low) / 4
end

local function note_on(shape)
  local serial = words[shape + SERIAL_AT]
  local slot = band(serial, SLOTS - 1)
  if notes[slot].key ~= serial + 1 then
    learn()
  end
  return notes[slot]
end

local function meets_open_side(note)
  local x, y = note.side_x, note.side_y
  local angle = angle_of(ffi.cast(Pointers, found.shape + BODY_AT)[0])
  if angle ~= 0 then
    local c, s = cos(angle), sin(angle)
    x, y = x * c - y * s, x * s + y * c
  end
  return found.alpha ~= 0 and x * found.nx + y * found.ny >= ONE_WAY_FACING
end

-- The ray that is being cast. Passing these from call to call leaves the JIT short of registers.
local aim = ffi.new("struct { double x, y, dx, dy, reach, end_x, end_y; uint64_t group, filter; }")
local hidden = ffi.new("double[?]", MOST_HIDDEN + 1)
local categories = ffi.new("uint32_t[?]", MOST_HIDDEN + 1)

local function take_aim(ray)
  local length = sqrt(ray.dx * ray.dx + ray.dy * ray.dy)
  aim.x, aim.y, aim.dx, aim.dy = ray.x, ray.y, ray.dx / length, ray.dy / length
  aim.reach = ray.reach + (ray.reach * SKIN + SKIN)
  aim.end_x, aim.end_y = aim.x + aim.dx * aim.reach, aim.y + aim.dy * aim.reach
  aim.group = ray.skip_body < 0 and 0 or FIRST_GROUP + ray.skip_body
  aim.filter = (IS_UNFILTERED and ALL_LAYERS or ray.layers) * 0x100000000ULL + ALL_LAYERS
  return length > 0
end

--- Casts with the first `count` hidden shapes in no category, for just that long.
local function query(count)
  local group, filter = aim.group, aim.filter
  if count <= 1 then -- the usual cases, without the loops that would end a trace
    if count == 1 then
      words[hidden[0]] = 0
    end
    query_first(space, aim.x, aim.y, aim.end_x, aim.end_y, 0, group, filter, found)
    if count == 1 then
      words[hidden[0]] = categories[0]
    end
    return
  end
  for i = 0, count - 1 do
    words[hidden[i]] = 0
  end
  query_first(space, aim.x, aim.y, aim.end_x, aim.end_y, 0, group, filter, found)
  for i = 0, count - 1 do
    words[hidden[i]] = categories[i]
  end
end

--- Casts again, past the shape that was found and the `count` before it.
local function query_past(count)
  hidden[count] = found_word() + CATEGORIES_AT
  categories[count] = words[hidden[count]]
  query(count + 1)
end

local function is_leaving()
  query_point(found.shape, aim.x, aim.y, nearest)
  return nearest.distance > -SKIN and nearest.nx * aim.dx + nearest.ny * aim.dy > 0
end

--- Whether the shape that was found stops the ray.
local function stops(ray, accept)
  local note = note_on(found_word())
  return not (note.collider == 0 or note.is_trigger ~= 0 and not ray.triggers
    or IS_UNFILTERED and (note.body == ray.skip_body or band(note.layer, ray.layers) == 0)
    or note.is_one_way ~= 0 and not meets_open_side(note)
    or found.alpha == 0 and is_leaving()
    or not accept(note.collider))
end

local function answer(ray)
  if found.alpha == 0 then
    ray.px, ray.py, ray.nx, ray.ny = aim.x + 0, aim.y + 0, 0 - aim.dx, 0 - aim.dy
  else
    ray.px, ray.py, ray.nx, ray.ny = found.x + 0, found.y + 0, found.nx + 0, found.ny + 0
  end
  ray.pz, ray.nz, ray.distance = 0, 0, found.alpha * aim.reach
end

-- The engine knows nothing of triggers or tags. If its nearest will not do, look past it.
local function look_further(ray, accept)
  for count = 0, MOST_HIDDEN - 1 do
    query_past(count)
    if found_word() == 0 then
      return false
    elseif stops(ray, accept) then
      answer(ray)
      -- Python chooses between two that are equally near.
      local alpha = found.alpha
      query_past(count + 1)
      return found_word() == 0 or found.alpha > alpha + TIE or nil
    end
  end
  return nil
end

return function(ray, accept)
  if halts[0] + halts[1] ~= 0 then
    return nil
  elseif not take_aim(ray) then
    return false
  end
  query(0)
  if found_word() == 0 then
    return false
  elseif stops(ray, accept) then
    answer(ray)
    return true
  end
  return (look_further(ray, accept))
end
