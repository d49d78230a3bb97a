# The workload in Godot 3. Takes the scripts' names, the count, the warm-up and the timed ticks.
# With `--fixed-fps 60`, each turn of the main loop is one tick and one frame, and never sleeps.
extends SceneTree

var nodes = []
var times = []
var warmup
var ticks
var began

func _initialize():
	var arguments = Array(OS.get_cmdline_args())
	ticks = int(arguments.pop_back())
	warmup = int(arguments.pop_back())
	var count = int(arguments.pop_back())
	var names = arguments.pop_back().split(",")
	for n in count:
		var node = load("res://%s.gd" % names[n % names.size()]).new()
		var place = n / names.size()
		node.position = Vector2(place % 25, place / 25 % 10)
		root.add_child(node)
		nodes.append(node)

# This comes first in each tick.
func _iteration(_dt):
	var now = OS.get_ticks_usec()
	if began != null:
		times.append((now - began) / 1000.0)
	began = now
	if times.size() == warmup + ticks:
		var result = []
		for node in nodes:
			for part in [node.position.x, node.position.y, node.rotation]:
				result.append(part)
		var timed = times.slice(warmup, times.size() - 1)
		print("sample ", to_json({"tick_ms": timed, "result": result}))
		quit()
