-- Merges what top levels have put into other files' modules, such as `items.define("axe", {…})` or
-- `bus.on("hit", function() … end)`.
--
-- No snapshot holds that. So this compares three values of each place: the `live` one, the `base`
-- one that the old code registers (see baseline.lua), and the one that the new code does `now`.

local is_unchanged = require("changes").is_unchanged
local kinds = require("kinds")
local likeness = require("likeness")
local ordered = require("ordered")
local snapshot = require("snapshot")

local is_alike, is_nameless = likeness.is_alike, likeness.is_nameless
local NOTHING = {}

local registrations = {}

--- Each table of these fresh modules as it is now, and as its own top level left it.
function registrations.find(scopes)
  local found = {}
  for _, scope in ipairs(scopes) do
    local values, shape = scope.origin, scope.origin.shape
    for _, object in ipairs(shape.tables) do
      local fresh, fields, own = values[shape.home[object]], {}, {}
      for key, value in next, fresh do
        fields[key] = value
      end
      for key, slot in next, shape.slot_of[object] do
        own[key] = values[slot]
      end
      own[snapshot.METATABLE] = nil
      found[#found + 1] = { fresh = fresh, fields = fields, own = own }
    end
  end
  return found
end

--- A new value, to be put in a live place.
local function taken(job, now)
  if is_nameless(job.plan, now) and not job.is_taken[now] then
    job.is_taken[now], job.taken[#job.taken + 1] = true, now
  end
  return job.plan.live_of[now] or now
end

local merged

local function merge_captures(job, live, base, now)
  local old = snapshot.captures(live) or NOTHING
  for name, index in ordered.pairs(snapshot.captures(now) or NOTHING) do
    if old[name] then
      local _, value = debug.getupvalue(live, old[name])
      local _, initial = debug.getupvalue(base, old[name])
      local _, edited = debug.getupvalue(now, index)
      debug.setupvalue(live, old[name], (merged(job, value, initial, edited)))
      debug.upvaluejoin(now, index, live, old[name])
    end
  end
end

local function merge_function(job, live, base, now)
  local plan = job.plan
  if not likeness.has_same_source(live, base) then
    return live
  end
  plan.live_of[base] = live
  if type(now) == "function" and is_nameless(plan, now)
    and likeness.has_same_owner(plan, live, now) then
    plan.newer[live] = now
    merge_captures(job, live, base, now)
  end
  return (taken(job, now))
end

local function is_nameless_table(plan, value)
  return type(value) == "table" and is_nameless(plan, value)
end

--- What a place should hold.
function merged(job, live, base, now)
  local plan = job.plan
  if type(base) == "function" and is_nameless(plan, base) then
    return (merge_function(job, live, base, now))
  elseif base == nil and type(now) == "function" then
    return (taken(job, now))
  elseif is_nameless_table(plan, now) and is_nameless_table(plan, live)
    and (base == nil or is_nameless_table(plan, base)) then
    plan.live_of[now], plan.live_of[base or now] = live, live
    job.tables[#job.tables + 1] = { live, base and { fields = base }, { fields = now } }
  elseif is_alike(plan, live, base) then
    return is_unchanged(live, now) and live or taken(job, now)
  elseif now == nil and is_nameless_table(plan, live) and is_nameless_table(plan, base) then
    plan.live_of[base] = live -- others have put something there too
    job.tables[#job.tables + 1] = { live, { fields = base }, { fields = NOTHING } }
  end
  return live
end

local function is_registered(version, key)
  return not (version.own and is_unchanged(rawget(version.fields, key), version.own[key]))
end

local function items_of(version, is_whole)
  local items, index = {}, 1
  while rawget(version.fields, index) ~= nil do
    if is_whole or is_registered(version, index) then
      items[#items + 1] = rawget(version.fields, index)
    end
    index = index + 1
  end
  return items
end

--- The items that these files registered are one value, wherever they are among other files' items.
local function merge_items(job, live, base, now)
  local plan, items = job.plan, items_of({ fields = live }, true)
  local is_whole = base and is_alike(plan, items, items_of(base, true))
  local old, new = base and items_of(base, is_whole) or NOTHING, items_of(now, is_whole)
  local places = likeness.find_all(plan, items, old)
  if not places or not base and likeness.find_all(plan, items, new) then
    return
  end
  local count, is_dropped, last = #items, {}, #old > 0 and 0 or #items
  for i, place in ipairs(places) do
    last, is_dropped[place] = math.max(last, place), i > #new
    if i <= #new then
      items[place] = merged(job, items[place], old[i], new[i])
    end
  end
  for i = #new, #old + 1, -1 do
    table.insert(items, last + 1, (taken(job, new[i])))
  end
  local kept = 0
  for place, item in ipairs(items) do
    if not is_dropped[place] then
      kept = kept + 1
      rawset(live, kept, item)
    end
  end
  for place = count, kept + 1, -1 do
    rawset(live, place, nil)
  end
end

--- A version's fields by their live keys, its registered keys, and those of them that are nameless.
local function by_live_key(plan, version)
  local fields, keys, nameless = {}, {}, {}
  for _, source in ipairs({ version.fields, version.own }) do
    for _, key in ipairs((ordered.keys(source))) do
      local live_key = plan.live_of[key] or key
      if fields[live_key] == nil and is_registered(version, key) then
        table.insert(is_nameless(plan, key) and nameless or keys, live_key)
      end
      fields[live_key] = rawget(version.fields, key)
    end
  end
  return fields, keys, nameless
end

local function merge_fields(job, live, base, now)
  local plan, is_done = job.plan, {}
  local old, old_keys, old_nameless = by_live_key(plan, base or { fields = NOTHING })
  local new, new_keys, new_nameless = by_live_key(plan, now)
  for _, keys in ipairs({ old_keys, new_keys }) do
    for _, key in ipairs(keys) do
      if not is_done[key] then
        is_done[key] = true
        rawset(live, key, (merged(job, rawget(live, key), old[key], new[key])))
      end
    end
  end
  -- The members of a set, as in `listeners[fn] = true`, are one value too.
  local live_keys = (old_nameless[1] or new_nameless[1]) and ordered.keys(live)
  local places = live_keys and likeness.find_all(plan, live_keys, old_nameless)
  for _, place in ipairs(places or NOTHING) do
    rawset(live, live_keys[place], nil)
  end
  for _, key in ipairs(places and new_nameless or NOTHING) do
    rawset(live, taken(job, key), (taken(job, new[key])))
  end
end

local function merge_table(job, live, base, now)
  if ordered.is_array(now.fields) and (not base or ordered.is_array(base.fields)) then
    merge_items(job, live, base, now)
  else
    merge_fields(job, live, base, now)
  end
  local metatable = not now.own and debug.getmetatable(now.fields)
  if metatable and not kinds.is_locked_by_runtime(metatable) then
    local initial = base and debug.getmetatable(base.fields) or nil
    debug.setmetatable(live, (merged(job, debug.getmetatable(live), initial, metatable)))
  end
end

--- Has a new table or function hold live tables in place of the fresh ones that stand for them.
local function point_at_live(job, value)
  if type(value) == "function" then
    for _, index in pairs(snapshot.captures(value) or NOTHING) do
      debug.setupvalue(value, index, (taken(job, (select(2, debug.getupvalue(value, index))))))
    end
    return
  end
  for _, key in ipairs((ordered.keys(value))) do
    local field = rawget(value, key)
    rawset(value, key, nil)
    rawset(value, taken(job, key), (taken(job, field)))
  end
  local metatable = debug.getmetatable(value)
  if metatable and not kinds.is_locked_by_runtime(metatable) then
    debug.setmetatable(value, (taken(job, metatable)))
  end
end

local function has_any(version)
  for _, source in ipairs({ version.fields, version.own }) do
    for key in next, source do
      if is_registered(version, key) then
        return true
      end
    end
  end
  return false
end

--- `old` and `new` are what `find` gave, before any merge, for the baseline and for the trial.
function registrations.merge(plan, old, new)
  local job, base_of = { plan = plan, tables = {}, taken = {}, is_taken = {} }, {}
  for _, version in ipairs(old) do
    base_of[plan.live_of[version.fresh] or version.fresh] = version
  end
  for _, now in ipairs(new) do
    local live = plan.live_of[now.fresh]
    if not live then
      -- The table is new, and comes into use with all that is in it.
      for key, value in next, now.fields do
        if is_registered(now, key) then
          rawset(now.fresh, key, value)
          job.taken[#job.taken + 1] = not job.is_taken[now.fresh] and now.fresh or nil
          job.is_taken[now.fresh] = true
        end
      end
    elseif has_any(now) or base_of[live] and has_any(base_of[live]) then
      job.tables[#job.tables + 1] = { live, base_of[live], now }
    end
  end
  for _, each in ipairs(job.tables) do
    merge_table(job, each[1], each[2], each[3])
  end
  for _, value in ipairs(job.taken) do
    point_at_live(job, value)
  end
  plan.changed_captures = plan.changed_captures or job.tables[1] ~= nil
end

return registrations
