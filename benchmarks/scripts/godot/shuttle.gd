extends Node2D

var speed = 2.0

func _ready():
	var timer = Timer.new()
	add_child(timer)
	timer.connect("timeout", self, "turn")
	timer.start(0.5 + position.x / 16)

func turn():
	speed = -speed

func _physics_process(dt):
	position.x += speed * dt
