-- Runs, jumps, stamps on beetles, and goes back to the last checkpoint when hurt.
-- Run with --watch, change one of these numbers, and save.
local LATE_JUMP = 0.1   -- s after leaving an edge in which a jump still works
local EARLY_JUMP = 0.12 -- s before landing in which a press is remembered
local SHORT_HOP = 0.5   -- the part of the rise that is kept when the key is let go
local BOUNCE = 10       -- m/s up, off a beetle
local LIT = "#8cf27a"

local last_grounded, last_press = -1, -1
local jumping = false
local checkpoint

function start(player)
  checkpoint = player.position
end

function fixed_update(player)
  local run = input.axis("run") + input.axis("arrows")
  walk(player, vec2(math.max(-1, math.min(1, run)), 0))

  if player.vy <= 0 then jumping = false end
  if player.grounded and not jumping then last_grounded = time end
  if input.pressed("jump") then last_press = time end

  if time - last_press <= EARLY_JUMP and time - last_grounded <= LATE_JUMP then
    -- `jump` needs ground underfoot, and a late jump has none.
    if not jump(player) then player.vy = player.character.jump_speed end
    last_grounded, last_press, jumping = -1, -1, true
    play_sound("jump")
  elseif jumping and not input.action("jump") then
    player.vy *= SHORT_HOP
    jumping = false
  end
end

local function hurt(player)
  play_sound("ouch")
  spawn_effect("smoke", player.position)
  teleport(player, checkpoint)
  set_velocity(player, vec2(0, 0))
  emit("hurt")
end

local function stamp(player, beetle)
  play_sound("squash")
  spawn_effect("dust", beetle.position)
  destroy(beetle)
  player.vy = BOUNCE
  emit("scored", { points = 50 })
end

function on_trigger_enter(player, other)
  if other:has_tag("beetle") and player.vy < -1 then
    stamp(player, other)
  elseif other:has_tag("beetle") or other:has_tag("hazard") then
    hurt(player)
  elseif other:has_tag("checkpoint") then
    checkpoint = other.position
    other.color = LIT
    other:remove_tag("checkpoint")
    play_sound("checkpoint")
  end
end
