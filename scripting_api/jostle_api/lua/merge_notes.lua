-- Says what a reload did about each variable whose initial value was edited.

local collections = require("collections")
local text = require("text")

local notes = {}

local MAX_VALUE_LENGTH = 40

local function show(value, language)
  local shown = text.show(value, language == "lua" and "nil" or "none")
  shown = type(value) == "string" and '"' .. shown .. '"' or shown
  return #shown > MAX_VALUE_LENGTH and shown:sub(1, MAX_VALUE_LENGTH) .. "..." or shown
end

--- How the source names a field of a live table, or nil for the runtime's own bookkeeping.
local function path_of(job, container, key)
  local path
  while container do
    if collections.is_map(container) then
      if key ~= "values" then
        return nil
      end
    elseif type(key) == "number" then
      path = "[" .. text.show(key) .. "]" .. (path or "")
    elseif type(key) == "string" and key ~= "#result" then
      path = "." .. key:match("^[^#@]*") .. (path or "")
    end
    container, key = job.parent_of[container], job.key_of[container]
  end
  return path and path:gsub("^%.", "")
end

local function add(job, container, key, describe, a, b)
  local plan, scope = job.plan, job.scope
  local path = path_of(job, container, key)
  local is_reported = path and path ~= "" and not path:find("^defaults%f[^%w_]")
  if not is_reported then
    return
  end
  -- Instances differ in their values; the first one speaks for all.
  local id = scope.code.file .. "\n" .. path .. describe("", "")
  local note = plan.notes[id]
  if not note then
    local language = scope.code.language
    local words = path .. describe(show(a, language), show(b, language))
    note = { file = scope.code.file, node = scope.instance.node, text = words, count = 0 }
    plan.notes[id] = note
  end
  note.count = note.count + 1
end

local function took(was, now)
  return (" is now %s (it was %s)"):format(now, was)
end

local function began(now)
  return (" is new, and starts at %s"):format(now)
end

local function stayed(live, now)
  return (" keeps %s, as the game has changed it; its new initial value is %s"):format(live, now)
end

local function refilled()
  return " takes its new items"
end

local function kept_whole()
  return " keeps its items, as the game has changed them"
end

--- `container[key]` began as `was`, would now begin as `now`, and is `live`.
function notes.field(job, container, key, was, now, live, is_taken)
  if type(now) == "function" or type(was) == "function" then
    return
  elseif not is_taken then
    add(job, container, key, stayed, live, now)
  elseif was == nil then
    add(job, container, key, began, now)
  else
    add(job, container, key, took, was, now)
  end
end

function notes.list(job, list, is_taken)
  add(job, job.parent_of[list], job.key_of[list], is_taken and refilled or kept_whole)
end

--- The notes of a whole reload, in a repeatable order.
function notes.sorted(plan)
  local sorted = {}
  for _, note in pairs(plan.notes) do
    sorted[#sorted + 1] = note
  end
  table.sort(sorted, function(a, b)
    return a.file < b.file or a.file == b.file and a.text < b.text
  end)
  return sorted
end

return notes
