extends Node2D

export var height = 6.0
export var limit = 8.0
var pid = {"gain": 9, "drift": 2, "brake": 4, "sum": 0.0, "last": 0.0}
var climb = 0.0
var time = 0.0

func control(loop, off, dt):
	loop.sum += off * dt
	var change = (off - loop.last) / dt
	loop.last = off
	return loop.gain * off + loop.drift * loop.sum + loop.brake * change

func _physics_process(dt):
	var lift = control(pid, height + sin(time + position.x) - position.y, dt)
	climb += (clamp(lift, -limit, limit) - climb - 2) * dt
	position.y += climb * dt
	time += dt
