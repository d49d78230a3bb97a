"""Which node is under the pointer."""

from jostle.host import Host
from jostle.node import Node
from jostle_physics.queries import Filter
from jostle_physics.vectors import Vec3


def node_at(host: Host, point: Vec3, slack: float) -> Node | None:
    """The nearest within `slack`. What is solid comes before the triggers that it stands in."""
    game = host._game  # `host.api` would put each look into the recording
    for triggers in (False, True):
        found = game.physics.queries.overlap_sphere(point, slack, Filter(triggers=triggers))
        for entity in found:
            node: Node = entity.handle
            if node.alive:
                return node
    return None
