-- While a file's top level runs, the world is shut. That is what lets a reload try new code and
-- then throw it away.

local handles = require("handles")

local top_level = {
  -- The scope that is being defined, if any.
  scope = nil,
  -- While old code runs again only for comparison, it logs nothing.
  is_silent = false,
}

--- Makes `scope` the one being defined (nil for none), and returns the one before it.
function top_level.enter(scope)
  local outer = top_level.scope
  top_level.scope, handles.is_open = scope, not scope
  return outer
end

function top_level.refuse(action)
  if top_level.scope then
    error(action .. " is not allowed in top-level code, which only defines things; "
      .. "move it into start()", 0)
  end
end

return top_level
