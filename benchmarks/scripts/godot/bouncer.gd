extends Node2D

const GRAVITY = 9.81
const KICK = 5.3
const WIDTH = 25.3
var across = 2.3
var climb = 0.0

func _physics_process(dt):
	climb -= GRAVITY * dt
	var x = position.x + across * dt
	var y = position.y + climb * dt
	if y < -1:
		y = -1
		climb = max(-climb * 0.8, KICK)
	if x < -0.5 or x > WIDTH:
		across = -across
	position = Vector2(x, y)
