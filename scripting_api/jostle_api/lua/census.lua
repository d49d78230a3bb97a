-- Everything of the scripts' that the state hash covers, in a repeatable order.
--
-- A recording asks for it each second. Tables are the costly part of that, so all instances share
-- one flat list, which recording/facts.py reads. Each has there: its node, its script's name, its
-- two random numbers, its timers, and then its globals, its top-level locals, its params and its
-- machine, each as names and values that end with `false`.

local collections = require("collections")
local counters = require("behavior.counters")
local handles = require("handles")
local instances = require("instances")
local modules = require("modules")
local ordered = require("ordered")
local scripts = require("scripts")
local timers = require("timers")

local census = {}

local NO_MACHINE = {}

local items, count

local function add(value)
  count = count + 1
  items[count] = value
end

local function fill_listing(listing, holder)
  local names, has = {}, {}
  for name in next, holder do
    has[name], names[#names + 1] = true, type(name) == "string" and name or nil
  end
  table.sort(names)
  listing.names, listing.has = names, has
end

--- Instances of one program nearly always have the same names, so `listing` keeps them sorted.
local function names_in(holder, listing)
  for name in next, holder do
    if not listing.has[name] then
      fill_listing(listing, holder)
      break
    end
  end
  return listing.names
end

local function add_variables(holder, listing, owner)
  local names = names_in(holder, listing)
  for i = 1, #names do
    local name = names[i]
    local value = rawget(holder, name)
    if value ~= nil and type(value) ~= "function"
      and not (owner and scripts.is_supplied(owner, name, value)) then
      add(name)
      add(value)
    end
  end
  add(false)
end

local function add_machine(machine, listing)
  if machine[1] then
    add("counts")
    add(counters.counts_of(machine))
  end
  add_variables(machine, listing)
end

local function timer_states(instance)
  if not instance.timers or next(instance.timers) == nil then
    return nil
  end
  local states = {}
  for _, timer in ipairs(timers.of(instance)) do
    states[#states + 1] = { timer.kind, timer.due, timer.seconds }
  end
  return states
end

local function new_listings()
  local listings = {}
  for _, part in ipairs({ "globals", "locals", "params", "machine" }) do
    listings[part] = { names = {}, has = {} }
  end
  return listings
end

local function list_instances()
  local listings_of = {}
  items, count = {}, 0
  for _, instance in ordered.pairs(instances.by_id) do
    local program = instance.program
    local listings = listings_of[program] or new_listings()
    listings_of[program] = listings
    add(instance.node)
    add(program.name)
    add(instance.random_a)
    add(instance.random_b)
    add(timer_states(instance))
    add_variables(instance.globals, listings.globals, instance)
    add_variables(instance.locals, listings.locals)
    add_variables(instance.params, listings.params)
    add_machine(instance.machine or NO_MACHINE, listings.machine)
  end
  local list = collections.list(items, count)
  items = nil
  return list
end

function census.take()
  local found = { instances = list_instances(), modules = {}, data = {} }
  for path, module in pairs(modules.loaded) do
    found.modules[path] = { variables = scripts.variables(module), value = modules.require(path) }
  end
  for id, record in pairs(handles.all()) do
    if record.data and next(record.data) ~= nil then
      found.data[tostring(id)] = record.data
    end
  end
  return found
end

return census
