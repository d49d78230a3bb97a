-- Decides which table or function of new code is the new version of which old one: the one that
-- the top level put in the same place.

local collections = require("collections")
local ordered = require("ordered")
local snapshot = require("snapshot")

local METATABLE, module_owned = snapshot.METATABLE, snapshot.module_owned
local begun = require("safe_base").begun

local pairing = {}

--- Whether a value is still what it was. Vectors and colours count by their contents.
function pairing.is_unchanged(now, was)
  if rawequal(now, was) then
    return not begun[now]
  elseif type(now) == "number" then
    return now ~= now and type(was) == "number" and was ~= was
  end
  local metatable = type(now) == "table" and debug.getmetatable(now)
  local kind = metatable and rawget(metatable, "__metatable")
  return (kind == "vec" or kind == "color") and metatable == debug.getmetatable(was) and now == was
end

local function item_count(source, copy)
  if collections.is_list(source) then
    return copy.n
  end
  local count = 0
  for key in next, copy do
    if type(key) == "number" then
      count = count + 1
    elseif key ~= METATABLE then
      return nil
    end
  end
  return (count == 0 or copy[1] ~= nil and copy[count] ~= nil) and count or nil
end

-- Two empty tables are left to merge by field, which changes nothing.
local function is_list(job, old, new)
  if type(old) ~= "table" then
    return false
  end
  local before, after = item_count(old, job.old[old]), item_count(new, job.new[new])
  return before ~= nil and after ~= nil and (before + after > 0 or collections.is_list(old))
end

--- Whether the game changed a list, or a table in it that has no name of its own.
local function was_changed(job, list)
  local queue, queued, done = { list }, { [list] = true }, 0
  while done < #queue do
    done = done + 1
    local live, copy = queue[done], job.old[queue[done]]
    for key in next, live do
      if copy[key] == nil then
        return true
      end
    end
    for key, was in next, copy do
      if key ~= METATABLE and not pairing.is_unchanged(rawget(live, key), was) then
        return true
      elseif type(was) == "table" and job.old[was] and not job.new_of[was] and not queued[was] then
        queue[#queue + 1], queued[was] = was, true
      end
    end
  end
  return false
end

local function count_references(copies)
  local counts, any_shared = {}, false
  for source, copy in next, copies do
    for key, value in next, copy do
      if (copies[value] or type(value) == "function") and not rawequal(value, source)
        and key ~= "params" then
        any_shared = any_shared or counts[value] ~= nil
        counts[value] = (counts[value] or 0) + 1
      end
    end
  end
  return counts, any_shared
end

local function can_pair(job, old, new)
  if type(new) == "function" then
    return type(old) == "function" and not rawequal(old, new) and not begun[old]
      and not job.new_of[old] and not job.old_of[new] and (job.is_module or not module_owned[old])
  end
  return job.new[new] and job.old[old] and type(old) == "table"
    and not job.new_of[old] and not job.old_of[new]
    and collections.is_list(old) == collections.is_list(new)
    and collections.is_map(old) == collections.is_map(new)
end

local function link(job, old, new, parent, key)
  job.new_of[old], job.old_of[new] = new, old
  if job.old[old] and job.new[new] then
    job.parent_of[old], job.key_of[old], job.kept[old] = parent, key, job.kept[parent]
    job.is_list[old] = is_list(job, old, new) or nil
    local queue = job.is_list[old] and job.lists or job.named
    queue[#queue + 1] = old
  end
end

local function link_fields(job, old)
  local was, now = job.old[old], job.new[job.new_of[old]]
  local keys = job.needs_order and ordered.keys(now)
  local index, key = 0, nil
  while true do
    index = index + 1
    if keys then
      key = keys[index]
    else
      key = next(now, key)
    end
    if key == nil then
      return
    end
    local old_value, new_value = was[key], now[key]
    if can_pair(job, old_value, new_value) then
      if job.old_counts[old_value] == 1 or job.new_counts[new_value] == 1 then
        link(job, old_value, new_value, old, key)
      else
        -- Both have other names. In `mode = idle`, edited to `mode = chase`, those decide.
        job.doubtful[#job.doubtful + 1] = { old_value, new_value, old, key }
      end
    end
  end
end

local function pop(queue)
  queue.done = queue.done + 1
  if queue[queue.done] == nil then
    queue.done = queue.done - 1
    return nil
  end
  return queue[queue.done]
end

local function advance(job)
  local old = pop(job.named)
  local doubt = not old and pop(job.doubtful)
  if doubt then
    if can_pair(job, doubt[1], doubt[2]) then
      link(job, doubt[1], doubt[2], doubt[3], doubt[4])
    end
    return true
  elseif not old then
    -- Lists come last: a place in a list says less than a name.
    old = pop(job.lists)
    if not old then
      return false
    end
    job.kept[old] = job.kept[old] or was_changed(job, old)
  end
  link_fields(job, old)
  return true
end

--- Pairs the tables of a live owner with those of a fresh scope. The result has `new_of`, `old_of`
--- and `kept`: the old tables that stay whole because they are, or are in, a list that changed.
function pairing.run(owner, scope)
  local job = {
    old = owner.origin, new = scope.origin, new_of = {}, old_of = {}, kept = {},
    is_list = {}, parent_of = {}, key_of = {},
    named = { done = 0 }, doubtful = { done = 0 }, lists = { done = 0 }, is_module = not owner.node,
  }
  local old_shares, new_shares
  job.old_counts, old_shares = count_references(job.old)
  job.new_counts, new_shares = count_references(job.new)
  -- While everything has one name, any order gives the same pairs, and sorting is not needed.
  job.needs_order = old_shares or new_shares
  link(job, owner.globals, scope.globals)
  link(job, owner.locals, scope.locals)
  if scope.params then
    link(job, owner.params, scope.params)
  end
  repeat until not advance(job)
  return job
end

return pairing
