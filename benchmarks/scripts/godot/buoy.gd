extends Node2D

const WAVES = 4
onready var level = position.y
var time = 0.0

func _physics_process(dt):
	var height = 0.0
	for wave in range(1, WAVES + 1):
		height += sin(position.x * wave * 0.3 + time * wave) / wave
	position.y = level + height
	rotation = height * 0.2
	time += dt
