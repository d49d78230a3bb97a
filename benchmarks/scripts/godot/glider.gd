extends Node2D

onready var home = position
onready var progress = position.x / 25

func curve(a, b, c, t):
	return a.linear_interpolate(b, t).linear_interpolate(b.linear_interpolate(c, t), t)

func soften(t):
	return t * t * (3 - 2 * t)

func _physics_process(dt):
	progress = fmod(progress + dt * 0.7, 2)
	position = curve(home, home + Vector2(2, 5), home + Vector2(6, 0), soften(abs(progress - 1)))
