extends Node2D

const TURN = 2
const RELOAD = 0.41
var cooldown = 0.0
var time = 0.0

func _physics_process(dt):
	var gap = Vector2(12 + 9 * cos(time), 20) - position
	var off = gap.angle() - rotation
	rotation += clamp(off, -TURN * dt, TURN * dt)
	cooldown -= dt
	if cooldown <= 0 and abs(off) < 0.1:
		cooldown = RELOAD
		position -= gap.normalized() * 0.1
	time += dt
