-- Runs as an ordinary script, to tell the checker what the sandbox really holds.

local function keys_of(library)
  local keys = {}
  for key in pairs(library) do
    keys[#keys + 1] = key
  end
  return keys
end

local function member_of(name, member)
  return _G[name][member]
end

-- These are local, so that they are not among the globals that they report on.
-- luacheck: push ignore 211
local function has_global(name)
  return _G[name] ~= nil
end

--- "present", "absent" (it reads as nil) or "refused" (reading it is an error).
local function look_up(name, member)
  local ok, value = pcall(member_of, name, member)
  return not ok and "refused" or value == nil and "absent" or "present"
end

local function members(name)
  local ok, keys = pcall(keys_of, _G[name])
  return ok and table.concat(keys, " ") or ""
end
-- luacheck: pop
