-- The usual traffic of exchange.py, with the same results to the bit. numpy goes through all the
-- rows and bodies once for each field, and misses the processor's cache each time; this goes once.

local ffi = require("ffi")

local rows, kinds, ties, words, RUNAWAY = ...

-- As state.py lays it out, and as access.py has checked it.
ffi.cdef([[
  typedef struct {
    double x, y, z, pitch, yaw, roll, pose, body_row;
    double vx, vy, vz, wx, wy, wz, inverse_mass, asleep;
    double fx, fy, fz, tx, ty, tz, pushed, parent_row;
    double free_x, free_y, free_z, turn_x, turn_y, turn_z, rest[10];
  } Row;
  typedef struct {
    double unread[10], vx, vy, fx, fy, angle, spin, torque, turn[4], x, y, more[8];
    int64_t sleeps_with, next;
    double idle;
  } Body;
]])

local function pointer(kind, address)
  return ffi.cast(kind, ffi.cast("intptr_t", address))
end

rows, kinds, ties = pointer("Row *", rows), pointer("int8_t *", kinds), pointer("int *", ties)
words = pointer("intptr_t *", words)

local ABSENT, LOCKED, FREE = 0, 2, 3
local abs, cast, BodyPointer = math.abs, ffi.cast, ffi.typeof("Body *")

local function restrain(row)
  if row.free_x == 0 then
    row.vx, row.fx = 0, 0
  end
  if row.free_y == 0 then
    row.vy, row.fy = 0, 0
  end
  if row.turn_z == 0 then
    row.wz, row.tz = 0, 0
  end
end

--- Says whether it has dealt with the row.
local function push(number, row)
  local kind = kinds[number]
  if kind == LOCKED then
    restrain(row)
  elseif kind ~= FREE then
    return false
  end
  local body = cast(BodyPointer, words[number] * 8)
  local vx, vy, spin = row.vx, row.vy, row.wz
  local fx, fy, torque = body.fx + row.fx, body.fy + row.fy, body.torque + row.tz
  local is_sane = abs(vx) + abs(vy) + abs(spin) + abs(fx) + abs(fy) + abs(torque) <= RUNAWAY
  if not is_sane or ties[number] ~= 0 and (vx ~= body.vx or vy ~= body.vy or spin ~= body.spin) then
    return false
  end
  body.vx, body.vy, body.spin, body.fx, body.fy, body.torque = vx, vy, spin, fx, fy, torque
  body.idle = 0
  row.vz, row.wx, row.wy = 0, 0, 0
  row.fx, row.fy, row.fz, row.tx, row.ty, row.tz, row.pushed = 0, 0, 0, 0, 0, 0, 0
  return true
end

--- Hands over the pushes on dynamic bodies that are awake and that nothing may hold back. Gives how
--- many rows it has left pushed.
local function take_pushes(top)
  local left = 0
  for number = 0, top - 1 do
    local row = rows + number
    if row.pushed ~= 0 and not (row.pushed == 1 and row.asleep == 0 and push(number, row)) then
      left = left + 1
    end
  end
  return left
end

local function read_back(top)
  for number = 0, top - 1 do
    if kinds[number] ~= ABSENT then
      local row, body = rows + number, cast(BodyPointer, words[number] * 8)
      if body.sleeps_with == 0 then
        row.x, row.y, row.roll = body.x, body.y, body.angle
        row.vx, row.vy, row.wz, row.asleep = body.vx, body.vy, body.spin, 0
      elseif row.asleep == 0 then
        row.x, row.y, row.roll = body.x, body.y, body.angle
        row.vx, row.vy, row.wz, row.asleep = 0, 0, 0, 1
      end
    end
  end
end

return take_pushes, read_back
