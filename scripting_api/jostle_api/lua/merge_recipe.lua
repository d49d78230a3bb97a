-- The steps of a merge, worked out once for all the instances that go from one shape to another.

local keys = require("merge_keys")
local pairing = require("pairing")
local snapshot = require("snapshot")

local GLOBALS, LOCALS, METATABLE = snapshot.GLOBALS, snapshot.LOCALS, snapshot.METATABLE
local HAS = require("collections").HAS

-- Putting `local` before a variable, or taking it away, does not make it another variable.
local function find_moves(old, new)
  local moves = { {}, {} }
  for name in pairs(new.local_slots) do
    local was_global = old.variables[name] and not old.local_slots[name]
    moves[LOCALS][name] = was_global and not new.variables[name] and GLOBALS or nil
  end
  for name in pairs(old.local_slots) do
    local is_global = new.variables[name] and not new.local_slots[name]
    moves[GLOBALS][name] = is_global and not old.variables[name] and LOCALS or nil
  end
  return moves
end

--- The variables to forget first, as { root, name }.
local function find_stale(old, new, moves)
  local stale = {}
  -- What is left of a local that was removed earlier must not pass for the game's doing.
  for name in pairs(new.local_slots) do
    stale[#stale + 1] = not old.local_slots[name] and not moves[LOCALS][name] and { LOCALS, name }
      or nil
  end
  for name in pairs(new.language == "behavior" and old.variables or {}) do
    stale[#stale + 1] = not new.variables[name] and { GLOBALS, name } or nil
  end
  return stale
end

local function forgotten_in(root, stale)
  local names = {}
  for _, each in ipairs(stale) do
    names[each[2]] = each[1] == root or names[each[2]]
  end
  return names
end

local function holds_function(shape, slot)
  return shape.kind[shape.target[slot]] == "function"
end

local function count_items(shape, object)
  local count = 0
  while shape.slot_of[object][count + 1] do
    count = count + 1
  end
  return count
end

--- Gives a pair each field of either version, with its slot in the old snapshot and in the new.
local function list_fields(job, pair, keeps_removed, forgotten)
  local old, new = job.old, job.new
  pair.fields, pair.function_fields = {}, {}
  -- The items of a table that has named fields too are one value, as a list is.
  local item_count = pair.kind == "table" and not pair.is_list and pair.key ~= HAS
    and math.max(count_items(old, pair.old), count_items(new, pair.new)) or 0
  pair.items = item_count > 0 and {}
  local function add(key, was, now)
    local field = { key = key, was = was or false, now = now or false }
    if key == METATABLE then
      pair.metatable = field
    elseif type(key) == "number" and key >= 1 and key <= item_count and key % 1 == 0 then
      pair.items[key] = field
    else
      -- Most fields are functions, which need the least thought.
      local is_function = holds_function(old, was) and holds_function(new, now)
      table.insert(is_function and pair.function_fields or pair.fields, field)
    end
  end
  for slot = new.first[pair.new], new.last[pair.new] do
    local key = new.key[slot]
    add(key, not forgotten[key] and pairing.old_slot(job, pair.old, key), slot)
  end
  for slot = old.first[pair.old], old.last[pair.old] do
    if not new.slot_of[pair.new][old.key[slot]] and not keeps_removed then
      add(old.key[slot], slot, nil)
    end
  end
end

local function sort_pairs(job, recipe, language)
  for _, pair in ipairs(job.pairs) do
    local kind = job.new.kind[pair.new]
    pair.was, pair.now, pair.kind = job.old.home[pair.old], job.new.home[pair.new], kind
    if kind == "function" or kind == "closure" then
      recipe.functions[#recipe.functions + 1] = not pair.may_have_moved and pair or nil
    else
      -- New code cannot see a local that it no longer declares, but a closure made earlier can.
      local keeps_removed = language == "lua" and pair.new == LOCALS
      list_fields(job, pair, keeps_removed, forgotten_in(pair.new, recipe.stale))
      table.insert(recipe.tables, pair)
      recipe.live_slot[pair.new] = pair.was
    end
  end
end

--- `was` is the old snapshot of any one of the instances, or nil for a scope with no live one.
return function(was, old_code, now, code, live_of)
  local shape = now.shape
  local moves = was and find_moves(old_code, code) or {}
  local job = was and pairing.run(was.shape, shape, moves)
    or { new = shape, pairs = {}, by_new = {} }
  local recipe = {
    moves = moves, stale = was and find_stale(old_code, code, moves) or {},
    tables = {}, functions = {}, live_slot = {}, unpaired = {}, closures = {},
  }
  keys.match(job, was, now, live_of)
  sort_pairs(job, recipe, code.language)
  for object, kind in ipairs(shape.kind) do
    local pair = job.by_new[object]
    if kind == "closure" then
      table.insert(recipe.closures, { new = object, pair = pair })
    elseif kind ~= "function" and not pair then
      table.insert(recipe.unpaired, object)
    end
  end
  return recipe
end
