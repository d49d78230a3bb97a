-- The state table on the portable VM. Cells that Python has lent sit in a plain array until it next
-- runs. The others are nil there, and cost a call each. portable_state.py is the other side.

-- Borrowing a page and giving it back takes about as long as this many calls for one cell.
local MISSES_A_LOAN = 24
local SMALLEST, BYTES_A_CELL = 2048, 16

--- So many nils, in the table's array part.
local function new_array(size, metatable)
  local cells = {}
  for i = 1, size do
    cells[i] = false
  end
  for i = 1, size do
    cells[i] = nil
  end
  return { size = size, shown = tostring(cells), cells = setmetatable(cells, metatable) }
end

--- `array` is Python's. The loans may take up `most_bytes` of Lua's memory.
return function(array, lend, most_bytes)
  local front, missing = {}, {}
  local misses = 0
  -- The array in use, and the newest: that may be on loan already if Ctrl-C came in between.
  local arrays = { used = new_array(SMALLEST, missing) }

  local function borrow(at)
    local used = arrays.used
    misses = 0
    if at > used.size then
      local size = used.size
      while size < at do
        size = size * 2
      end
      if size * BYTES_A_CELL > most_bytes then
        return
      end
      used = new_array(size, missing)
      arrays.newest = used
    end
    lend(at, used.shown, used.size)
    arrays.used, front.__index, front.__newindex = used, used.cells, used.cells
  end

  function missing.__index(_, at)
    misses = misses + 1
    if misses >= MISSES_A_LOAN then
      local value = array[at]
      borrow(at)
      return value
    end
    return array[at]
  end

  function missing.__newindex(_, at, value)
    array[at], misses = value, misses + 1
    if misses >= MISSES_A_LOAN then
      borrow(at)
    end
  end

  front.__index, front.__newindex = arrays.used.cells, arrays.used.cells
  return setmetatable({}, front)
end
