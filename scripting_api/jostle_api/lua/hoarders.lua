-- When scripts hold too much memory, finds who holds it and lets it go, so that the script that
-- merely ran last is not blamed.

local bridge = require("bridge")
local budget = require("budget")
local dispatch = require("dispatch")
local handles = require("handles")
local instances = require("instances")
local kinds = require("kinds")
local memory = require("memory")
local modules = require("modules")
local ordered = require("ordered")
local timers = require("timers")
local weigh = require("weighing")

local LIMIT = memory.LIMIT
local MAX_ROUNDS, MAX_DEPTH, MAX_FIELDS, SHORT_STRING = 8, 6, 200, 256

local hoarders = {}

--- What a weighing must not enter: the runtime, and the variables of each owner.
local function boundaries()
  local seen = {}
  for _, module in pairs(package.loaded) do
    seen[module] = true
  end
  for _, owners in ipairs({ modules.loaded, instances.by_id }) do
    for _, owner in pairs(owners) do
      seen[owner], seen[owner.bound], seen[owner.globals] = true, true, true
      seen[owner.locals] = true
    end
  end
  return seen
end

local function weigh_owner(owner, seen)
  local held = { owner.globals, owner.locals, owner.params, owner.machine, owner.origin }
  for _, timer in ipairs(timers.of(owner)) do
    held[timer] = timer.fn
  end
  held.data = owner.record and owner.record.data
  seen[owner.globals], seen[owner.locals] = nil, nil
  return weigh(held, seen)
end

--- The file whose owners hold most together, as { bytes, most, weights, owners }.
local function heaviest_file()
  local seen, by_file, heaviest = boundaries(), {}, { bytes = 0 }
  for _, owners in ipairs({ modules.loaded, instances.by_id }) do
    for _, owner in ordered.pairs(owners) do
      local bytes = weigh_owner(owner, seen)
      local file = by_file[owner.program] or { bytes = 0, most = 0, weights = {}, owners = {} }
      by_file[owner.program], file.weights[owner] = file, bytes
      file.bytes, file.most = file.bytes + bytes, math.max(file.most, bytes)
      file.owners[#file.owners + 1] = owner
      heaviest = file.bytes > heaviest.bytes and file or heaviest
    end
  end
  -- The data of a node that has no script to answer for it.
  for _, record in ordered.pairs(handles.all()) do
    local bytes = weigh(record.data, seen)
    heaviest = bytes > heaviest.bytes and { bytes = bytes, record = record } or heaviest
  end
  return heaviest
end

--- Empties the innermost table that has most of the weight: others may depend on the rest.
local function shed(container, bytes, depth)
  local fields = 0
  for _, value in next, container do
    fields = fields + 1
    if fields > MAX_FIELDS or depth > MAX_DEPTH then
      break
    elseif kinds.of(value) == "table" and weigh(value, boundaries()) > bytes / 2 then
      return shed(value, bytes, depth + 1)
    end
  end
  for key, value in next, container do
    if depth > 1 and fields > MAX_FIELDS or weigh(value, boundaries()) > bytes / MAX_FIELDS then
      rawset(container, key, nil)
    end
  end
end

local function keep_only_small_values(variables)
  local kept = 0
  for key, value in next, variables do
    local kind = type(value)
    local is_small = kind == "number" or kind == "boolean"
      or kind == "string" and #value < SHORT_STRING
    kept = kept + 1
    if not is_small or type(key) ~= "string" or kept > MAX_FIELDS then
      rawset(variables, key, nil)
    end
  end
end

--- Leaves an instance like one that never loaded, so that a reload starts it afresh.
local function evict(instance)
  timers.cancel_all(instance)
  keep_only_small_values(instance.globals)
  keep_only_small_values(instance.locals)
  keep_only_small_values(instance.params)
  instance.hooks, instance.machine, instance.origin = {}, nil, nil
  instance.suspended, instance.loaded, instance.started = true, false, false
  dispatch.refresh(instance)
  local data = instance.record.data
  local bytes = weigh(data, boundaries())
  if bytes > LIMIT / 8 then
    shed(data, bytes, 2)
  end
end

local function accuse(file, node, consequence)
  local failure = memory.failure({})
  failure.message = ("%s; %s"):format(failure.message, consequence)
  bridge.ask("report", failure, file, node, nil)
end

local SUSPENDED = "this script held most of it, and is suspended until its file is reloaded"

local function release(heaviest)
  if heaviest.record then
    shed(heaviest.record.data, heaviest.bytes, 2)
    return accuse("node.data", heaviest.record.handle, "this node's data held it, and lost it")
  end
  for _, owner in ipairs(heaviest.owners) do
    if not owner.record then
      shed({ owner.globals, owner.locals }, heaviest.bytes, 0)
      accuse(owner.program.file, nil, "this module held most of it, and its largest table is empty")
    elseif heaviest.weights[owner] >= heaviest.most / 4 then
      evict(owner)
      accuse(owner.program.file, owner.node, SUSPENDED)
    end
  end
end

--- To be called between hook calls.
function hoarders.audit()
  if dispatch.current() or not memory.is_over(LIMIT) then
    return
  end
  bridge.uncapped(function()
    for _ = 1, MAX_ROUNDS do
      local heaviest = heaviest_file()
      if heaviest.bytes < LIMIT / 64 then
        break
      end
      release(heaviest)
      if memory.alive() <= LIMIT then
        break
      end
    end
  end)
end

function budget.relieve()
  return bridge.uncapped(function()
    local heaviest, running = heaviest_file(), dispatch.current()
    local is_anothers = running and heaviest.weights and not heaviest.weights[running]
      and heaviest.owners[1].record
    if not is_anothers or heaviest.bytes < LIMIT * 0.9 then
      return false
    end
    release(heaviest)
    return memory.alive() <= LIMIT
  end)
end

function dispatch.ran_out_of_memory(instance, failure)
  bridge.uncapped(function()
    if memory.alive() < LIMIT / 2 then
      return
    end
    local heaviest = heaviest_file()
    local own = heaviest.weights and heaviest.weights[instance]
    if own and own > LIMIT / 4 then
      evict(instance)
      failure.message = ("%s; %s"):format(failure.message, SUSPENDED)
    elseif memory.alive() > LIMIT and heaviest.bytes > LIMIT / 4 then
      release(heaviest)
    end
    memory.alive()
  end)
end

return hoarders
