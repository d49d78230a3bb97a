extends Node2D

enum { RESTING, OPENING, CLOSING }
const SWING = 1.5
const RATE = 2.3
onready var pause = 0.31 + position.x / 16
var state

func rest(following):
	state = RESTING
	yield(get_tree().create_timer(pause), "timeout")
	state = following

func _ready():
	rest(OPENING)

func _physics_process(dt):
	if state == OPENING:
		rotation += RATE * dt
		if rotation >= SWING:
			rest(CLOSING)
	elif state == CLOSING:
		rotation -= RATE * dt
		if rotation <= 0.1:
			rest(OPENING)
