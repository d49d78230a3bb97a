-- All that differs between LuaJIT and the portable VM, Lua 5.2, which needs the
-- portable_*.lua files.

local python_side = require("python_side")

local platform = { has_jit = jit ~= nil, unpack = unpack or table.unpack }

-- Python passes each shared array as two values: its address, and the array itself.
local ARRAYS = { state = 0, moved = 1, signals = 2, wire = 3, entangled = 4 }
local LEND = 11 -- after them, for the portable VM

if platform.has_jit then
  local ffi = require("ffi")
  -- The defaults give up on traces through many small accessors, and then blacklist them.
  jit.opt.start("loopunroll=1000", "maxtrace=20000", "maxmcode=65536", "maxside=1000")
  -- They also leave a short loop to the interpreter if its body is as long as a few rays.
  jit.opt.start("maxrecord=16000", "maxsnap=2000", "maxirconst=2000")
  -- A branch waits for the loop around it to be compiled, or its trace would unroll that loop.
  jit.opt.start("hotexit=200")

  --- Doubles that Python shares, indexed from 0 and without bounds checks.
  function platform.shared(name, address)
    return ffi.cast("double*", ffi.cast("uintptr_t", address or python_side[ARRAYS[name] * 2 + 1]))
  end

  function platform.doubles(list)
    return (ffi.new("double[?]", #list, list))
  end

  function platform.copy_doubles(to, from, count)
    ffi.copy(to, from, count * 8)
  end

  function platform.blank_doubles(count)
    return (ffi.new("double[?]", count))
  end

  platform.new_table = require("table.new")
  platform.forget_compiled_code, platform.never_compile = jit.flush, jit.off
  platform.setmetatable, platform.ipairs, platform.format = setmetatable, ipairs, string.format
  platform.assert = assert
  platform.insert, platform.remove = table.insert, table.remove
  platform.bit = require("bit")
else
  function platform.shared(name)
    local array = python_side[ARRAYS[name] * 2 + 2]
    if name ~= "state" then
      return array
    end
    local most_bytes = require("settings").limits.memory / 16
    return require("portable_state")(array, python_side[LEND], most_bytes)
  end

  function platform.blank_doubles(count)
    local doubles = {}
    for i = 0, count - 1 do
      doubles[i] = 0
    end
    return doubles
  end

  function platform.copy_doubles(to, from, count)
    for i = 0, count - 1 do
      to[i] = from[i]
    end
  end

  --- A table with room for so many items and fields, where the VM can be told.
  function platform.new_table()
    return {}
  end

  function platform.forget_compiled_code() end

  function platform.never_compile() end

  -- LuaJIT ignores __gc on tables. Here it would run a script's code outside any hook.
  function platform.setmetatable(target, metatable)
    if type(metatable) ~= "table" or rawget(metatable, "__gc") == nil then
      return (setmetatable(target, metatable))
    end
    local finalizer = rawget(metatable, "__gc")
    rawset(metatable, "__gc", nil)
    setmetatable(target, metatable)
    rawset(metatable, "__gc", finalizer)
    return target
  end

  -- LuaJIT raises any value, where Lua 5.2 wants text.
  function platform.assert(holds, ...)
    if not holds then
      local message = ...
      error(message == nil and "assertion failed!" or message, 2)
    end
    return holds, ...
  end

  local next_item = ipairs({})

  -- LuaJIT knows no __ipairs.
  function platform.ipairs(list)
    if type(list) ~= "table" then
      error(("bad argument #1 to 'ipairs' (table expected, got %s)"):format(type(list)), 0)
    end
    return next_item, list, 0
  end

  platform.format = require("portable_format")

  -- LuaJIT takes a place outside the list, where Lua 5.2 raises an error.
  local insert, remove = table.insert, table.remove

  function platform.insert(list, ...)
    local place, value = ...
    if select("#", ...) == 2 and type(list) == "table" and type(place) == "number"
      and place > #list then
      rawset(list, math.floor(place), value)
    else
      insert(list, ...)
    end
  end

  function platform.remove(list, place)
    if type(list) == "table" and type(place) == "number" and (place < 1 or place > #list) then
      return nil
    end
    return (remove(list, place))
  end

  platform.bit = require("portable_bit")
end

return platform
