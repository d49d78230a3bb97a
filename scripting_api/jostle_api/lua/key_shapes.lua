-- Small tables with the same keys share a shape, so that `pairs` sorts those keys only once.
--
-- The shapes are a tree, with a branch for each key in the order in which the VM gives them. That
-- order differs between processes, so nothing that a script can see may depend on a shape's age.

local next, type = next, type

local MAX_KEYS, MAX_SHAPES, MAX_KEY_BYTES = 16, 2048, 64

local shapes = {}

local function new_root()
  return { count = 0, longer = {}, keys = false, step = false }
end

local root, made = new_root(), 0

-- Other keys would be kept alive by the tree.
local function is_plain(key)
  return type(key) == "number" or type(key) == "string" and #key <= MAX_KEY_BYTES
end

local function extend(shape, key)
  if shape.count == MAX_KEYS or not is_plain(key) then
    return nil
  end
  made = made + 1
  if made > MAX_SHAPES then
    root, made = new_root(), 0
  end
  shape.longer[key] = { count = shape.count + 1, longer = {}, keys = false, step = false }
  return shape.longer[key]
end

--- The shape of `t`, with its `count` of keys and `keys` and `step` for the caller to fill in.
--- It is nil if there are many keys, or any but numbers and short strings.
function shapes.of(t)
  local shape = root
  for key in next, t do
    shape = shape.longer[key] or extend(shape, key)
    if not shape then
      return nil
    end
  end
  return shape
end

return shapes
