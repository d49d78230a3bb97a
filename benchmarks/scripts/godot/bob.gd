extends Node2D

onready var home = position.y
onready var phase = position.x
var time = 0.0

func _physics_process(dt):
	position.y = home + sin(time * 2 + phase) * 0.5
	rotation += dt * 0.3
	time += dt
