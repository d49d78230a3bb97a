-- What a file's top level left behind, kept so that a reload can tell the game's changes from the
-- author's edits.

local failures = require("failures")
local kinds = require("kinds")

local is_container, metatable_of = kinds.is_container, debug.getmetatable

local snapshot = {
  -- The key under which a table's copy holds its metatable.
  METATABLE = function() end,
  -- A module's tables and functions are in its own snapshot, not in those of its users.
  module_owned = setmetatable({}, { __mode = "k" }),
}

local METATABLE, module_owned = snapshot.METATABLE, snapshot.module_owned

--- The variables that a script's function has captured, as name → index. The rewriter's own
--- upvalues, through which it reaches globals and top-level locals, are left out.
function snapshot.captures(fn)
  if not failures.is_lua_script(debug.getinfo(fn, "S").source) then
    return nil
  end
  local found
  for index = 1, math.huge do
    local name = debug.getupvalue(fn, index)
    if not name then
      return found
    elseif name:sub(1, 3) ~= "_j_" or name:sub(1, 8) == "_j_name_" then
      found = found or {}
      found[name] = index
    end
  end
end

local function captured_values(fn)
  local captures = snapshot.captures(fn)
  for name, index in pairs(captures or {}) do
    captures[name] = select(2, debug.getupvalue(fn, index))
  end
  return captures
end

--- Each table that `scope` reaches, and each closure with captured variables, → a copy of its
--- fields. Only a top level that ran a function or a loop can have made such closures.
function snapshot.take(scope, may_have_closures)
  local copies, queued, queue = {}, {}, { scope.globals, scope.locals, scope.params }
  local done, count = 0, #queue
  for i = 1, count do
    queued[queue[i]] = true
  end
  while done < count do
    done = done + 1
    local source = queue[done]
    local copy
    if type(source) == "function" then
      copy = captured_values(source)
    else
      copy = {}
      for key, value in next, source do
        copy[key] = value
      end
      local metatable = metatable_of(source)
      if metatable and rawget(metatable, "__metatable") == nil then
        copy[METATABLE] = metatable
      end
    end
    if copy then
      copies[source] = copy
      for _, value in next, copy do
        if (is_container(value) or may_have_closures and type(value) == "function")
          and not queued[value] and not module_owned[value] then
          count = count + 1
          queue[count], queued[value] = value, true
        end
      end
    end
  end
  return copies
end

function snapshot.mark_module_owned(copies)
  for source, copy in next, copies do
    module_owned[source] = true
    for _, value in next, copy do
      if type(value) == "function" then
        module_owned[value] = true
      end
    end
  end
end

return snapshot
