-- Values on their way to and from Python, which never hands Lua an object. wire.py describes the
-- format.

local collections = require("collections")
local color = require("color")
local handles = require("handles")
local hit = require("hit")
local kinds = require("kinds")
local meter = require("meter")
local platform = require("platform")
local python_side = require("python_side")
local records = require("records")
local signals = require("signals")
local vec3 = require("vec3")

local NIL, FALSE, TRUE, NUMBER, STRING, VEC, COLOR = 0, 1, 2, 3, 4, 5, 6
local NODE, DEPARTED, HIT, LIST, MAP, COMPONENT, OPAQUE = 7, 8, 9, 10, 11, 12, 13
local REPEATED, RECORD, NUMBERS = 14, 15, 16
local LONG_STRING = 256 -- bytes
local BYTES_A_STEP, BYTES_A_CELL = 32, 16
local GROW = -1 -- the request that asks Python for a larger buffer
local LONGEST_VALUE = 8
local HEADER = 2

local wire = {}

local cells, capacity = nil, 0
local at -- the next cell
local strings, string_count, string_at
local containers, numbered
local long_strings, long_count, string_bytes

local function follow_buffer()
  local now = signals.cells[signals.WIRE_CAPACITY]
  if now ~= capacity then
    cells, capacity = platform.shared("wire", signals.cells[signals.WIRE_ADDRESS]), now
  end
end

local function put_pair(tag, number)
  cells[at], cells[at + 1] = tag, number
  at = at + 2
end

local function put_numbers(tag, values, count)
  cells[at] = tag
  for i = 1, count do
    cells[at + i] = tonumber(values[i]) or 0
  end
  at = at + count + 1
end

local function put_string(tag, value)
  string_bytes = string_bytes + #value
  if #value >= LONG_STRING then
    long_strings = long_strings or {}
    if long_strings[value] then
      return put_pair(REPEATED, long_strings[value])
    end
    long_strings[value], long_count = long_count, long_count + 1
  end
  put_pair(tag, #value)
  string_count = string_count + 1
  if string_count == 1 then
    strings = value
  elseif string_count == 2 then
    strings = { strings, value }
  else
    strings[string_count] = value
  end
end

local function put_container(value)
  if not containers then
    containers, numbered = {}, {}
  end
  local entry = numbered[value]
  if not entry then
    local count, keys = collections.count_and_keys(value)
    keys = keys or count == 0 and not collections.began_as_list(value) and {} or nil
    entry = { number = #containers, values = value, count = count, keys = keys }
    containers[#containers + 1], numbered[value] = entry, entry
  end
  put_pair(entry.keys and MAP or LIST, entry.number)
end

local function make_room()
  if at + LONGEST_VALUE > capacity then
    python_side.call(GROW, "")
    follow_buffer()
    if at + LONGEST_VALUE > capacity then
      error("not enough memory", 0)
    end
  end
end

local function put(value)
  make_room()
  local kind = kinds.of(value)
  if kind == "number" then
    put_pair(NUMBER, value)
  elseif kind == "node" then
    local record = handles.record(value)
    put_pair(record.handle and NODE or DEPARTED, record.id)
    if not record.handle then
      put(record.name)
      put(#record.tags)
      for _, tag in ipairs(record.tags) do
        put(tag)
      end
    end
  elseif kind == "vec" then
    put_numbers(VEC, value, 3)
  elseif kind == "string" then
    put_string(STRING, value)
  elseif kind == "nil" or kind == "boolean" then
    put_numbers(value and TRUE or value == false and FALSE or NIL, nil, 0)
  elseif kind == "table" or kind == "list" or kind == "map" then
    put_container(value)
  elseif kind == "color" then
    put_numbers(COLOR, value, 4)
  elseif kind == "component" then
    local node, name = handles.component_of(value)
    put_numbers(COMPONENT, nil, 0)
    put(node)
    put(name)
  elseif kind == "hit" then
    put_numbers(HIT, nil, 0)
    for _, name in ipairs(hit.FIELDS) do
      local field = value[name]
      -- A script may have stored a hit in itself.
      put(not hit.is(field) and field or nil)
    end
  else
    put_string(OPAQUE, kind)
  end
end

local SIMPLE_KEYS = { string = true, number = true, boolean = true, node = true }

local function put_items(entry)
  make_room()
  cells[at], at = entry.count, at + 1
  for i = 1, entry.count do
    local key = i
    if entry.keys then
      key = entry.keys[i]
    end
    if not SIMPLE_KEYS[kinds.of(key)] then
      -- Such keys have no order, so nothing about the entry may reach the state hash.
      make_room()
      put_string(OPAQUE, "key")
      put(nil)
    else
      if entry.keys then
        put(key)
      end
      put(rawget(entry.values, key))
    end
  end
end

--- Writes the values into the buffer, and returns their strings, joined, and about how many
--- bytes a copy of the values takes.
function wire.write(...)
  follow_buffer()
  at, string_count, strings, containers = HEADER, 0, "", nil
  long_strings, long_count, string_bytes = nil, 0, 0
  local count = select("#", ...)
  for i = 1, count do
    put((select(i, ...)))
  end
  local done = 0
  while containers and done < #containers do
    done = done + 1
    put_items(containers[done])
  end
  cells[0], cells[1] = at, count
  local joined = string_count > 1 and table.concat(strings) or strings
  strings, containers, numbered, long_strings = nil, nil, nil, nil
  meter.spend(at + math.floor(string_bytes / BYTES_A_STEP))
  return joined, at * BYTES_A_CELL + string_bytes
end

local as_collections, is_map

local function take_container(tag, number)
  if not containers then
    containers, is_map = {}, {}
  end
  if not containers[number] then
    is_map[number] = tag == MAP
    containers[number] = as_collections and tag == MAP and collections.map() or {}
  end
  return containers[number]
end

local function take_numbers(count)
  local numbers, before = platform.new_table(count, 1), at - 1
  for i = 1, count do
    numbers[i] = cells[before + i]
  end
  numbers.n, at = count, at + count
  return numbers
end

local function take()
  local tag, first = cells[at], at + 1
  if tag <= TRUE then
    at = first
    if tag == NIL then
      return nil
    end
    return tag == TRUE
  end
  local number = cells[first]
  at = first + 1
  if tag == NUMBER then
    return number
  elseif tag == NODE then
    at = first + 2
    return (handles.node(number, cells[first + 1]))
  elseif tag == VEC then
    at = first + 3
    return (vec3.new(number, cells[first + 1], cells[first + 2]))
  elseif tag == STRING then
    string_at = string_at + number
    return (strings:sub(string_at - number + 1, string_at))
  elseif tag == HIT then
    at = first
    return (hit.new(take(), take(), take(), take(), take(), take(), take(), (take())))
  elseif tag == COLOR then
    at = first + 4
    return (color.new(number, cells[first + 1], cells[first + 2], cells[first + 3]))
  elseif tag == DEPARTED then
    local name, tags = take(), {}
    for i = 1, take() do
      tags[i] = take()
    end
    return (handles.departed(number, name, tags))
  elseif tag == NUMBERS then
    return (take_numbers(number))
  elseif tag == RECORD then
    at = first
    local description = take()
    return (records.mark(take(), description))
  elseif tag == COMPONENT then
    at = first
    return (handles.component(take(), (take())))
  end
  return (take_container(tag, number + 1))
end

local function take_items(number)
  local container, count = containers[number], cells[at]
  at = at + 1
  for i = 1, count do
    if not is_map[number] then
      container[i] = take()
    elseif as_collections then
      collections.set(container, take(), (take()))
    else
      local key = take()
      container[key] = take()
    end
  end
  if as_collections and not is_map[number] then
    collections.list(container, count)
  elseif count == 0 and not is_map[number] then
    collections.were_lists[container] = true
  elseif is_map[number] and not as_collections then
    collections.note_map(container, true)
  end
end

--- The one value in the buffer. Its containers are Lua tables, or else behaviors' lists and maps,
--- which keep order and nil.
function wire.read(joined, wants_collections)
  follow_buffer()
  at, strings, string_at, containers, as_collections = HEADER, joined, 0, nil, wants_collections
  local value = take()
  local done = 0
  while containers and done < #containers do
    done = done + 1
    take_items(done)
  end
  meter.spend(at + math.floor(string_at / BYTES_A_STEP))
  strings, containers, is_map = nil, nil, nil
  return value
end

--- Copies the numbers that Python has put in the buffer in place of a message.
function wire.copy_doubles(to, count)
  follow_buffer()
  platform.copy_doubles(to, cells, count)
end

return wire
