-- After a reload, replaces old functions wherever a variable, a table or a timer holds them.
--
-- Nearly all functions are where their file's top level put them, and the merge has seen to those.
-- So this first finds the few that the game has put somewhere, and asks only about them.

local handles = require("handles")
local instances = require("instances")
local kinds = require("kinds")
local modules = require("modules")
local snapshot = require("snapshot")

local is_container = kinds.is_container
local NOTHING = {}
local MAX_SEARCHED = 100
local AS_KEY = {} -- in place of a key, for a function that is itself the key

local sweep = {}

function sweep.begin()
  return {
    done = {}, -- the owners that have been looked through
    seen = {},
    tables = {}, -- those still to look through
    places = {}, -- three values for each function found: its holder, its key or index, and itself
  }
end

-- Searching a small snapshot is cheaper than marking all its tables as seen.
local function is_in(origin, t)
  local tables = origin and origin.shape.tables or NOTHING
  for i = 1, #tables <= MAX_SEARCHED and #tables or 0 do
    if rawequal(origin[origin.shape.home[tables[i]]], t) then
      return true
    end
  end
  return false
end

local function note(job, holder, key, value)
  if type(value) == "function" then
    local places, count = job.places, #job.places
    places[count + 1], places[count + 2], places[count + 3] = holder, key, value
  elseif is_container(value) and not job.seen[value] and not is_in(job.origin, value) then
    job.seen[value], job.tables[#job.tables + 1] = true, value
  end
end

--- Fields that still hold what `origin` has for them, in `slot_of`, need no look.
local function look_through(job, t, origin, slot_of)
  for key, value in next, t do
    local kind = type(value)
    if (kind == "table" or kind == "function") and not rawequal(origin[slot_of[key]], value) then
      note(job, t, key, value)
    end
    kind = type(key)
    if kind == "table" or kind == "function" then
      note(job, t, AS_KEY, key)
    end
  end
  local metatable = debug.getmetatable(t)
  if metatable and not kinds.is_locked_by_runtime(metatable) then
    note(job, t, nil, metatable)
  end
end

local function look_inside(job, fn)
  job.seen[fn] = true
  for _, index in pairs(snapshot.captures(fn) or NOTHING) do
    note(job, fn, index, (select(2, debug.getupvalue(fn, index))))
  end
end

--- It is quickest straight after the owner's merge, while its tables are in the processor's cache.
function sweep.look_through_owner(job, owner)
  local origin = owner.origin
  if job.done[owner] or not origin then
    return
  end
  job.done[owner] = true
  local shape = origin.shape
  for _, object in ipairs(shape.tables) do
    look_through(job, origin[shape.home[object]], origin, shape.slot_of[object])
  end
  for _, object in ipairs(shape.closures) do
    look_inside(job, origin[shape.home[object]])
  end
  job.origin = origin
  while job.tables[1] do
    look_through(job, table.remove(job.tables), NOTHING, NOTHING)
  end
  job.origin = nil
  for _, timer in next, owner.timers or NOTHING do
    note(job, timer, "fn", timer.fn)
    note(job, timer, "ease", timer.ease)
  end
end

--- A file that was not run again may hold, as initial values, the functions of a module that was.
local function look_at_borrowed(job, origin)
  local shape = origin.shape
  for slot, object in next, shape.borrower do
    local holder, key, fn = origin[shape.home[object]], shape.key[slot], origin[slot]
    note(job, origin, slot, fn)
    if type(holder) == "table" and rawequal(rawget(holder, key), fn) then
      note(job, holder, key, fn)
    end
  end
end

local function replace(holder, key, old, new)
  if type(holder) == "function" then
    debug.setupvalue(holder, key, new)
  elseif rawequal(key, AS_KEY) then
    rawset(holder, new, rawget(holder, old))
    rawset(holder, old, nil)
  else
    rawset(holder, key, new)
  end
end

--- `find_newer(functions)` fills in each one's new version. Returns whether a variable that a
--- closure has captured was changed.
function sweep.finish(job, has_new_modules, find_newer)
  for _, owners in ipairs({ modules.loaded, instances.by_id }) do
    for _, owner in pairs(owners) do
      if has_new_modules and owner.origin and not job.done[owner] then
        look_at_borrowed(job, owner.origin)
      end
      sweep.look_through_owner(job, owner)
    end
  end
  for _, record in pairs(handles.all()) do
    note(job, record, nil, record.data)
  end
  local changed_captures = false
  while job.tables[1] or job.places[1] do
    while job.tables[1] do
      look_through(job, table.remove(job.tables), NOTHING, NOTHING)
    end
    local places, newer = job.places, {}
    job.places = {}
    for i = 3, #places, 3 do
      newer[places[i]] = false
    end
    find_newer(newer)
    for i = 3, #places, 3 do
      local holder, fn = places[i - 2], places[i]
      if newer[fn] then
        replace(holder, places[i - 1], fn, newer[fn])
        changed_captures = changed_captures or type(holder) == "function"
      elseif not job.seen[fn] then
        look_inside(job, fn)
      end
    end
  end
  return changed_captures
end

return sweep
