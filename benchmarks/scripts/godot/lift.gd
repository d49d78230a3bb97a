extends Node2D

const STOPS = [3, 6, 1, 0]
onready var ground = position.y
onready var pause = 0.31 + position.x / 16
var goal

func _ready():
	while true:
		for height in STOPS:
			goal = ground + height
			yield(get_tree().create_timer(pause), "timeout")

func _physics_process(dt):
	position.y += (goal - position.y) * 4 * dt
