extends Node2D

const GROWTH = {"food": 0.31, "rest": 0.173, "talk": 0.229}
const WAYS = {"food": Vector2(1, 0), "rest": Vector2(-1, 1), "talk": Vector2(0, -1)}
onready var needs = {"food": position.x * 0.0413, "rest": position.y * 0.1171, "talk": 0.5077}

func _physics_process(dt):
	var worst
	var most = -INF
	for kind in needs:
		var need = needs[kind]
		needs[kind] = need + GROWTH[kind] * dt
		if need > most:
			worst = kind
			most = need
	needs[worst] -= 0.7 * dt
	position += WAYS[worst] * dt
