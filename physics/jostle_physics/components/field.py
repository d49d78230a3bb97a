"""The field: a region that pushes, pulls, carries or launches what is inside it."""

from __future__ import annotations

from typing import ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.fields import Field
from jostle_physics.media.field_forces import Fields
from jostle_physics.media.zones import Zone
from jostle_physics.vectors import ONE, UNIT_Y, ZERO


class ForceField(Component):
    """Acts on the bodies, characters and cloth whose centres are inside it."""

    section = "field"
    hints: ClassVar = {
        "type": "kind",
        "force": "strength",
        "power": "strength",
        "speed": "strength",
        "range": "radius",
        "extents": "size",
        "position": "offset",
        "tags": "tag",
        "active": "enabled",
    }

    kind = fields.choice(
        ("directional", "radial", "vortex", "wind", "conveyor", "gravity"),
        "Along `direction`; outward; around; moving air; a belt; or a pull in place of gravity.",
        {"attractor": "radial", "magnet": "radial", "point": "radial", "tornado": "vortex"},
    )
    shape = fields.choice(
        ("sphere", "circle", "box"),
        "A sphere and a circle are the same.",
        {"rect": "box", "rectangle": "box", "cube": "box", "ball": "sphere"},
    )
    radius = fields.number(4, "Of a sphere, in metres.", values.positive, scaled=True)
    size = fields.vector(ONE * 4, "A box's full extents, in metres.", values.size, scaled=True)
    offset = fields.vector(ZERO, "From the node, in metres.")
    direction = fields.vector(
        UNIT_Y, "Which way it pushes, local; in 3D also a vortex's axis.", values.direction
    )
    strength = fields.number(
        12, "In m/s², whatever the mass; in m/s for wind, a conveyor and a launch.", scaled=True
    )
    falloff = fields.flag(True, "Whether the strength falls linearly to 0 at the edge.")
    launch = fields.flag(
        False, "If true, it only sets the speed along `direction` to `strength`, once, on entry."
    )
    tag: Field[str | None, str | None] = Field(
        "string", values.string, None, "If given, it acts only on nodes with it.", optional=True
    )
    enabled = fields.flag(True, "If false, it does nothing.")
    affects_bodies = fields.flag(True, "Whether it acts on dynamic bodies.")
    affects_characters = fields.flag(True, "Whether it acts on characters.")
    affects_cloth = fields.flag(True, "Whether it acts on cloth.")

    _placed: Zone | None = None
    _visitors: tuple[int, ...] = ()  # the ids of those that it has launched, and are still inside

    def _zone(self) -> Zone:
        zone, pose = self._placed, self._entity.world_pose
        if zone is None or zone.given is not self._values or zone.pose != pose:
            zone = self._placed = Zone(self._values, pose, self._simulation.settings)
        return zone

    def _refresh(self) -> None:
        if not self._values["launch"]:
            self._visitors = ()
        if self._entity.active and self._values["enabled"]:
            self._simulation.system(Fields).members[self] = None
        else:
            self._release()

    def _release(self) -> None:
        self._simulation.system(Fields).members.pop(self, None)
        self._visitors = ()

    def _state(self) -> object:
        return [super()._state(), self._visitors]
