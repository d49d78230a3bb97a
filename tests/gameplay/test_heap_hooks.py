"""What scripts and the host hear in a world so full that its contacts come as rows."""

from kit import GROUND, crate

WATCH = """
    local function note(what) return function(node, other, hit)
      emit("heard", {what, node.id, other.id, hit.part.id, hit.speed, hit.ny})
      if other.name == "brittle" then destroy(other) end
    end end
    on_collision_enter, on_collision_exit = note("collision_enter"), note("collision_exit")
    on_trigger_enter, on_trigger_exit = note("trigger_enter"), note("trigger_exit")"""


def test_scripts_hear_what_the_host_does_in_the_same_order(game):
    watch = [game.write("watch.lua", WATCH)]
    kinds = [
        {"name": "ball", "collider": {"shape": "circle"}, "scripts": watch},
        {"name": "mute"},
        {"name": "box", "scripts": watch},
        {"name": "brittle"},
        {"name": "pair", "scripts": watch, "children": [{"position": [0, 0.1], "collider": {}}]},
    ]
    nodes = [
        {**crate("", (n % 8 * 1.1 + n // 8 * 0.2, 1 + n // 8 * 1.3)), **kinds[n % 5]}
        for n in range(80)
    ]
    zone = {"position": [4, 3], "collider": {"size": [9, 1], "trigger": True}, "scripts": watch}
    host = game.start(GROUND, zone, *nodes)
    scripted = {node.id for node in host.nodes if node.scripts}
    by_host, by_scripts = [], []

    def note(event):
        hit, sender = event.data, event.sender
        if sender.id in scripted:
            by_host.append([event.name, sender.id, hit.node.id, hit.part.id, hit.speed, hit.ny])

    for name in ("collision_enter", "collision_exit", "trigger_enter", "trigger_exit"):
        host.on(name, note)
    host.on("heard", lambda event: by_scripts.append(event.data))
    host.step(120)
    assert by_scripts == by_host
    assert len(by_host) > 300 and len(host.api.find_all("brittle")) < 8
