-- Whether a live value is what the baseline's run would have left in its place (see baseline.lua).

local is_unchanged = require("changes").is_unchanged
local kinds = require("kinds")
local snapshot = require("snapshot")

local likeness = {}

--- Whether it is a script's table or function that no variable of any file leads to.
function likeness.is_nameless(plan, value)
  return (kinds.of(value) == "table" or snapshot.is_scripts_function(value))
    and not plan.live_of[value] and not plan.is_named[value]
end

function likeness.has_same_source(live, fn)
  if type(live) ~= "function" then
    return false
  end
  local a, b = debug.getinfo(live, "S"), debug.getinfo(fn, "S")
  return a.source == b.source and a.linedefined == b.linedefined
end

--- The variables of the instance or module that made a function, as far as it uses them.
local function homes_of(plan, fn)
  local homes = {}
  for index = 1, math.huge do
    local name, value = debug.getupvalue(fn, index)
    if not name then
      return homes
    elseif name == "_j_globals" or name == "_j_locals" or name == "_j_bound" then
      homes[name] = plan.live_of[value] or value
    end
  end
end

function likeness.has_same_owner(plan, live, fn)
  local homes = homes_of(plan, live)
  for name, home in pairs(homes_of(plan, fn)) do
    if homes[name] and not rawequal(homes[name], home) then
      return false
    end
  end
  return true
end

local function count_keys(t)
  local count = 0
  for _ in next, t do
    count = count + 1
  end
  return count
end

--- Compares nameless tables by their contents, and nameless functions by where they come from.
function likeness.is_alike(plan, live_value, value)
  local queue, seen, at = { { live_value, value } }, {}, 0
  while queue[at + 1] do
    at = at + 1
    local live, other = queue[at][1], queue[at][2]
    if not likeness.is_nameless(plan, other) then
      if not is_unchanged(live, plan.live_of[other] or other) then
        return false
      end
    elseif type(other) == "function" then
      if not (likeness.has_same_source(live, other)
        and likeness.has_same_owner(plan, live, other)) then
        return false
      end
    elseif kinds.of(live) ~= "table" or count_keys(live) ~= count_keys(other) then
      return false
    elseif not seen[other] then
      seen[other] = true
      for key, field in next, other do
        queue[#queue + 1] = { rawget(live, plan.live_of[key] or key), field }
      end
    end
  end
  return true
end

-- A thousand instances may each have registered a function.
local function group_of(plan, value)
  local homes = type(value) == "function" and homes_of(plan, value)
  return homes and (homes._j_globals or homes._j_locals or homes._j_bound) or type(value)
end

--- Takes a place out of a group. The search goes on from the last find, as most come in order.
local function take_place(plan, group, candidates, value)
  for turn = 0, #group - 1 do
    local at = (group.last + turn) % #group + 1
    local place = group[at]
    if place and likeness.is_alike(plan, candidates[place], value) then
      group[at], group.last = false, at
      return place
    end
  end
end

--- For each of `values`, the place of another one of `candidates` that is like it, or else nil.
function likeness.find_all(plan, candidates, values)
  local places, groups = {}, {}
  for place, candidate in ipairs(candidates) do
    local key = group_of(plan, candidate)
    groups[key] = groups[key] or { last = 0 }
    table.insert(groups[key], place)
  end
  for i, value in ipairs(values) do
    local group = groups[group_of(plan, value)]
    places[i] = group and take_place(plan, group, candidates, value)
    if not places[i] then
      return nil
    end
  end
  return places
end

return likeness
