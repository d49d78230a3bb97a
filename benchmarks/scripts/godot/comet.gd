extends Node2D

const STRETCH = 0.6
onready var sun = position
var time = 0.0

# Kepler's equation, by Newton's method.
func _physics_process(dt):
	var mean = time + sun.x
	var angle = mean
	var off = 1.0
	while abs(off) > 0.001:
		off = (angle - STRETCH * sin(angle) - mean) / (1 - STRETCH * cos(angle))
		angle -= off
	position = sun + Vector2(cos(angle) - STRETCH, 0.8 * sin(angle)) * 3
	time += dt
