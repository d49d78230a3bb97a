-- Casts random rays while it changes the world at random, and notes every answer to the last bit.
-- With `roundabout`, it writes each call in a way that no short cut takes.
defaults = { roundabout = false }
answers = {}

local random = math.random
local TAGS, LAYERS = { "red", "blue" }, { "default", "static", "trigger", "fog" }

local function pick(list)
  return list[random(#list)]
end

local crowd -- as of this tick's start, so that some have been destroyed

local function anyone()
  return pick(crowd)
end

-- Half the numbers are on the scene's grid, where rays meet corners, edges and ties.
local function number(size)
  return random() < 0.5 and random(-size * 2, size * 2) / 2 or (random() * 2 - 1) * size
end

local function point()
  return vec3(number(8), number(8), random() < 0.2 and number(1) or 0)
end

local function options()
  local kind = random(8)
  if kind <= 3 then
    return nil
  elseif kind == 4 then
    return pick(TAGS)
  end
  local function sometimes(value)
    return random() < 0.35 and value or nil
  end
  return {
    tag = sometimes(pick(TAGS)),
    layers = sometimes(pick({ pick(LAYERS), { pick(LAYERS), pick(LAYERS), pick(LAYERS) } })),
    ignore = sometimes(pick({ anyone(), { anyone(), anyone(), anyone() } })),
    triggers = pick({ { true }, { false }, {} })[1],
  }
end

local function note(hit)
  answers[#answers + 1] = not hit and "miss" or ("%d %d" .. (" %.17g"):rep(7)):format(
    hit.node.id, hit.part.id, hit.x, hit.y, hit.z, hit.nx, hit.ny, hit.nz, hit.distance)
  return hit
end

local function ray(from, way, reach, only)
  local is_loose = random() < 0.3 and getmetatable(from) == "vec"
  if params.roundabout then
    return note(raycast(from, { way.x, way.y, way.z }, reach, only))
  elseif is_loose then
    return note(raycast(from.x, from.y, from.z, way.x, way.y, way.z, reach, only))
  end
  return note(raycast(from, way, reach, only))
end

local function look(from, to, only)
  if params.roundabout then
    to = getmetatable(to) == "vec" and { to.x, to.y, to.z } or to.id
  end
  answers[#answers + 1] = tostring(line_of_sight(from, to, only))
end

local function place()
  return pick({ point(), point(), node, anyone() })
end

local function heading()
  local way = pick({ point(), point(), vec2(0, -1), -vec2(1, 0), vec2(-0.0, 1), vec3(0, 0, 1) })
  return way:length() > 0 and way or vec2(1, 1)
end

local CHANGES = {
  function(victim) teleport(victim, point()) end,
  function(victim) victim.x = number(8) end,
  function(victim) victim.rotation = random(8) * 45 end,
  function(victim) victim.tags = { "any", pick(TAGS) } end,
  function(victim) victim.layer = pick(LAYERS) end,
  function(victim) victim.enabled = not victim.enabled end,
  function(victim) destroy(victim) end,
  function() spawn({ body = {}, collider = {}, tags = { "any" } }, point()) end,
}

function fixed_update()
  crowd = find_tagged("any")
  for _ = 1, 25 do
    local hit = ray(place(), heading(), math.abs(number(12)), options())
    if hit then
      ray(hit.point, pick({ hit.normal, -hit.normal, heading() }), 5)
      look(node, hit.point)
    end
    look(place(), place(), options())
    if random() < 0.04 then
      pick(CHANGES)(anyone())
    end
  end
end
