-- What a file's top level left behind, kept so that a reload can tell the game's changes from the
-- author's edits.
--
-- A snapshot is a flat array of values, one for each field of each table, and a `shape` that says
-- which is which. Instances of a script nearly always share one shape. That keeps a snapshot small,
-- and lets a reload work out its merge once for all of them.
--
-- A shape numbers the objects: tables, and the script's own functions. The first are the scope's
-- globals, locals and params. Object o has a `kind`, is the value in slot `home[o]`, and has its
-- fields in slots `first[o]` to `last[o]`. Slot s has a `key`, and any object as its `target`.

local failures = require("failures")
local kinds = require("kinds")
local new_table = require("platform").new_table
local order_members = require("member_order")
local ordered = require("ordered")

local is_container, kind_of, metatable_of = kinds.is_container, kinds.of, debug.getmetatable

local METATABLE = function() end
local module_owned = setmetatable({}, { __mode = "k" })

local snapshot = {
  GLOBALS = 1,
  LOCALS = 2,
  METATABLE = METATABLE, -- the key of the slot that holds a table's metatable
  -- Keys of the locals that no variable has, for what a snapshot would not reach otherwise.
  BESIDE = true, -- what stands beside a behavior
  MEMBERS = 0, -- tables and functions that are only keys
  UNPLACED = false, -- coroutines' functions, and members that cannot be told apart: never paired
}

local PARAMS = 3
local MAX_SHAPES = 4
local shapes_of = setmetatable({}, { __mode = "k" }) -- a file's factory → its latest shapes

--- The variables that a Lua script's function has captured, as name → index. The rewriter's own
--- upvalues, through which it reaches globals and top-level locals, are left out.
function snapshot.captures(fn)
  if not failures.is_lua_script(debug.getinfo(fn, "S").source) then
    return nil
  end
  local found
  for index = 1, math.huge do
    local name = debug.getupvalue(fn, index)
    if not name then
      return found
    elseif name:sub(1, 3) ~= "_j_" or name:sub(1, 8) == "_j_name_" then
      found = found or {}
      found[name] = index
    end
  end
end

--- A table's metatable, if a script set it.
local function own_metatable(t)
  local metatable = metatable_of(t)
  return metatable and not kinds.is_locked_by_runtime(metatable) and metatable or nil
end

-- A module's tables and functions are in its own snapshot, not in those of its users.
local function is_own_table(value)
  return is_container(value) and not module_owned[value]
end

function snapshot.is_scripts_function(value)
  return type(value) == "function" and failures.is_users(debug.getinfo(value, "S").source)
end

local function is_own_function(value)
  return not module_owned[value] and snapshot.is_scripts_function(value)
end

local function describe(roots)
  local shape = {
    roots = #roots, count = 0, slots = #roots, kind = {}, home = {}, first = {}, last = {},
    slot_of = {}, key = {}, target = {}, upvalue = {}, table_slots = {}, key_object = {},
  }
  local values, number_of, missed = { shape = shape }, {}, {}

  local function store(slot, value)
    if not number_of[value] and (is_own_table(value) or is_own_function(value)) then
      shape.count = shape.count + 1
      shape.home[shape.count], number_of[value] = slot, shape.count
    end
    values[slot], shape.target[slot] = value, number_of[value] or false
    shape.table_slots[#shape.table_slots + 1] = type(value) == "table" and slot or nil
  end

  local function add_field(object, key, value)
    shape.slots = shape.slots + 1
    shape.key[shape.slots], shape.slot_of[object][key] = key, shape.slots
    store(shape.slots, value)
  end

  for slot, root in ipairs(roots) do
    store(slot, root)
  end
  local object = 0
  while object < shape.count do
    object = object + 1
    local source = values[shape.home[object]]
    shape.first[object], shape.slot_of[object] = shape.slots + 1, {}
    if type(source) == "function" then
      local captures = snapshot.captures(source)
      shape.kind[object] = captures and "closure" or "function"
      for _, name in ipairs(ordered.keys(captures or {})) do
        add_field(object, name, (select(2, debug.getupvalue(source, captures[name]))))
        shape.upvalue[shape.slots] = captures[name]
      end
    else
      shape.kind[object] = kind_of(source)
      for _, key in ipairs((ordered.keys(source))) do
        add_field(object, key, rawget(source, key))
      end
      if own_metatable(source) then
        add_field(object, METATABLE, own_metatable(source))
      end
    end
    shape.last[object] = shape.slots
  end
  for slot, key in pairs(shape.key) do
    shape.key_object[slot] = number_of[key]
    if not number_of[key] and (is_own_table(key) or is_own_function(key)) then
      missed[key] = true
    end
  end
  return values, missed
end

local function describe_scope(scope)
  local locals = scope.locals
  local values, missed = describe({ scope.globals, locals, scope.params })
  while next(missed) do
    locals[snapshot.MEMBERS] = locals[snapshot.MEMBERS] or {}
    locals[snapshot.UNPLACED] = locals[snapshot.UNPLACED] or {}
    order_members(missed, locals[snapshot.MEMBERS], locals[snapshot.UNPLACED])
    values, missed = describe({ scope.globals, locals, scope.params })
  end
  return values
end

local function read_field(shape, slot, source)
  local key = shape.key[slot]
  if shape.upvalue[slot] then
    local name, value = debug.getupvalue(source, shape.upvalue[slot])
    return value, name == key
  elseif key == METATABLE then
    return own_metatable(source), true
  end
  local value = rawget(source, key)
  return value, value ~= nil
end

local function count_fields(t)
  local count = own_metatable(t) and 1 or 0
  for _ in next, t do
    count = count + 1
  end
  return count
end

local function fits(shape, values, slot, value)
  local target = shape.target[slot]
  if not target then
    if type(value) == "function" then
      return shape.borrower[slot] and (module_owned[value] or not is_own_function(value))
    end
    return type(value) ~= "table" or shape.holds_table[slot] and not is_own_table(value)
  elseif shape.home[target] ~= slot then
    return rawequal(value, values[shape.home[target]])
  end
  local kind = shape.kind[target]
  if kind == "function" or kind == "closure" then
    return type(value) == "function"
  end
  return kind_of(value) == kind and not module_owned[value]
end

--- Lists what a merge or a sweep would otherwise pick out anew for each instance.
local function index_shape(shape, values)
  shape.holds_table, shape.tables, shape.closures = {}, {}, {}
  shape.borrower = {} -- the slot of a builtin or of a module's function → the object that has it
  for object, kind in ipairs(shape.kind) do
    if kind ~= "function" then
      table.insert(kind == "closure" and shape.closures or shape.tables, object)
    end
    for slot = shape.first[object], shape.last[object] do
      shape.borrower[slot] = type(values[slot]) == "function" and not shape.target[slot] and object
        or nil
    end
  end
  for _, slot in ipairs(shape.table_slots) do
    shape.holds_table[slot] = true
  end
end

--- Whether two tables of the shape are one table here, as `own = params.x and {} or usual` can be.
local function has_fewer_tables(shape, values)
  local seen = {}
  for i = shape.roots + 1, #shape.tables do
    local t = values[shape.home[shape.tables[i]]]
    if seen[t] then
      return true
    end
    seen[t] = true
  end
  return false
end

--- The snapshot of this scope, if it has this shape.
local function fill(shape, scope)
  local values = new_table(shape.slots, 1)
  values.shape, values[1], values[2], values[3] = shape, scope.globals, scope.locals, scope.params
  for object = 1, shape.count do
    local first, last, source = shape.first[object], shape.last[object], values[shape.home[object]]
    if type(source) == "table" and count_fields(source) ~= last - first + 1 then
      return nil
    end
    for slot = first, last do
      local value, is_there = read_field(shape, slot, source)
      if not (is_there and fits(shape, values, slot, value)) then
        return nil
      end
      values[slot] = value
    end
  end
  local may_vary = scope.code.language == "lua" and not scope.code.functions
  if may_vary and shape.tables[shape.roots + 2] and has_fewer_tables(shape, values) then
    return nil
  end
  return values
end

function snapshot.take(scope)
  local roots, factory = scope.params and PARAMS or snapshot.LOCALS, scope.code.factory
  local shapes = shapes_of[factory] or {}
  for i = 1, #shapes do
    local values = shapes[i].roots == roots and fill(shapes[i], scope)
    if values then
      return values
    end
  end
  local values = describe_scope(scope)
  local shape = values.shape
  index_shape(shape, values)
  -- With its own tables or functions as keys, it fits no other instance.
  if next(shape.key_object) == nil then
    table.insert(shapes, 1, shape)
    shapes_of[factory], shapes[MAX_SHAPES + 1] = shapes, nil
  end
  return values
end

function snapshot.initial_global(values, name)
  return values[values.shape.slot_of[snapshot.GLOBALS][name]]
end

function snapshot.initial_param(values, name)
  return values[values.shape.slot_of[PARAMS][name]]
end

function snapshot.mark_module_owned(values)
  for _, slot in ipairs(values.shape.home) do
    module_owned[values[slot]] = true
  end
end

return snapshot
