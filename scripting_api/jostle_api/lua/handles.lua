-- One handle for each node and component that scripts have met. A handle is an empty table: what
-- it stands for is kept here, where no script can forge a row of the shared state.

local kinds = require("kinds")
local new_table = require("platform").new_table

local handles = {
  Node = kinds.define("node", {}),
  Component = kinds.define("component", {}),
  -- Handle → where its row starts, for nodes in the world. The fast paths go through this field,
  -- so that swapping it for an empty table shuts them all (see top_level.lua).
  base_of = {},
  at_base = {}, -- the other way round
  NO_INSTANCES = {}, -- of every node that has left
}

local base_of = handles.base_of
local present = {} -- id → record
local record_of = {} -- handle → record, for nodes in the world

-- A node that has left is remembered only while a script holds its handle.
local departed = setmetatable({}, { __mode = "v" }) -- id → handle
local remains_of = setmetatable({}, { __mode = "k" }) -- handle → record without the handle
local component_of = setmetatable({}, { __mode = "k" }) -- handle → { id, name }

--- The handle of a node in the world.
function handles.node(id, base)
  local record = present[id]
  if not record then
    local handle = setmetatable({}, handles.Node)
    record = {
      id = id, handle = handle, base = base, instances = new_table(1, 0), active = true,
      -- Named now, so that the table need not grow later.
      doomed = false, name = false, tags = false,
    }
    present[id], record_of[handle], base_of[handle] = record, record, base
    handles.at_base[base] = handle
  end
  return record.handle
end

--- The handle of a node that has left the world, or is leaving it now.
function handles.departed(id, name, tags)
  local record = present[id]
  local handle = record and record.handle or departed[id] or setmetatable({}, handles.Node)
  present[id], record_of[handle], base_of[handle] = nil, nil, nil
  departed[id] = handle
  -- A new node may have its row already.
  if record and handles.at_base[record.base] == handle then
    handles.at_base[record.base] = nil
  end
  record = record or { id = id }
  record.name, record.tags, record.doomed = name, tags, true
  record.handle, record.base, record.instances = nil, nil, handles.NO_INSTANCES
  if record.data or record.components then
    record.data, record.components = nil, nil
  end
  remains_of[handle] = record
  return handle
end

--- The record behind a node's handle, or nil for any other value.
function handles.record(handle)
  return record_of[handle] or remains_of[handle]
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
