extends Node2D

var readings = [0, 0, 0, 0, 0, 0, 0, 0]
var count = 0

func _physics_process(_dt):
	readings[count % readings.size()] = fmod(count * 7 + position.x, 11)
	count += 1
	var total = 0.0
	var peak = 0.0
	for reading in readings:
		total += reading
		peak = max(peak, reading)
	rotation = (total / readings.size() + peak) / 10
