extends Node2D

export var radius = 2.0
export var rate = 1.5
onready var centre = position
onready var angle = position.y

func _physics_process(dt):
	angle += rate * dt
	position = centre + Vector2(cos(angle), sin(angle)) * radius
