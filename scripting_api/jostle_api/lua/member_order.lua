-- An order for the members of a set, such as `running[handle] = true`, that is the same each time
-- that a top level makes them. Lua's own follows their addresses.

local ordered = require("ordered")

local function line_of(fn)
  return (("%09d"):format(debug.getinfo(fn, "S").linedefined))
end

-- Functions come first, as an edited number should not change the order.
local function signature(member)
  if type(member) == "function" then
    return (line_of(member))
  end
  local lines, fields = {}, {}
  local keys, fixed = ordered.keys(member)
  for i = 1, fixed do
    local value = rawget(member, keys[i])
    if type(value) == "function" then
      lines[#lines + 1] = line_of(value)
    elseif type(value) ~= "table" and type(value) ~= "thread" then
      fields[#fields + 1] = tostring(value)
    end
  end
  return table.concat(lines) .. " " .. table.concat(fields, " ")
end

--- Appends each of the set `members` to `placed`, or to `unplaced` if it looks like another.
return function(members, placed, unplaced)
  local groups = {}
  for member in next, members do
    local text = signature(member)
    groups[text] = groups[text] or {}
    table.insert(groups[text], member)
  end
  for _, group in ordered.pairs(groups) do
    for _, member in ipairs(group) do
      table.insert(group[2] and unplaced or placed, member)
    end
  end
end
