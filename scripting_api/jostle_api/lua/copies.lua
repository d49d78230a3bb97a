-- A list or a map that is read from a component is a copy, and so are a node's tags.

local handles = require("handles")
local spelling = require("spelling")

local metatable_of = debug.getmetatable

local copies = {}

--- Called before something inside `owner[field]` is changed, which on a copy would do nothing.
function copies.refuse_change(owner, field)
  local metatable = metatable_of(owner)
  if metatable == handles.Component then
    local _ = owner[field] -- which refuses a field that it does not have
    local message = "%s.%s gives a copy; change the copy in a variable, then assign it whole"
    error(message:format(select(2, handles.component_of(owner)), field), 0)
  elseif metatable == handles.Node and spelling.fold(field) == "tags" then
    error("a node's tags are a copy; use add_tag and remove_tag, or assign a whole list", 0)
  end
end

return copies
