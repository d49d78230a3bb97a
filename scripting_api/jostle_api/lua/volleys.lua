-- Takes the ids and rows that the host's volleys.py offers, for copies that it will make later.

local platform = require("platform")
local signals = require("signals")
local state = require("state")

local cells, columns, shared = state.cells, state.columns, signals.cells
local STRIDE, BODY_ROW, X, PITCH = columns.STRIDE, columns.BODY_ROW, columns.X, columns.PITCH
local TAKEN, NEXT_NODE, NEXT_INSTANCE = signals.TAKEN, signals.NEXT_NODE, signals.NEXT_INSTANCE
local WIDTH = 8 -- the cells of one copy, as volleys.py lays them out
local RADIANS = math.pi / 180

local volleys = {}

local offer = nil

--- A model of the row of a recipe's copies, if they can be foreseen.
function volleys.model(row)
  return platform.has_jit and row and platform.doubles(row)
end

--- Poses that were written must reach the engine before a new body does.
function volleys.can_take(recipe, needs_body)
  return recipe.model and shared[TAKEN] < shared[signals.OFFERED] and not state.has_written_poses()
    and not (needs_body and recipe.model[BODY_ROW] < 0)
end

--- The copy's id, its row and its first instance's id. `x` and `roll` may be nil.
function volleys.take(recipe, x, y, z, roll)
  offer = offer or platform.shared("signals", shared[signals.OFFER_ADDRESS])
  local at, id, instance = shared[TAKEN] * WIDTH, shared[NEXT_NODE], shared[NEXT_INSTANCE]
  local row = offer[at]
  local base = row * STRIDE
  platform.copy_doubles(cells + base, recipe.model, STRIDE)
  if cells[base + BODY_ROW] >= 0 then
    cells[base + BODY_ROW] = row
  end
  if x then
    cells[base + X], cells[base + X + 1], cells[base + X + 2] = x + 0, y + 0, z + 0
  end
  if roll then
    cells[base + PITCH], cells[base + PITCH + 1], cells[base + PITCH + 2] = 0, 0, roll * RADIANS
  end
  offer[at + 1] = recipe.number
  platform.copy_doubles(offer + at + 2, cells + base + X, 6) -- the position, then the rotation
  shared[TAKEN], shared[NEXT_NODE] = shared[TAKEN] + 1, id + 1
  shared[NEXT_INSTANCE] = instance + recipe[1].scripts.n
  shared[signals.EPOCH] = shared[signals.EPOCH] + 1
  return id, row, instance
end

return volleys
