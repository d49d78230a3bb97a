extends Node2D

var drops = []
var charge = 0.0

func _physics_process(dt):
	charge += dt * (3.137 + position.x / 9.1)
	if charge >= 1:
		charge -= 1
		drops.append({"height": 0.0, "speed": 4.1})
	var total = 0.0
	for drop in drops:
		drop.speed -= 9.81 * dt
		drop.height += drop.speed * dt
		total += drop.height
	if drops and drops[0].height < 0:
		drops.pop_front()
	position.y = total
