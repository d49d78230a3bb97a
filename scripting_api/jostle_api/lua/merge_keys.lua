-- Lets a merge match the entries of a table whose keys are tables, functions or vectors, which
-- a top level makes anew each time that it runs. `job` is a pairing.

local is_unchanged = require("changes").is_unchanged

local keys = {}

local function rename(shape, object, slot, key)
  local slot_of = shape.slot_of[object]
  slot_of[shape.key[slot]] = nil
  shape.key[slot], slot_of[key] = key, slot
end

--- A vector that was not edited stays the same object, and so the same key.
local function keep_vectors(job, was, now, live_of)
  local shape = job.new
  for _, pair in ipairs(job.pairs) do
    local live = was[job.old.home[pair.old]]
    for slot = shape.first[pair.new], type(live) == "table" and shape.last[pair.new] or 0 do
      local fresh, value = now[slot], rawget(live, shape.key[slot])
      if type(fresh) == "table" and not rawequal(value, fresh) and is_unchanged(value, fresh)
        and rawequal(value, was[job.old.slot_of[pair.old][shape.key[slot]]]) then
        live_of[fresh] = value
      end
    end
  end
end

--- Files the live entries of old functions under their new versions.
local function move_entries(job, was, now)
  local shape = job.old
  for _, object in ipairs(next(shape.key_object) and shape.tables or {}) do
    local live = was[shape.home[object]]
    for slot = shape.first[object], shape.last[object] do
      local old, pair = shape.key[slot], job.by_old[shape.key_object[slot]]
      if pair and type(old) == "function" then
        local new = now[job.new.home[pair.new]]
        rawset(live, new, rawget(live, old))
        rawset(live, old, nil)
        rename(shape, object, slot, new)
      end
    end
  end
end

--- Has the new shape name live tables where it has fresh ones as keys. Returns the keys before.
local function translate(job, was, live_of)
  local shape, replaced = job.new, {}
  for object = 1, shape.count do
    for slot = shape.first[object], shape.last[object] do
      local key, pair = shape.key[slot], job.by_new[shape.key_object[slot]]
      local live = type(key) == "table" and (pair and was[job.old.home[pair.old]] or live_of[key])
      if live then
        rename(shape, object, slot, live)
        replaced[slot] = key
      end
    end
  end
  return replaced
end

function keys.match(job, was, now, live_of)
  if was then
    keep_vectors(job, was, now, live_of)
    move_entries(job, was, now)
  end
  job.new.replaced_keys = job.new.replaced_keys or translate(job, was, live_of)
end

return keys
