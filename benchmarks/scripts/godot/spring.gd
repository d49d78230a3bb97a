extends Node2D

const STIFFNESS = 12
const DAMPING = 1.5
onready var anchor = position
var motion = Vector2(3, 0)
var time = 0.0

func _physics_process(dt):
	var pull = (anchor + Vector2(0, sin(time)) - position) * STIFFNESS
	motion += (pull - motion * DAMPING) * dt
	position += motion * dt
	time += dt
