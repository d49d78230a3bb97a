-- Says what a reload did about each variable whose initial value was edited.

local collections = require("collections")
local RESULT = require("definition").RESULT
local MEMBERS = require("snapshot").MEMBERS
local text = require("text")

local notes = {}

local MAX_VALUE_LENGTH = 40

local function show(value, scope)
  local shown = text.show(value, scope.code.language == "lua" and "nil" or "none")
  shown = type(value) == "string" and '"' .. shown .. '"' or shown
  return #shown > MAX_VALUE_LENGTH and shown:sub(1, MAX_VALUE_LENGTH) .. "..." or shown
end

--- How the source names a field of a paired table, or "" for the runtime's own bookkeeping.
local function path_of(pair, key)
  local path = ""
  while pair do
    local is_member = not pair.parent and key == MEMBERS
    if key == collections.KEYS or key == collections.HAS or is_member then
      return ""
    elseif type(key) == "number" then
      path = "[" .. text.show(key) .. "]" .. path
    elseif type(key) == "string" and key ~= RESULT then
      path = "." .. key:match("^[^#@]*") .. path
    end
    pair, key = pair.parent, pair.key
  end
  -- The params say it better.
  return path:find("^%.defaults%f[^%w_]") and "" or path:gsub("^%.", "")
end

-- Instances differ in their values; the first one speaks for all.
local function new_note(plan, scope, path, outcome, words)
  local id = ("%s\n%s\n%s"):format(scope.code.file, path, outcome)
  local note = plan.notes[id]
    or { file = scope.code.file, node = scope.instance.node, text = path .. words, count = 0 }
  plan.notes[id] = path ~= "" and note or nil
  return note
end

function notes.field(plan, scope, pair, field, is_taken, value, old_initial, initial)
  local outcome = not is_taken and "kept" or old_initial == nil and "new" or "taken"
  if not field[outcome] then
    local words = " is new, and starts at " .. show(initial, scope)
    if outcome == "taken" then
      words = (" is now %s (it was %s)"):format(show(initial, scope), show(old_initial, scope))
    elseif outcome == "kept" then
      words = (" keeps %s, as the game has changed it; its new initial value is %s")
        :format(show(value, scope), show(initial, scope))
    end
    field[outcome] = new_note(plan, scope, path_of(pair, field.key), outcome, words)
  end
  field[outcome].count = field[outcome].count + 1
end

function notes.list(plan, scope, pair)
  local outcome = pair.is_kept and "kept" or "taken"
  local words = pair.is_kept and " keeps its items, as the game has changed them"
    or " takes its new items"
  pair[outcome] = pair[outcome]
    or new_note(plan, scope, path_of(pair.parent, pair.key), outcome, words)
  pair[outcome].count = pair[outcome].count + 1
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
