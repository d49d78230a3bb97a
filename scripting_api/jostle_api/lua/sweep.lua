-- After a reload, replaces old functions wherever a variable, a table or a timer holds them.

local handles = require("handles")
local instances = require("instances")
local kinds = require("kinds")
local modules = require("modules")
local snapshot = require("snapshot")

local NOTHING = {}

return function(newer)
  local queue, count, seen = {}, 0, {}

  local function visit(value)
    if not seen[value] then
      count = count + 1
      queue[count], seen[value] = value, true
    end
  end

  local function replaced(value)
    value = newer[value] or value
    if type(value) == "function" or kinds.is_container(value) then
      visit(value)
    end
    return value
  end

  local function sweep_closure(fn)
    for _, index in pairs(snapshot.captures(fn) or NOTHING) do
      local _, value = debug.getupvalue(fn, index)
      if not rawequal(replaced(value), value) and type(value) == "function" then
        debug.setupvalue(fn, index, newer[value])
      end
    end
  end

  local function sweep_table(t, origin)
    local initial, stale_keys = origin[t] or NOTHING, nil
    for key, value in next, t do
      -- Most functions are a file's own and have captured nothing; looking inside one is slow.
      if type(value) == "table" or type(value) == "function"
        and (newer[value] or origin[value] or not rawequal(initial[key], value)) then
        rawset(t, key, replaced(value))
      end
      if type(key) ~= "string" and not rawequal(replaced(key), key) then
        stale_keys = stale_keys or {}
        stale_keys[#stale_keys + 1] = key
      end
    end
    for _, key in ipairs(stale_keys or NOTHING) do
      rawset(t, newer[key], rawget(t, key))
      rawset(t, key, nil)
    end
    local metatable = debug.getmetatable(t)
    if metatable and rawget(metatable, "__metatable") == nil then
      visit(metatable)
    end
  end

  local function drain(origin)
    while count > 0 do
      local value = queue[count]
      count = count - 1
      if type(value) == "function" then
        sweep_closure(value)
      else
        sweep_table(value, origin)
      end
    end
  end

  for _, owners in ipairs({ modules.loaded, instances.by_id }) do
    for _, owner in pairs(owners) do
      visit(owner.globals)
      visit(owner.locals)
      replaced(owner.params)
      for _, timer in pairs(owner.timers or NOTHING) do
        timer.fn, timer.ease = replaced(timer.fn), replaced(timer.ease)
      end
      drain(owner.origin or NOTHING)
    end
  end
  for _, record in pairs(handles.all()) do
    replaced(record.data)
    drain(NOTHING)
  end
end
