extends Node2D

const SPEED = 3.1
onready var home = position
onready var route = [
	home + Vector2(2, 0), home + Vector2(2, 1 + position.y / 4), home + Vector2(-1, 2), home
]
var leg = 0

func _physics_process(dt):
	position = position.move_toward(route[leg], SPEED * dt)
	if position == route[leg]:
		leg = (leg + 1) % route.size()
