-- Decides which table or function of new code is the new version of which old one: the one that
-- the top level put in the same place. It looks only at two shapes (see snapshot.lua).

local snapshot = require("snapshot")

local METATABLE, HAS = snapshot.METATABLE, require("collections").HAS

local pairing = {}

local function family(shape, object)
  local kind = shape.kind[object]
  return kind == "closure" and "function" or kind
end

--- How many items a table has, if it has nothing else.
local function item_count(shape, object)
  local count = 0
  for slot = shape.first[object], shape.last[object] do
    if shape.key[slot] == count + 1 then
      count = count + 1
    elseif shape.key[slot] ~= METATABLE then
      return nil
    end
  end
  return count
end

-- Two empty tables are left to merge by field, which changes nothing.
local function is_list(job, old, new)
  if job.old.kind[old] ~= "table" then
    return job.old.kind[old] == "list"
  end
  local before, after = item_count(job.old, old), item_count(job.new, new)
  return before ~= nil and after ~= nil and before + after > 0
end

--- An old list, and the tables in it that have no name of their own.
local function contents_of(job, list)
  local shape, found, is_found = job.old, { list }, { [list] = true }
  for _, object in ipairs(found) do
    for slot = shape.first[object], shape.last[object] do
      local target = shape.target[slot]
      if target and family(shape, target) ~= "function" and shape.key[slot] ~= METATABLE
        and not job.by_old[target] and not is_found[target] then
        found[#found + 1], is_found[target] = target, true
      end
    end
  end
  return found
end

local function count_names(shape)
  local counts = {}
  for object = 1, shape.count do
    for slot = shape.first[object], shape.last[object] do
      local target = shape.target[slot]
      if target and target ~= object then
        counts[target] = (counts[target] or 0) + 1
      end
    end
  end
  return counts
end

local function can_pair(job, old, new)
  return old and new and not job.by_old[old] and not job.by_new[new]
    and family(job.old, old) == family(job.new, new)
end

local function is_resized(job, pair)
  return item_count(job.old, pair.old) ~= item_count(job.new, pair.new)
end

local function is_local(pair, key)
  return pair.key == key and pair.parent.new == snapshot.LOCALS
end

local function has_place(job, pair)
  return not is_local(pair, snapshot.UNPLACED)
    and not (is_local(pair, snapshot.MEMBERS) and is_resized(job, pair))
end

local function link(job, pair)
  job.by_old[pair.old], job.by_new[pair.new], job.pairs[#job.pairs + 1] = pair, pair, pair
  pair.is_list = pair.key ~= HAS and not is_local(pair, snapshot.MEMBERS)
    and is_list(job, pair.old, pair.new)
  -- Once a list has gained or lost items, the one in the same place may be another.
  pair.may_have_moved = pair.parent and pair.key ~= METATABLE and pair.parent.may_have_moved
    or pair.is_list and job.old.kind[pair.old] == "table" and is_resized(job, pair)
  table.insert(pair.is_list and job.lists or job.named, pair)
end

--- The old slot of a field. A variable that moved between globals and locals is found there.
function pairing.old_slot(job, old, key)
  local came_from = job.moves[old] and job.moves[old][key]
  return job.old.slot_of[came_from or old][key]
end

local function link_fields(job, parent)
  local new = job.new
  for slot = new.first[parent.new], new.last[parent.new] do
    local key = new.key[slot]
    local pair = {
      old = job.old.target[pairing.old_slot(job, parent.old, key)], new = new.target[slot],
      parent = parent, key = key,
    }
    if can_pair(job, pair.old, pair.new) and has_place(job, pair) then
      if job.old_names[pair.old] == 1 or job.new_names[pair.new] == 1 then
        link(job, pair)
      else
        -- Both have other names. In `mode = idle`, edited to `mode = chase`, those decide.
        table.insert(job.doubtful, pair)
      end
    end
  end
end

local function pop(queue)
  local item = queue[queue.done + 1]
  queue.done = item and queue.done + 1 or queue.done
  return item
end

local function advance(job)
  local pair = pop(job.named)
  local doubt = not pair and pop(job.doubtful)
  if doubt then
    if can_pair(job, doubt.old, doubt.new) then
      link(job, doubt)
    end
    return true
  elseif not pair then
    -- Lists come last: a place in a list says less than a name.
    pair = pop(job.lists)
    if not pair then
      return false
    end
    pair.contents = contents_of(job, pair.old)
  end
  link_fields(job, pair)
  return true
end

--- `pairs` lists each old object with its new version, after the pair that holds it. A list's pair
--- has the `contents` that count as part of it. `moves[root][name]` is the root that a variable
--- was in before.
function pairing.run(old, new, moves)
  local job = {
    old = old, new = new, moves = moves, pairs = {}, by_old = {}, by_new = {},
    old_names = count_names(old), new_names = count_names(new),
    named = { done = 0 }, doubtful = { done = 0 }, lists = { done = 0 },
  }
  for root = 1, new.roots do
    link(job, { old = root, new = root })
  end
  repeat until not advance(job)
  return job
end

return pairing
