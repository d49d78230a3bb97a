extends Node2D

const REACH = 4
const ROCKS = [
	Vector2(3.5, 2.4), Vector2(8.5, 7.3), Vector2(13.5, 1.6),
	Vector2(17.5, 5.7), Vector2(22.5, 8.4), Vector2(27, 3.3),
]

func _physics_process(dt):
	var here = position
	var steer = Vector2(1, 0)
	for rock in ROCKS:
		var away = here - rock
		var distance = away.length()
		if distance < REACH:
			steer += away * ((REACH - distance) / REACH)
	position = here + steer * dt
