-- The three-way merge of a reload: what the game changed stays, and the rest takes the new code's
-- initial value. Live tables keep their identity.
--
-- `was` and `now` are the snapshots of the old top level and of the new.

local baseline = require("baseline")
local changes = require("changes")
local collections = require("collections")
local make_recipe = require("merge_recipe")
local notes = require("merge_notes")
local snapshot = require("snapshot")
local twins = require("twins")

local METATABLE, metatable_of = snapshot.METATABLE, debug.getmetatable
local KEYS, HAS = collections.KEYS, collections.HAS
local is_unchanged = changes.is_unchanged

local merge = {}

--- What the merges of one reload share.
function merge.begin(baselines)
  return {
    recipes = {}, -- by the new shape, then the old
    live_of = {}, -- a fresh table that other files may hold → the live one that it stands for
    merged = {}, -- three values for each merge: its pairs of functions, and the two snapshots
    newer = {}, -- old function → new, for those that no snapshot holds
    baselines = baselines, -- by owner, if a module has state: see baseline.lua
    baseline_pairings = {},
    is_named = {}, -- with baselines, the tables and functions that the new snapshots hold
    notes = {},
    changed_captures = false,
  }
end

--- Whether a table stays as it is: a list is one value, with all that has no other place than in
--- it. The answer is worked out before the first write to any of that.
local function is_kept(pair, was)
  if pair.judged ~= was then
    pair.is_kept = pair.parent and pair.key ~= METATABLE and is_kept(pair.parent, was)
      or pair.is_list and changes.in_tables(was, pair.contents)
    pair.judged = was
  end
  return pair.is_kept
end

local function merge_field(plan, scope, pair, field, was, initial)
  local live, old_initial = was[pair.was], was[field.was]
  local value = rawget(live, field.key)
  local is_taken = not is_kept(pair, was) and is_unchanged(value, old_initial)
  if is_taken then
    rawset(live, field.key, initial)
  end
  local kind = type(initial)
  if pair.is_list and pair.noted ~= was and kind ~= "function" then
    pair.noted = was
    notes.list(plan, scope, pair)
  elseif not (pair.is_list or pair.is_kept or kind == "nil" or kind == "function")
    and kind ~= "thread" then
    notes.field(plan, scope, pair, field, is_taken, value, old_initial, initial)
  end
end

local function is_edited(scope, object, key, old_initial, initial)
  return not is_unchanged(initial, old_initial)
    and not (scope.baseline and baseline.is_unedited(scope.baseline, object, key, initial))
end

local function merge_fields(plan, scope, pair, fields, was, now)
  for i = 1, #fields do
    local field = fields[i]
    if is_edited(scope, pair.old, field.key, was[field.was], now[field.now]) then
      merge_field(plan, scope, pair, field, was, now[field.now])
    end
  end
end

local function merge_table(plan, scope, pair, was, now)
  local live, functions = was[pair.was], pair.function_fields
  if functions[1] and not is_kept(pair, was) then
    for i = 1, #functions do
      local field = functions[i]
      if rawequal(rawget(live, field.key), was[field.was]) then
        rawset(live, field.key, now[field.now])
      end
    end
  end
  merge_fields(plan, scope, pair, pair.fields, was, now)
  if pair.items and not changes.in_items(was, live, pair.items) then
    merge_fields(plan, scope, pair, pair.items, was, now)
  end
  local field = pair.metatable
  if field and rawequal(metatable_of(live), was[field.was]) then
    debug.setmetatable(live, now[field.now])
  end
end

-- A map's order merges as a list, but its entries one by one.
local function mend_key_order(map, fresh_keys)
  local live_keys, has, keys, listed = map[KEYS], map[HAS], {}, {}
  for key in next, map do
    has[key] = key ~= KEYS and key ~= HAS or nil
  end
  for _, order in ipairs({ live_keys, fresh_keys }) do
    for _, key in ipairs(order) do
      if has[key] and not listed[key] then
        keys[#keys + 1], listed[key] = key, true
      end
    end
  end
  for i = 1, math.max(#keys, #live_keys) do
    live_keys[i] = keys[i]
  end
end

-- A closure that the top level made keeps its captured variables as a table keeps its fields.
local function merge_closures(scope, closures, was, now)
  local shape, joined = now.shape, {}
  for _, closure in ipairs(closures) do
    local new, pair = now[shape.home[closure.new]], closure.pair
    local is_paired = pair and not (pair.may_have_moved and is_kept(pair.parent, was))
    for slot = shape.first[closure.new], shape.last[closure.new] do
      local old_slot = is_paired and was.shape.slot_of[pair.old][shape.key[slot]]
      local cell = debug.upvalueid(new, shape.upvalue[slot])
      debug.setupvalue(new, shape.upvalue[slot], now[slot])
      if old_slot and not joined[cell] then
        local old, index = was[pair.was], was.shape.upvalue[old_slot]
        joined[cell] = { old, index }
        if is_unchanged(select(2, debug.getupvalue(old, index)), was[old_slot])
          and is_edited(scope, pair.old, shape.key[slot], was[old_slot], now[slot]) then
          debug.setupvalue(old, index, now[slot])
        end
      end
    end
  end
  for _, closure in ipairs(closures) do
    local new = now[shape.home[closure.new]]
    for slot = shape.first[closure.new], shape.last[closure.new] do
      local live = joined[debug.upvalueid(new, shape.upvalue[slot])]
      if live then
        debug.upvaluejoin(new, shape.upvalue[slot], live[1], live[2])
      end
    end
  end
end

--- Points the snapshot, and the fresh tables that come into use, at live tables.
local function translate(plan, scope, recipe, was, now)
  local shape, live_of = now.shape, plan.live_of
  for _, slot in ipairs(shape.table_slots) do
    local live_slot = recipe.live_slot[shape.target[slot]]
    now[slot] = live_slot and was[live_slot] or live_of[now[slot]] or now[slot]
  end
  for _, object in ipairs(recipe.unpaired) do
    local fresh = now[shape.home[object]]
    for slot = shape.first[object], shape.last[object] do
      if shape.key[slot] == METATABLE then
        debug.setmetatable(fresh, now[slot])
      elseif shape.replaced_keys[slot] then
        rawset(fresh, shape.replaced_keys[slot], nil)
        rawset(fresh, shape.key[slot], now[slot])
      elseif shape.holds_table[slot] then
        rawset(fresh, shape.key[slot], now[slot])
      end
    end
  end
  if #recipe.closures > 0 then
    plan.changed_captures = true
    merge_closures(scope, recipe.closures, was, now)
  end
end

local function recipe_for(plan, was, old_code, scope)
  local now = scope.origin or scope.model.values
  local recipes, key = plan.recipes[now.shape] or {}, was and was.shape or "first"
  recipes[key] = recipes[key] or make_recipe(was, old_code, now, scope.code, plan.live_of)
  plan.recipes[now.shape] = recipes
  return recipes[key]
end

local function rearrange_variables(recipe, was)
  for to, names in ipairs(recipe.moves) do
    for name, from in next, names do
      rawset(was[to], name, rawget(was[from], name))
      rawset(was[from], name, nil)
    end
  end
  for _, stale in ipairs(recipe.stale) do
    rawset(was[stale[1]], stale[2], nil)
  end
end

local function note_names(plan, now)
  for i = 1, plan.baselines and now.shape.count or 0 do
    plan.is_named[now[now.shape.home[i]]] = true
  end
end

--- Merges a fresh scope into its live owner, whose `program` is still the old code.
function merge.run(plan, owner, scope)
  local was, base = owner.origin, plan.baselines and plan.baselines[owner]
  if base then
    scope.baseline = baseline.link(plan, was, base)
  end
  local recipe = recipe_for(plan, was, owner.program, scope)
  local now = scope.origin or twins.snapshot(scope, recipe.unpaired)
  local tables = recipe.tables
  rearrange_variables(recipe, was)
  for i = 1, #tables do
    tables[i].fresh = now[tables[i].now]
  end
  translate(plan, scope, recipe, was, now)
  for i = 1, #tables do
    merge_table(plan, scope, tables[i], was, now)
  end
  for i = 1, #tables do
    local pair = tables[i]
    if pair.kind == "map" then
      mend_key_order(was[pair.was], pair.fresh[KEYS])
    end
    if not owner.node or plan.baselines and scope.origin then
      plan.live_of[pair.fresh] = was[pair.was]
    end
  end
  local merged, count = plan.merged, #plan.merged
  merged[count + 1], merged[count + 2], merged[count + 3] = recipe.functions, was, now
  owner.origin = now
  note_names(plan, now)
  if scope.code.language == "lua" then
    debug.setmetatable(owner.globals, scope.code.environment)
  end
  if scope.rebind then
    scope.rebind(owner.globals, owner.locals, owner.params, owner.locals[snapshot.BESIDE])
  end
end

--- Gives each old function among the keys of `newer` its new version.
function merge.find_newer(plan, newer)
  for old, new in pairs(plan.newer) do
    newer[old] = new
  end
  local merged = plan.merged
  for at = 1, #merged, 3 do
    local functions, was, now = merged[at], merged[at + 1], merged[at + 2]
    for i = 1, #functions do
      local old = was[functions[i].was]
      if newer[old] ~= nil then
        newer[old] = now[functions[i].now]
      end
    end
  end
end

--- Points a scope that has no live one to merge into at the live modules.
function merge.adopt(plan, scope)
  translate(plan, scope, recipe_for(plan, nil, nil, scope), nil, scope.origin)
  note_names(plan, scope.origin)
end

return merge
