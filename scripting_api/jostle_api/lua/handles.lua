-- One handle for each node and component that scripts have met.
--
-- A node's handle has only two fields, under keys that no script can get hold of, so none can forge
-- a row of the shared state. Looking them up in a table of all handles would miss the processor's
-- cache for each node in each tick.

local kinds = require("kinds")
local new_table = require("platform").new_table

local metatable_of = debug.getmetatable
local Node = kinds.define("node", {})
-- Functions, because the JIT takes those for constants.
local BASE, RECORD = function() end, function() end

local handles = {
  Node = Node,
  Component = kinds.define("component", {}),
  BASE = BASE, -- where a node's row starts, or false once it has left
  is_open = true, -- false shuts all the fast paths (see top_level.lua)
  at_base = {}, -- the other way round
  NO_INSTANCES = {}, -- of every node that has left
}

local present = {} -- id → record
-- A node that has left is remembered only while a script holds its handle.
local departed = setmetatable({}, { __mode = "v" }) -- id → handle
local component_of = setmetatable({}, { __mode = "k" }) -- handle → { id, name }

--- The table for a handle. A load makes many ahead, so that they lie together in memory.
function handles.blank()
  return (new_table(0, 2))
end

local function new_handle(record, base, blank)
  local handle = blank or handles.blank()
  handle[BASE], handle[RECORD] = base, record
  return (setmetatable(handle, Node))
end

--- The handle of a node in the world.
function handles.node(id, base, blank)
  local record = present[id]
  if not record then
    record = {
      id = id, base = base, instances = new_table(1, 0), active = true,
      -- Named now, so that the table need not grow later.
      handle = false, doomed = false, name = false, tags = false,
    }
    record.handle = new_handle(record, base, blank)
    present[id], handles.at_base[base] = record, record.handle
  end
  return record.handle
end

--- The handle of a node that has left the world, or is leaving it now.
function handles.departed(id, name, tags)
  local record = present[id]
  local handle = record and record.handle or departed[id] or new_handle({ id = id }, false)
  -- A new node may have its row already.
  if record and handles.at_base[record.base] == handle then
    handles.at_base[record.base] = nil
  end
  present[id], departed[id], handle[BASE] = nil, handle, false
  record = handle[RECORD]
  record.name, record.tags, record.doomed = name, tags, true
  record.handle, record.base, record.instances = nil, nil, handles.NO_INSTANCES
  if record.data or record.components then
    record.data, record.components = nil, nil
  end
  return handle
end

--- Where the row starts, if `value` is a node in the world and the fast paths are open.
function handles.base_of(value)
  return metatable_of(value) == Node and handles.is_open and value[BASE] or nil
end

--- The record behind a node's handle, or nil for any other value.
function handles.record(value)
  return metatable_of(value) == Node and value[RECORD] or nil
end

function handles.by_id(id)
  return present[id]
end

function handles.all()
  return present
end

function handles.component(node, name)
  local record = handles.record(node)
  record.components = record.components or {}
  local handle = record.components[name]
  if not handle then
    handle = setmetatable({}, handles.Component)
    record.components[name], component_of[handle] = handle, { node = node, name = name }
  end
  return handle
end

--- The node and the name of a component's handle.
function handles.component_of(handle)
  local component = component_of[handle]
  return component.node, component.name
end

return handles
