extends Node2D

onready var dice = int(1 + position.x + position.y * 25)
var heading = Vector2(1, 0)

# Its own generator, which gives the same numbers in every engine.
func roll_dice():
	dice = dice * 75 % 65537
	return dice / 65537.0

func _ready():
	var timer = Timer.new()
	add_child(timer)
	timer.connect("timeout", self, "turn")
	timer.start(0.25 + position.y / 16)

func turn():
	var angle = roll_dice() * 2 * PI
	heading = Vector2(cos(angle), sin(angle)) * (1 + roll_dice())

func _physics_process(dt):
	position += heading * dt
