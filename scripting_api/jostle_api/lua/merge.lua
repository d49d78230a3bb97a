-- The three-way merge of a reload: what the game changed stays, and the rest takes the new code's
-- initial value. Live tables keep their identity.
--
-- `was` and `now` are the snapshots of the old top level and of the new.

local begun = require("safe_base").begun
local collections = require("collections")
local kinds = require("kinds")
local make_recipe = require("merge_recipe")
local notes = require("merge_notes")
local snapshot = require("snapshot")
local twins = require("twins")

local METATABLE, metatable_of = snapshot.METATABLE, debug.getmetatable
local KEYS, HAS = collections.KEYS, collections.HAS

local merge = {}

--- What the merges of one reload share.
function merge.begin()
  return {
    recipes = {}, -- by the new shape, then the old
    live_of = {}, -- a fresh table of a module → the live one that it stands for
    merged = {}, -- three values for each merge: its pairs of functions, and the two snapshots
    registered = {}, -- the fresh tables that other files' top levels put into a module
    notes = {},
    changed_captures = false,
  }
end

--- Whether a value is still what it was. Vectors and colours count by their contents.
local function is_unchanged(value, initial)
  if rawequal(value, initial) then
    local kind = type(value)
    return kind ~= "function" and kind ~= "thread" or not begun[value]
  elseif type(value) == "number" then
    return value ~= value and type(initial) == "number" and initial ~= initial
  end
  local kind = kinds.of(value)
  return (kind == "vec" or kind == "color") and kind == kinds.of(initial) and value == initial
end

local function was_changed(was, objects)
  local shape = was.shape
  for _, object in ipairs(objects) do
    local live, slot_of = was[shape.home[object]], shape.slot_of[object]
    for key in next, live do
      if not slot_of[key] then
        return true
      end
    end
    for slot = shape.first[object], shape.last[object] do
      local key = shape.key[slot]
      if key ~= METATABLE and not is_unchanged(rawget(live, key), was[slot]) then
        return true
      end
    end
  end
  return false
end

--- Whether a table stays as it is: a list is one value, with all that has no other place than in
--- it. The answer is worked out before the first write to any of that.
local function is_kept(pair, was)
  if pair.judged ~= was then
    pair.is_kept = pair.parent and is_kept(pair.parent, was)
      or pair.is_list and was_changed(was, pair.contents)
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

local function merge_table(plan, scope, pair, was, now)
  local live, fields, functions = was[pair.was], pair.fields, pair.function_fields
  if functions[1] and not is_kept(pair, was) then
    for i = 1, #functions do
      local field = functions[i]
      if rawequal(rawget(live, field.key), was[field.was]) then
        rawset(live, field.key, now[field.now])
      end
    end
  end
  for i = 1, #fields do
    local field = fields[i]
    -- Where the initial value was not edited, there is nothing to take.
    if not is_unchanged(now[field.now], was[field.was]) then
      merge_field(plan, scope, pair, field, was, now[field.now])
    end
  end
  local field = pair.metatable
  if field and not is_kept(pair, was) and rawequal(metatable_of(live), was[field.was]) then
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
local function merge_closures(closures, was, now)
  local shape, joined = now.shape, {}
  for _, closure in ipairs(closures) do
    local new = now[shape.home[closure.new]]
    for slot = shape.first[closure.new], shape.last[closure.new] do
      local old_slot = closure.old and was.shape.slot_of[closure.old][shape.key[slot]]
      local cell = debug.upvalueid(new, shape.upvalue[slot])
      debug.setupvalue(new, shape.upvalue[slot], now[slot])
      if old_slot and not joined[cell] then
        local old, index = was[was.shape.home[closure.old]], was.shape.upvalue[old_slot]
        joined[cell] = { old, index }
        if is_unchanged(select(2, debug.getupvalue(old, index)), was[old_slot]) then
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
local function translate(plan, recipe, was, now)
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
    merge_closures(recipe.closures, was, now)
  end
end

local function recipe_for(plan, was, old_code, scope)
  local shape = (scope.origin or scope.model.values).shape
  local recipes, key = plan.recipes[shape] or {}, was and was.shape or "first"
  recipes[key] = recipes[key] or make_recipe(was, old_code, shape, scope.code, plan.live_of)
  plan.recipes[shape] = recipes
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

--- Merges a fresh scope into its live owner, whose `program` is still the old code.
function merge.run(plan, owner, scope)
  local was = owner.origin
  local recipe = recipe_for(plan, was, owner.program, scope)
  local now = scope.origin or twins.snapshot(scope, recipe.unpaired)
  local tables = recipe.tables
  rearrange_variables(recipe, was)
  for i = 1, #tables do
    tables[i].fresh = now[tables[i].now]
  end
  translate(plan, recipe, was, now)
  for i = 1, #tables do
    merge_table(plan, scope, tables[i], was, now)
  end
  for i = 1, #tables do
    local pair = tables[i]
    if pair.kind == "map" then
      mend_key_order(was[pair.was], pair.fresh[KEYS])
    end
    if not owner.node or plan.registered[pair.fresh] then
      plan.live_of[pair.fresh] = was[pair.was]
    end
  end
  local merged, count = plan.merged, #plan.merged
  merged[count + 1], merged[count + 2], merged[count + 3] = recipe.functions, was, now
  owner.origin = now
  if scope.code.language == "lua" then
    debug.setmetatable(owner.globals, scope.code.environment)
  end
  if scope.rebind then
    scope.rebind(owner.globals, owner.locals, owner.params)
  end
end

--- Gives each old function among the keys of `newer` its new version.
function merge.find_newer(plan, newer)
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
  translate(plan, recipe_for(plan, nil, nil, scope), nil, scope.origin)
end

--- What other files' top levels have put into a fresh module's tables, such as `kinds.bat = Bat`.
function merge.find_additions(plan, scope, additions)
  local now = scope.origin
  for object, slot in ipairs(now.shape.home) do
    local fresh, slot_of = now[slot], now.shape.slot_of[object]
    for key, value in next, type(fresh) == "table" and fresh or {} do
      if type(key) ~= "number" and not rawequal(now[slot_of[key]], value) then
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
