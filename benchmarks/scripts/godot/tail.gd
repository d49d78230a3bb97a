extends Node2D

const LINKS = 5
const LINK = 0.4
onready var home = position
var joints = []
var time = 0.0

func _ready():
	for i in range(1, LINKS + 1):
		joints.append(home - Vector2(i * LINK, 0))

func _physics_process(dt):
	var ahead = home + Vector2(sin(time), 1 - cos(time)) * 3
	for i in LINKS:
		ahead += (joints[i] - ahead).normalized() * LINK
		joints[i] = ahead
	position = ahead
	time += dt
