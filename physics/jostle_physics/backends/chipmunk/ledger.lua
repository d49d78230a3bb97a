-- Keeps the touches between the ledger's members; ledger.py is the other side, and says why.
-- The engine calls `begin` and `separate`. Their rules are those of direct_touches.py.

local ffi = require("ffi")

local python_begin, python_separate, post, ties, asleep, asleep_stride = ...

-- As structs.py has checked them.
ffi.cdef([[
  typedef struct { double x1, y1, x2, y2, unread[3], impulse, rest[4]; } Contact;
  typedef struct { double unread[8], x, y, vx, vy, more[3], spin; } Body;
  typedef struct {
    char unread[40]; intptr_t a, b; Body *body_a, *body_b;
    char threads[32]; int count; Contact *contacts; double nx, ny;
  } Arbiter;
  typedef void (*Callback)(Arbiter *);
]])

-- The engine's step empties the caches, so these are structs: a table is several lines of cache.
ffi.cdef([[
  typedef struct {
    double id, node, *radius, *corners;
    int row, last_corner, corner_stride; // the last two count doubles
    bool is_static;
  } Member;
  typedef struct {
    Member *a, *b;
    double *corner, *from, *to; // a corner of one and an edge of the other, last seen to be near
    double step; // in which it began
    bool is_parted, is_listed, has_rested, is_over;
    Arbiter *arbiter;
    double x, y, nx, ny, speed, impulse;
  } Pair;
]])
local new_member, blank_pair = ffi.typeof("Member"), ffi.typeof("Pair")

local function pointer(kind, address)
  return ffi.cast(kind, ffi.cast("intptr_t", address))
end

python_begin = pointer("Callback", python_begin)
python_separate = pointer("Callback", python_separate)
post, ties, asleep = pointer("double *", post), pointer("int *", ties), pointer("double *", asleep)

local min, max = math.min, math.max
local EXIT, ENTER, PASSING_EXIT = 0, 1, 2
local ROW_WIDTH, MEMBER_WIDTH, PAIR_WIDTH = 14, 9, 10

local members = {} -- by their shapes' addresses
local pairs_of = {} -- by the ids of either member and then the other
local unsolved, begun = {}, {} -- the pairs that met in this substep, and the new ones of this step
local parted = {} -- the pairs that the engine is not watching
local pair_count, step, failure = 0, 0, nil

-- What Python reads after a call.
local out, out_size, out_count = ffi.new("double[?]", 4096), 4096, 0

local function reserve(count)
  if out_count + count > out_size then
    local larger = ffi.new("double[?]", 2 * out_size)
    ffi.copy(larger, out, 8 * out_count)
    out, out_size = larger, 2 * out_size
  end
  out_count = out_count + count
  return out + (out_count - count)
end

local function hand_over()
  local count = out_count
  out_count = 0
  return tonumber(ffi.cast("intptr_t", out)), count
end

--- Python answers a forwarded `begin` by posting the shapes that it has made members.
local function take_post()
  for number = 0, post[0] - 1 do
    local at = post + 1 + number * MEMBER_WIDTH
    local member = new_member()
    member.id, member.node, member.row, member.is_static = at[1], at[2], at[3], at[4] == 1
    member.radius, member.corners = pointer("double *", at[5]), pointer("double *", at[6])
    member.last_corner, member.corner_stride = at[7], at[8]
    members[at[0]], pairs_of[member.id] = member, {}
  end
  post[0] = 0
end

local function new_pair(a, b, arbiter)
  local one, other, contacts = arbiter.body_a, arbiter.body_b, arbiter.contacts
  local near, far = contacts[0], contacts[arbiter.count - 1]
  local x = ((one.x + near.x1) + (other.x + near.x2)) / 4
    + ((one.x + far.x1) + (other.x + far.x2)) / 4
  local y = ((one.y + near.y1) + (other.y + near.y2)) / 4
    + ((one.y + far.y1) + (other.y + far.y2)) / 4
  local nx, ny = arbiter.nx + 0, arbiter.ny + 0
  if nx == 0 and ny == 0 then
    ny = a.id < b.id and 1 or -1
  end
  local closing_x = (one.vx - (y - one.y) * one.spin) - (other.vx - (y - other.y) * other.spin)
  local closing_y = (one.vy + (x - one.x) * one.spin) - (other.vy + (x - other.x) * other.spin)
  local pair = blank_pair()
  pair.a, pair.b, pair.step, pair.x, pair.y, pair.nx, pair.ny = a, b, step, x, y, nx, ny
  pair.speed = max(closing_x * nx + closing_y * ny, 0) + 0
  pair.corner, pair.from, pair.to = a.corners, b.corners, b.corners
  pairs_of[a.id][b.id], pairs_of[b.id][a.id], begun[#begun + 1] = pair, pair, pair
  ties[a.row], ties[b.row], pair_count = ties[a.row] + 1, ties[b.row] + 1, pair_count + 1
  return pair
end

local function drop(pair)
  pairs_of[pair.a.id][pair.b.id], pairs_of[pair.b.id][pair.a.id] = nil, nil
  ties[pair.a.row], ties[pair.b.row] = ties[pair.a.row] - 1, ties[pair.b.row] - 1
  pair.is_parted, pair.is_over, pair_count = false, true, pair_count - 1
end

local function sides(arbiter)
  return members[tonumber(arbiter.a)], members[tonumber(arbiter.b)]
end

local function begin(arbiter)
  local a, b = sides(arbiter)
  if not (a and b) then
    python_begin(arbiter)
    take_post()
    a, b = sides(arbiter)
    if not (a and b) then
      return
    end
  end
  local pair = pairs_of[a.id][b.id] or new_pair(a, b, arbiter)
  pair.is_parted = false
  if pair.step == step then
    pair.arbiter, unsolved[#unsolved + 1] = arbiter, pair
  end
end

local function separate(arbiter)
  local a, b = sides(arbiter)
  if not (a and b) then
    python_separate(arbiter)
    return
  end
  local pair = pairs_of[a.id][b.id]
  if pair then
    pair.is_parted, pair.has_rested = true, false
    if not pair.is_listed then
      pair.is_listed, parted[#parted + 1] = true, pair
    end
  end
end

--- The address of a C function for the engine. An error must not pass through the engine's frames.
local function callback(fn)
  local made = ffi.cast("Callback", function(arbiter)
    local ok, problem = pcall(fn, arbiter)
    if not ok then
      failure = problem
    end
  end)
  return tonumber(ffi.cast("intptr_t", made))
end

--- The square of the shortest way from a point to an edge.
local function squared_gap(corner, from, to)
  local dx, dy, ex, ey = corner[0] - from[0], corner[1] - from[1], to[0] - from[0], to[1] - from[1]
  local along = min(max((dx * ex + dy * ey) / (ex * ex + ey * ey + 1e-300), 0), 1)
  return (dx - along * ex) ^ 2 + (dy - along * ey) ^ 2
end

local function find_near_corner(pair, a, b, reach)
  for to = 0, b.last_corner, b.corner_stride do
    local from = to > 0 and to - b.corner_stride or b.last_corner
    for at = 0, a.last_corner, a.corner_stride do
      if squared_gap(a.corners + at, b.corners + from, b.corners + to) <= reach then
        pair.corner, pair.from, pair.to = a.corners + at, b.corners + from, b.corners + to
        return true
      end
    end
  end
  return false
end

--- Between convex shapes that are apart, the shortest way is from a corner to an edge.
local function is_within(pair, gap)
  local a, b = pair.a, pair.b
  local reach = (gap + a.radius[0] + b.radius[0]) ^ 2
  -- A circle has no edge for the other's corners to be nearer to.
  return squared_gap(pair.corner, pair.from, pair.to) <= reach
    or b.last_corner > 0 and find_near_corner(pair, a, b, reach)
    or a.last_corner > 0 and find_near_corner(pair, b, a, reach)
end

local function is_resting(member)
  return member.is_static or asleep[member.row * asleep_stride] ~= 0
end

local function put_row(turn, own, other, pair, nx, ny)
  local row, strength = reserve(ROW_WIDTH), turn == ENTER and 1 or 0
  row[0], row[1] = turn, 0
  row[2], row[3], row[4], row[5] = own.node, other.node, own.node, other.node
  row[6], row[7] = pair.speed * strength, pair.impulse * strength
  row[8], row[9], row[10], row[11], row[12], row[13] = pair.x, pair.y, 0, nx, ny, 0
end

local function tell(turn, pair)
  put_row(turn, pair.a, pair.b, pair, 0 - pair.nx, 0 - pair.ny)
  put_row(turn, pair.b, pair.a, pair, pair.nx, pair.ny)
end

local function review(pair, gap)
  local is_still = is_resting(pair.a) and is_resting(pair.b)
  if not (is_still and pair.has_rested or is_within(pair, gap)) then
    tell(pair.step == step and PASSING_EXIT or EXIT, pair)
    drop(pair)
  end
  pair.has_rested = is_still
end

--- After a substep. Gives the two colliders of each pair that the engine found no way to part.
local function take_impulses()
  for i = #unsolved, 1, -1 do
    local pair = unsolved[i]
    local arbiter = pair.arbiter
    if arbiter.count > 0 and not pair.is_over then
      local second = arbiter.count > 1 and arbiter.contacts[1].impulse or 0
      pair.impulse = pair.impulse + (arbiter.contacts[0].impulse + second)
    end
    if arbiter.nx == 0 and arbiter.ny == 0 and not pair.is_over then
      local stuck = reserve(2)
      stuck[0], stuck[1] = min(pair.a.id, pair.b.id), max(pair.a.id, pair.b.id)
    end
    unsolved[i] = nil
  end
  return hand_over()
end

--- After a step. Gives how many pairs there are, and the rows of the enters and exits.
local function report(gap)
  if failure then
    error(failure, 0)
  end
  for i = #begun, 1, -1 do
    if not begun[i].is_over then
      tell(ENTER, begun[i])
    end
    begun[i] = nil
  end
  local count = #parted
  for i = count, 1, -1 do
    local pair = parted[i]
    if pair.is_parted then
      review(pair, gap)
    end
    if not pair.is_parted then
      parted[i], pair.is_listed = parted[count], false
      parted[count], count = nil, count - 1
    end
  end
  step = step + 1
  return pair_count, hand_over()
end

--- Gives the colliders that a member touches.
local function partners(id)
  for other in pairs(pairs_of[id]) do
    reserve(1)[0] = other
  end
  return hand_over()
end

--- Forgets a member, and gives each of its pairs, with the normal from the lower collider.
local function release(address)
  local id = members[address].id
  for _, pair in pairs(pairs_of[id]) do
    local row, sign = reserve(PAIR_WIDTH), pair.a.id < pair.b.id and 1 or -1
    row[0], row[1] = min(pair.a.id, pair.b.id), max(pair.a.id, pair.b.id)
    row[2], row[3], row[4], row[5] = pair.x, pair.y, pair.nx * sign + 0, pair.ny * sign + 0
    row[6], row[7], row[8] = pair.speed, pair.impulse, step - pair.step
    row[9] = pair.is_parted and 1 or 0
    drop(pair)
  end
  members[address], pairs_of[id] = nil, nil
  return hand_over()
end

return callback(begin), callback(separate), take_impulses, report, partners, release
