-- Tells which of `spawn`'s arguments are plain enough for its short cut, and reads those. Python
-- gets the rest, and says what is wrong with them.

local collections = require("collections")
local handles = require("handles")
local kinds = require("kinds")
local state = require("state")
local vec3 = require("vec3")

local is_number, are_numbers = state.is_number, state.are_numbers
local metatable_of, find = debug.getmetatable, string.find

local MOST_TAGS, LONGEST_TAG = 16, 256
local NONE = {}

--- `value`, if it is a Lua table or a behavior's map.
local function fields_of(value)
  local is_table = type(value) == "table" and metatable_of(value) == nil
  return (is_table or collections.is_map(value)) and value or nil
end

--- A map's keys that hold none count too, so that it is never taken for a plain one.
local function count_of(fields)
  if collections.is_map(fields) then
    return #collections.keys(fields)
  end
  local count = 0
  for _ in next, fields do
    count = count + 1
  end
  return count
end

--- The numbers of a vector, or of a Lua list that stands for one.
local function numbers_of(value)
  local is_list = type(value) == "table" and metatable_of(value) == nil
  if vec3.is(value) or is_list and count_of(value) == (value[3] and 3 or 2) then
    local x, y, z = rawget(value, 1), rawget(value, 2), rawget(value, 3) or 0
    if are_numbers(x, y, z) then
      return x, y, z
    end
  end
end

local function is_color(value)
  return kinds.of(value) == "color" and are_numbers(value[1], value[2], value[3])
    and is_number(value[4])
end

--- Of a behavior's list, or of a Lua table that is one if it has every item up to there.
local function length_of(list)
  local is_table = type(list) == "table" and metatable_of(list) == nil
  return is_table and count_of(list) or collections.is_list(list) and list.n
end

--- A list of names as one text, with a zero byte after each.
local function joined(tags)
  local count = length_of(tags)
  if not count or count > MOST_TAGS then
    return nil
  end
  local text = ""
  for i = 1, count do
    local tag = rawget(tags, i)
    if type(tag) ~= "string" or tag == "" or #tag > LONGEST_TAG or find(tag, "\0", 1, true) then
      return nil
    end
    text = text .. tag .. "\0"
  end
  return text
end

local function one_if(value)
  return value ~= nil and 1 or 0
end

local function is_only_motion(body)
  local velocity, spin = body.velocity, body.angular_velocity
  return count_of(body) == one_if(velocity) + one_if(spin)
    and (velocity == nil or numbers_of(velocity) ~= nil) and (spin == nil or is_number(spin))
end

local function is_plain_field(key, value)
  return type(key) == "string" and (type(value) == "string" or type(value) == "boolean"
    or is_number(value) or handles.base_of(value) or vec3.is(value) and numbers_of(value))
end

--- The fields as a Lua table, if all are plain.
local function flat_fields(data)
  if collections.is_map(data) then
    local keys, fields = collections.keys(data), {}
    for i = 1, #keys do
      if not is_plain_field(keys[i], data[keys[i]]) then
        return nil
      end
      fields[keys[i]] = data[keys[i]]
    end
    return fields
  elseif not fields_of(data) then
    return nil
  end
  for key, value in next, data do
    if not is_plain_field(key, value) then
      return nil
    end
  end
  return data
end

--- The fields of `opts`, of its body and of its data, if a recipe can take them all.
local function plain_options(opts)
  if opts == nil then
    return NONE, NONE, NONE
  end
  local given = fields_of(opts)
  if not given then
    return nil
  end
  local name, roll, body, data = given.name, given.rotation, given.body, given.data
  local position, color = given.position, given.color
  local known = one_if(name) + one_if(roll) + one_if(body) + one_if(data) + one_if(position)
    + one_if(color) + one_if(given.tags) + one_if(given.scripts)
  local is_plain = count_of(given) == known
    and (name == nil or type(name) == "string" and name ~= "") and (roll == nil or is_number(roll))
    and (position == nil or numbers_of(position))
    and (color == nil or type(color) == "string" or is_color(color))
  body, data = body == nil and NONE or fields_of(body), data == nil and NONE or flat_fields(data)
  if is_plain and body and data and (body == NONE or is_only_motion(body)) then
    return given, body, data
  end
end

--- Each entry's params, if `scripts` names the prefab's own `files` again with flat params.
local function params_of(scripts, files)
  if not files or length_of(scripts) ~= files.n then
    return nil
  end
  local all = {}
  for i = 1, files.n do
    local entry = rawget(scripts, i)
    local fields = entry == files[i] and { file = entry } or fields_of(entry)
    local params = fields and (fields.params == nil and NONE or flat_fields(fields.params))
    if not (params and fields.file == files[i])
      or count_of(fields) ~= 1 + one_if(fields.params) then
      return nil
    end
    all[i] = next(params) ~= nil and collections.from_lua(fields.params)
  end
  return all
end

return {
  NONE = NONE, numbers_of = numbers_of, joined = joined, plain_options = plain_options,
  params_of = params_of,
}
