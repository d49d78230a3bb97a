-- The indexes and the methods of lists.

local budget = require("budget")
local collections = require("collections")
local containers = require("behavior.containers")
local platform = require("platform")
local text = require("text")
local values = require("behavior.values")
local vec3 = require("vec3")
local words = require("behavior.words")

local count_of, resize = containers.count, containers.resize

local methods = {}
local lists = { methods = methods }

local function whole(index, role)
  if type(index) ~= "number" then
    words.refuse(role, "a whole number", index)
  elseif index % 1 ~= 0 then
    words.fail("%s must be a whole number, got %s", role, text.show(index))
  end
  return index
end

local function refuse_index(index, count, name, noun)
  local subject = name and "'" .. name .. "'" or noun == "item" and "the list" or "the text"
  words.fail("index %s is out of range: %s has %s", text.show(index), subject,
    words.plural(count, noun))
end

--- The place, from 1, that `index` means among `count` of `noun`: "item" or "character".
function lists.place(index, count, name, noun)
  local place = whole(index, "an index") + (index < 0 and count + 1 or 1)
  if place < 1 or place > count then
    refuse_index(index, count, name, noun)
  end
  return place
end

--- Adds the next part of a long literal.
function lists.extend(list, items, count)
  for i = 1, count do
    list[list.n + i] = items[i]
  end
  list.n = list.n + count
  return list
end

--- The items as the arguments of a call.
function lists.spread(list)
  return platform.unpack(list, 1, list.n)
end

--- A new list of the items from place `first` to place `last`.
function lists.copy(list, first, last)
  local count, items = math.max(0, last - first + 1), {}
  budget.charge(count)
  for i = 1, count do
    items[i] = list[first + i - 1]
  end
  return (collections.list(items, count))
end

local function take_out(list, place)
  local count, item = count_of(list), list[place]
  budget.charge(count - place)
  for i = place, count - 1 do
    list[i] = list[i + 1]
  end
  list[count] = nil
  resize(list, count - 1)
  return item
end

function methods.push(list, item)
  local count = count_of(list) + 1
  list[count] = containers.storable(list, item)
  resize(list, count)
end

function methods.pop(list)
  local count = count_of(list)
  if count == 0 then
    words.fail("pop: the list is empty")
  end
  local item = list[count]
  list[count] = nil
  resize(list, count - 1)
  return item
end

function methods.insert(list, index, item)
  local count = count_of(list)
  local place = whole(index, "insert: 'index'") + (index < 0 and count + 1 or 1)
  if place < 1 or place > count + 1 then
    refuse_index(index, count, nil, "item")
  end
  item = containers.storable(list, item)
  budget.charge(count + 1 - place)
  for i = count, place, -1 do
    list[i + 1] = list[i]
  end
  list[place] = item
  resize(list, count + 1)
end

function methods.remove(list, item)
  local place = values.position_of(list, item)
  if place then
    take_out(list, place)
  end
  return place ~= nil
end

function methods.remove_at(list, index)
  return (take_out(list, lists.place(index, count_of(list), nil, "item")))
end

function methods.contains(list, item)
  return values.position_of(list, item) ~= nil
end

function methods.index_of(list, item)
  return (values.position_of(list, item) or 0) - 1
end

local function bound(index, count, role)
  return (math.max(0, math.min(count, whole(index, role) + (index < 0 and count or 0))))
end

function methods.slice(list, start, stop)
  local count = count_of(list)
  local last = stop == nil and count or bound(stop, count, "slice: 'stop'")
  return (lists.copy(list, bound(start, count, "slice: 'start'") + 1, last))
end

function methods.sort(list)
  local count, kind = count_of(list), type(list[1])
  for i = 1, count do
    local item = list[i]
    if type(item) ~= kind or kind ~= "string" and (kind ~= "number" or item ~= item) then
      words.fail("sort: the items must be all numbers or all text, but item %d is %s", i - 1,
        words.describe(item))
    end
  end
  budget.charge(count * math.ceil(math.log(count + 1, 2)))
  table.sort(list)
  return list
end

function methods.reverse(list)
  local count = count_of(list)
  budget.charge(count)
  for i = 1, math.floor(count / 2) do
    list[i], list[count + 1 - i] = list[count + 1 - i], list[i]
  end
  return list
end

function methods.sum(list)
  local count, of_vectors = count_of(list), vec3.is(list[1])
  local total = of_vectors and vec3.new(0, 0, 0) or 0
  budget.charge(count)
  for i = 1, count do
    local item = list[i]
    if not (of_vectors and vec3.is(item) or not of_vectors and type(item) == "number") then
      words.fail("sum: the items must be all numbers or all vectors, but item %d is %s", i - 1,
        words.describe(item))
    end
    total = total + item
  end
  return total
end

function methods.join(list, separator)
  separator = separator == nil and "" or words.text(separator, "join", "separator")
  local pieces = {}
  for i = 1, count_of(list) do
    budget.charge(1 + #separator)
    pieces[i] = values.show(list[i])
  end
  return (table.concat(pieces, separator))
end

function methods.clear(list)
  local count = count_of(list)
  budget.charge(count)
  for i = count, 1, -1 do
    list[i] = nil
  end
  resize(list, 0)
end

return lists
