-- Estimates how many bytes a script's values hold on to.

local failures = require("failures")
local kinds = require("kinds")

local OBJECT, ITEM, FIELD, THREAD = 64, 12, 36, 1024
-- Shorter strings are counted at each mention, which is cheaper than remembering them.
local LONG_STRING = 256
-- Past this many items of one table, a sample of the tables in it stands for the rest.
local ALL_UP_TO, SAMPLE, SMALL = 20000, 31, 4096
local HOLDS_MORE = { table = true, ["function"] = true, thread = true }

local function open_table(t, add)
  local bytes, length = OBJECT, rawlen and rawlen(t) or #t
  if kinds.is_container(t) then
    add(debug.getmetatable(t))
  elseif kinds.of(t) == "node" then
    return bytes -- its hidden fields lead to its own scripts
  end
  local count = 0
  for key, value in next, t do
    bytes = bytes + (type(key) == "number" and key <= length and ITEM or FIELD)
    count = count + 1
    add(key)
    if count <= ALL_UP_TO or type(value) ~= "table" then
      add(value)
    elseif count % SAMPLE == 0 then
      add(value, SAMPLE)
    end
  end
  return bytes
end

local function open_function(fn, add)
  local info = debug.getinfo(fn, "Su")
  local is_users = failures.is_users(info.source)
  for i = 1, info.nups do
    local _, value = debug.getupvalue(fn, i)
    -- Of the runtime's own closures, only those of coroutine.wrap hold much of a script's.
    if is_users or type(value) == "thread" then
      add(value)
    end
  end
  return OBJECT + FIELD * info.nups
end

local function open_thread(thread, add)
  local level = 0
  while thread ~= coroutine.running() and debug.getinfo(thread, level, "l") do
    local index = 1
    while debug.getlocal(thread, level, index) do
      add((select(2, debug.getlocal(thread, level, index))))
      index = index + 1
    end
    level = level + 1
  end
  return THREAD
end

local OPENERS = { table = open_table, ["function"] = open_function, thread = open_thread }

--- The weight of all that `root` reaches without passing through `seen`, which it is added to.
return function(root, seen)
  local bytes, pending, count = 0, {}, 0
  local stands_for, share = {}, 1
  local function add(value, times)
    local kind = type(value)
    if kind == "string" and #value < LONG_STRING then
      bytes = bytes + #value * share
    elseif kind == "string" and not seen[value] then
      bytes, seen[value] = bytes + #value, true
    elseif HOLDS_MORE[kind] and not seen[value] then
      count = count + 1
      pending[count], stands_for[count], seen[value] = value, times or share, true
    end
  end
  add(root)
  while count > 0 do
    local value = pending[count]
    share, count = stands_for[count], count - 1
    local own = OPENERS[type(value)](value, add)
    bytes = bytes + own * (own < SMALL and share or 1)
  end
  return bytes
end
