"""The functions that a script defines for the host to call."""

from typing import Final, NamedTuple


class Hook(NamedTuple):
    parameters: str
    trigger: str  # the behavior language's word for it
    doc: str


_CONTACT = "node, other, hit"

HOOKS: Final = {
    "start": Hook("node", "start", "Once, before any other hook of the instance."),
    "fixed_update": Hook("node, dt", "tick", "Every tick, before physics."),
    "update": Hook("node, dt", "frame", "Every frame, after its ticks."),
    "late_update": Hook("node, dt", "", "Every frame, after every `update`."),
    "on_collision_enter": Hook(_CONTACT, "collide", "A solid contact began."),
    "on_collision_stay": Hook(_CONTACT, "collide_stay", "Every later tick of a solid contact."),
    "on_collision_exit": Hook(_CONTACT, "collide_exit", "A solid contact ended."),
    "on_trigger_enter": Hook(_CONTACT, "trigger_enter", "An overlap with a trigger began."),
    "on_trigger_stay": Hook(_CONTACT, "trigger_stay", "Every later tick of an overlap."),
    "on_trigger_exit": Hook(_CONTACT, "trigger_exit", "An overlap ended."),
    "on_event": Hook("node, name, data, sender", "event", "The tick after an `emit`."),
    "on_reload": Hook("node", "reload", "New code has taken over."),
    "on_destroy": Hook("node", "destroy", "Once, as the node leaves the world."),
}

# How a failure in a behavior names its hook. Only behaviors have the last three.
TRIGGER_WORDS: Final = {name: hook.trigger for name, hook in HOOKS.items()} | {
    "on_key": "key",
    "on_action": "action",
    "wake": "wait",
}
