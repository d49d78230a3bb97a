-- The three-way merge of a reload: what the game changed stays, and the rest takes the new code's
-- initial value. Live tables keep their identity.

local collections = require("collections")
local notes = require("merge_notes")
local pairing = require("pairing")
local snapshot = require("snapshot")

local METATABLE, is_unchanged = snapshot.METATABLE, pairing.is_unchanged

local merge = {}

--- What the merges of one reload share.
function merge.begin()
  return {
    live_of = {}, -- a fresh table of a module → the live one that it stands for
    newer = {}, -- an old function → its new version
    -- A fresh table that another file's top level put into a module → true.
    registered = {},
    notes = {},
  }
end

local function translate(job, value)
  if type(value) == "table" then
    return job.old_of[value] or job.live_of[value] or value
  end
  return value
end

--- Points the fields and keys of `fields` at live tables where they held fresh ones.
local function translate_fields(job, fields)
  local moved
  for key, value in next, fields do
    if type(value) == "table" then
      rawset(fields, key, translate(job, value))
    end
    if type(key) == "table" and not rawequal(translate(job, key), key) then
      moved = moved or {}
      moved[#moved + 1] = key
    end
  end
  for _, key in ipairs(moved or {}) do
    rawset(fields, translate(job, key), rawget(fields, key))
    rawset(fields, key, nil)
  end
end

local function translate_table(job, fresh)
  translate_fields(job, fresh)
  debug.setmetatable(fresh, translate(job, debug.getmetatable(fresh)))
end

local function is_edited(was, now)
  return type(now) ~= "function" and not is_unchanged(now, was) and type(now) ~= "thread"
end

local function note_list(job, live, was, now)
  for _, fields in ipairs({ was, now }) do
    for key in next, fields do
      if is_edited(was[key], now[key]) then
        notes.list(job, live, not job.kept[live])
        return
      end
    end
  end
end

local function merge_fields(job, live, was, now)
  for key, old_initial in next, was do
    if now[key] == nil and key ~= METATABLE and is_unchanged(rawget(live, key), old_initial) then
      rawset(live, key, nil)
    end
  end
  for key, initial in next, now do
    if key ~= METATABLE then
      local value, old_initial = rawget(live, key), was[key]
      local is_taken = is_unchanged(value, old_initial)
      if is_taken then
        rawset(live, key, initial)
      end
      if is_edited(old_initial, initial) and not job.is_list[live] then
        notes.field(job, live, key, old_initial, initial, value, is_taken)
      end
    end
  end
  if rawequal(debug.getmetatable(live), was[METATABLE]) then
    debug.setmetatable(live, now[METATABLE])
  end
end

-- A map's `keys` merges as a list, but its entries one by one.
local function mend_key_order(map, fresh_keys)
  local keys, listed = {}, {}
  for key in next, map.values do
    map.has[key] = true
  end
  for _, order in ipairs({ map.keys, fresh_keys }) do
    for _, key in ipairs(order) do
      if map.has[key] and not listed[key] then
        keys[#keys + 1], listed[key] = key, true
      end
    end
  end
  for i = 1, math.max(#keys, #map.keys) do
    map.keys[i] = keys[i]
  end
end

-- A closure that the top level made keeps its captured variables as a table keeps its fields.
local function merge_closures(job, closures)
  local joined = {}
  for _, new in ipairs(closures) do
    local old, initial = job.old_of[new], job.new[new]
    local old_captures = old and job.old[old] and snapshot.captures(old) or {}
    for name, index in pairs(snapshot.captures(new)) do
      local old_index, cell = old_captures[name], debug.upvalueid(new, index)
      debug.setupvalue(new, index, initial[name])
      if old_index and not joined[cell] then
        joined[cell] = { old, old_index }
        if is_unchanged(select(2, debug.getupvalue(old, old_index)), job.old[old][name]) then
          debug.setupvalue(old, old_index, initial[name])
        end
      end
    end
  end
  for _, new in ipairs(closures) do
    for _, index in pairs(snapshot.captures(new)) do
      local live = joined[debug.upvalueid(new, index)]
      if live then
        debug.upvaluejoin(new, index, live[1], live[2])
      end
    end
  end
end

local function move_variable(owner, name, from, to)
  rawset(to, name, rawget(from, name))
  owner.origin[to][name] = owner.origin[from][name]
  rawset(from, name, nil)
  owner.origin[from][name] = nil
end

-- Putting `local` before a variable, or taking it away, does not make it another variable.
local function follow_moved_variables(owner, old_code, code)
  for name in pairs(code.local_slots) do
    if not old_code.local_slots[name] and old_code.variables[name] and not code.variables[name] then
      move_variable(owner, name, owner.globals, owner.locals)
    end
  end
  for name in pairs(old_code.local_slots) do
    if not code.local_slots[name] and code.variables[name] and not old_code.variables[name] then
      move_variable(owner, name, owner.locals, owner.globals)
    end
  end
end

-- New code cannot see a local that it no longer declares, but a closure made earlier still can.
local function keep_retired_locals(owner, scope)
  local now = scope.origin[scope.locals]
  for name, initial in next, owner.origin[owner.locals] do
    if not scope.code.local_slots[name] and name:sub(1, 1) ~= "#" then
      now[name] = initial
    end
  end
end

local function drop_retired_variables(owner, old_code, code)
  for name in pairs(old_code.variables) do
    if not code.variables[name] and type(owner.globals[name]) ~= "function" then
      owner.globals[name] = nil
    end
  end
end

--- Merges a fresh scope into its live owner, whose `program` is still the old code.
function merge.run(plan, owner, scope)
  local is_lua = scope.code.language == "lua"
  if is_lua then
    follow_moved_variables(owner, owner.program, scope.code)
  end
  local job, origin, closures, maps = pairing.run(owner, scope), {}, nil, nil
  job.live_of, job.plan, job.scope = plan.live_of, plan, scope
  if is_lua then
    keep_retired_locals(owner, scope)
  end
  for new, initial in next, scope.origin do
    local old = job.old_of[new]
    translate_fields(job, initial)
    if type(new) == "function" then
      closures = closures or {}
      closures[#closures + 1], origin[new] = new, initial
    elseif not old then
      translate_table(job, new)
      origin[new] = initial
    else
      if job.is_list[old] then
        note_list(job, old, owner.origin[old], initial)
      end
      if not job.kept[old] then
        merge_fields(job, old, owner.origin[old], initial)
      end
      if collections.is_map(old) then
        maps = maps or {}
        maps[old] = new.keys
      end
      origin[old] = initial
    end
  end
  for map, fresh_keys in pairs(maps or {}) do
    mend_key_order(map, fresh_keys)
  end
  if closures then
    merge_closures(job, closures)
  end
  for old, new in next, job.new_of do
    if type(old) == "function" then
      plan.newer[old] = new
    elseif not owner.node or plan.registered[new] then
      plan.live_of[new] = old
    end
  end
  owner.origin = origin
  if is_lua then
    debug.setmetatable(owner.globals, scope.code.environment)
  else
    drop_retired_variables(owner, owner.program, scope.code)
  end
  if scope.rebind then
    scope.rebind(owner.globals, owner.locals, owner.params)
  end
end

--- Points a scope that has no live one to merge into at the live modules.
function merge.adopt(plan, scope)
  local job, closures = { old = {}, new = scope.origin, old_of = {}, live_of = plan.live_of }, {}
  for fresh, initial in next, scope.origin do
    translate_fields(job, initial)
    if type(fresh) == "function" then
      closures[#closures + 1] = fresh
    else
      translate_table(job, fresh)
    end
  end
  merge_closures(job, closures)
end

--- What other files' top levels have put into a fresh module's tables, such as `kinds.bat = Bat`.
function merge.find_additions(plan, scope, additions)
  for fresh, initial in next, scope.origin do
    for key, value in next, type(fresh) == "table" and fresh or {} do
      if type(key) ~= "number" and not rawequal(initial[key], value) then
        additions[#additions + 1] = { fresh, key, value }
        if type(value) == "table" then
          plan.registered[value] = true
        end
      end
    end
  end
end

--- Puts those into the live module too. An entry that it has already stays, unless it is code.
function merge.carry_additions(plan, additions)
  for _, addition in ipairs(additions) do
    local fresh, key, value = addition[1], addition[2], addition[3]
    local live = plan.live_of[fresh] or fresh
    if rawget(live, key) == nil or type(value) == "function" or live == fresh then
      rawset(live, key, plan.live_of[value] or value)
    end
  end
end

return merge
