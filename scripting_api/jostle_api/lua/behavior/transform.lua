-- `move`, `rotate` and `look`. Points and offsets are in world space. The last two arguments of
-- each name its operands for errors.

local bridge = require("bridge")
local dispatch = require("dispatch")
local handles = require("handles")
local kinds = require("kinds")
local nodes = require("nodes")
local shared = require("sandbox").shared
local vec3 = require("vec3")
local vectors = require("behavior.vectors")
local words = require("behavior.words")
local world_pose = require("world_pose")

local transform = {}

local dot = vec3.methods.dot
local IS_FLAT = require("settings").dimensions ~= 3

-- Names, ids, lists and maps are read as the builtins read them.
local function converted(kind, value, role, wanted, name)
  local is_candidate = kinds.is_container(value) == (kind == "vec") and value ~= nil
  local ok, result = false, nil
  if is_candidate then
    ok, result = pcall(bridge.ask, "convert_param", kind, value, dispatch.current().node)
  end
  if not ok and bridge.interrupted then
    error(result, 0)
  elseif not ok and kind == "node" and type(value) == "string" then
    words.fail("%s must be %s, but no node is named '%s'", role, wanted, value)
  elseif not ok then
    words.refuse(role, wanted, value, name)
  end
  return result
end

local function as_node(value, role, wanted, name)
  if nodes.is(value) then
    return value
  end
  return kinds.of(value) == "hit" and value.node or converted("node", value, role, wanted, name)
end

local function as_vector(value, role, wanted, name)
  return vec3.is(value) and value or converted("vec", value, role, wanted, name)
end

local function as_point(value, role, name)
  if vec3.is(value) or kinds.is_container(value) then
    return (as_vector(value, role, "a vector or a node", name))
  end
  return as_node(value, role, "a vector or a node", name).world_position
end

function transform.move_by(subject, offset, name, offset_name)
  local node = as_node(subject, "what 'move' moves", "a node", name)
  node.world_position = node.world_position
    + as_vector(offset, "what follows 'by'", "a vector", offset_name)
end

function transform.move_toward(subject, goal, speed, dt, name, goal_name)
  local node = as_node(subject, "what 'move' moves", "a node", name)
  local point = as_point(goal, "what follows 'toward'", goal_name)
  if type(speed) ~= "number" or speed ~= speed then
    words.refuse("the speed of 'move'", "a number", speed)
  end
  local position = node.world_position
  if IS_FLAT and not vec3.is(goal) then
    -- In a flat world z only orders the drawing, so chasing a node must not copy its z.
    point = vec3.new(point[1], point[2], position[3])
  end
  node.world_position = vectors.approach(position, point, speed * dt)
end

function transform.rotate(subject, angle, name, angle_name)
  local node = as_node(subject, "what 'rotate' turns", "a node", name)
  if type(angle) == "number" then
    angle = vec3.new(0, 0, angle)
  end
  node.rotation = node.rotation + as_vector(angle, "what follows 'by'", "a vector or a number",
    angle_name)
end

local function face_in_plane(node, toward, parent)
  if toward[1] == 0 and toward[2] == 0 then
    return
  elseif parent then
    local ahead = shared.forward(parent)
    toward = vec3.new(dot(toward, ahead), vec3.methods.cross(ahead, toward)[3], 0)
  end
  node.roll = math.atan2(toward[2], toward[1])
end

local function face_in_space(node, toward, parent)
  local x, y, z = toward[1], toward[2], toward[3]
  if parent then
    x, y = dot(toward, shared.right(parent)), dot(toward, shared.up(parent))
    z = -dot(toward, shared.forward(parent))
  end
  local level = math.sqrt(x * x + z * z)
  if level > 0 then
    node.yaw = math.atan2(0 - x, -z)
  end
  if level > 0 or y ~= 0 then
    node.pitch = math.atan2(y, level)
  end
end

--- Turns a node's forward axis to a point: +X in 2D, -Z in 3D.
function transform.look_at(subject, goal, name, goal_name)
  local node = as_node(subject, "what 'look' turns", "a node", name)
  local point = as_point(goal, "what follows 'at'", goal_name)
  local toward, base = point - node.world_position, handles.base_of(node)
  local face = IS_FLAT and face_in_plane or face_in_space
  face(node, toward, world_pose.parent_of(base) >= 0 and node.parent)
end

return transform
