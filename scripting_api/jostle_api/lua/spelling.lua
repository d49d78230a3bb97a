-- The one spelling rule: `get_component`, `getComponent` and `getcomponent` are the same name.

local spelling = {}

-- Scripts can make up keys without end, so only this many foldings are remembered.
local MAX_REMEMBERED = 4096
local folded, remembered = {}, 0

function spelling.fold(name)
  local result = folded[name]
  if result == nil then
    result = name:gsub("_", ""):lower()
    if remembered < MAX_REMEMBERED then
      folded[name], remembered = result, remembered + 1
    end
  end
  return result
end

--- A function from any spelling of one of the keys of `named` to that key.
function spelling.matcher(named)
  local by_fold = {}
  for name in pairs(named) do
    by_fold[spelling.fold(name)] = name
  end
  return function(name)
    return type(name) == "string" and by_fold[spelling.fold(name)] or nil
  end
end

--- Raises "OWNER has no field 'KEY'", with the nearest of the keys of any of `tables`.
function spelling.no_such_field(owner, key, tables)
  local choices = {}
  for _, named in ipairs(tables) do
    for name in pairs(named) do
      choices[#choices + 1] = type(name) == "string" and name or nil
    end
  end
  key = require("text").show(key)
  local advice = require("bridge").ask("did_you_mean", key, choices)
  error(("%s has no field '%s'%s"):format(owner, key, advice), 0)
end

return spelling
