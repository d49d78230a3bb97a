-- The table of numbers that is shared with physics; state.py says what each column means.

local platform = require("platform")
local settings = require("settings")

local cells, moved = platform.shared("state"), platform.shared("moved")
local columns, LARGEST = settings.columns, settings.largest_number
local STRIDE, POSE, BODY_ROW = columns.STRIDE, columns.POSE, columns.BODY_ROW
local CLEAN, QUEUED = 1, 2
local LARGEST_SQUARED = LARGEST * LARGEST
local type = type

local state = { cells = cells, columns = columns }

--- Whether physics would accept `value`. NaN fails both comparisons.
function state.is_number(value)
  return type(value) == "number" and value >= -LARGEST and value <= LARGEST
end

function state.are_numbers(x, y, z)
  return type(x) == "number" and type(y) == "number" and type(z) == "number"
    and x * x + y * y + z * z <= LARGEST_SQUARED
end

--- Where the row of the body that a node moves with starts; negative without one.
function state.body_base(base)
  return cells[base + BODY_ROW] * STRIDE
end

--- Tells physics, if it cares, that a node's position, rotation or scale was written.
function state.pose_written(base)
  if cells[base + POSE] == CLEAN then
    local count = moved[0] + 1
    cells[base + POSE], moved[0], moved[count] = QUEUED, count, base / STRIDE
  end
end

--- Whether physics has yet to take in a pose that was written.
function state.has_written_poses()
  return moved[0] ~= 0
end

return state
