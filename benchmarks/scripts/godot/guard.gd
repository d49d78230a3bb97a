extends Node2D

enum { WATCH, CHASE, RETURN }
const SIGHT = 5
const PATIENCE = 0.71
onready var post = position
var state = WATCH
var chased = 0.0
var time = 0.0

func intruder():
	return Vector2(12 + 13 * sin(time * 1.3), 4.5)

func _physics_process(dt):
	match state:
		WATCH:
			if position.distance_to(intruder()) < SIGHT:
				state = CHASE
				chased = 0.0
		CHASE:
			position = position.linear_interpolate(intruder(), dt)
			chased += dt
			if chased > PATIENCE:
				state = RETURN
		RETURN:
			position = position.linear_interpolate(post, 5 * dt)
			if position.distance_to(post) < 0.1:
				state = WATCH
	time += dt
