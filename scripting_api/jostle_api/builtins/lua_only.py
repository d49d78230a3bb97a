"""Timers, vectors and node params, which only Lua scripts call. Their bodies are in the runtime.

A timer belongs to the instance that set it, and ends with it. It counts whole ticks, at least one,
and goes on while its node is disabled. Each returns a handle with `cancel`.
"""

from jostle_api.declaration import builtin
from jostle_api.kinds import Function, Unchecked
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3


@builtin("after(2, function() destroy(node) end)", lua_only=True)
def after(seconds: float, fn: Function, *, caller: Entity) -> Unchecked:
    """Call `fn` once, after a time."""


@builtin('local beat = every(0.5, function() log("beep") end)', lua_only=True)
def every(seconds: float, fn: Function, *, caller: Entity) -> Unchecked:
    """Call `fn` again and again, without drifting, and at most once a tick."""


@builtin('tween(1, function(t) node.y = 3 * t end, "ease_out")', lua_only=True)
def tween(seconds: float, fn: Function, ease: Unchecked = None, *, caller: Entity) -> Unchecked:
    """Call `fn(t)` every tick for a time, as t rises to exactly 1.

    `ease` is "linear", "ease_in", "ease_out", "ease_in_out" or a function of t. The last three
    names may drop their "ease_", and "smooth" is "ease_in_out".
    """


@builtin("local v = vec3(1, 2, 3):normalized()", lua_only=True)
def vec3(x: float = 0, y: float = 0, z: float = 0) -> Vec3:
    """An immutable vector, with `+ - * /`, `==`, dot, cross, length, normalized, lerp, distance."""
    return Vec3(x, y, z)


@builtin("local v = vec2(3, 4) * 2", lua_only=True)
def vec2(x: float = 0, y: float = 0) -> Vec3:
    """A vector whose z is 0."""
    return Vec3(x, y)


@builtin("defaults = { door = noderef() }", lua_only=True)
def noderef(name: str | None = None) -> Unchecked:
    """A default for a param that takes a name from the scene, and gives the script the node."""
