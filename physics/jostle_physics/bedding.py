"""How a body that is welded to the world lies on the scenery, or in it.

A weld and a contact that hold the same body leave the solver free to share the load in any way.
If the body is sunk even slightly, they fight, with a force that grows until the weld breaks.
So scenery that it rests on carries its weight, and scenery that it is sunk in lets it be.
"""

from collections.abc import Iterator
from typing import Final

from jostle_physics.component import Component, System
from jostle_physics.components.collider import Collider
from jostle_physics.rigs import Rig
from jostle_physics.world import Gap, QueryFilter

_TOUCHING: Final = 0.005  # metres
_SUNK: Final = 1e-9
_FLATTEST: Final = 0.7  # the cosine of the steepest slope that carries a weight
_REASON: Final = "weld"


def is_scenery(rig: Rig | None) -> bool:
    return rig is not None and rig.definition is not None and rig.definition.type == "static"


class Bedding(System):
    """It looks at a body only when the body, its welds or the scenery against it have changed."""

    def set_up(self) -> None:
        self._body_of: dict[Component, Rig] = {}
        self._welds: dict[Rig, dict[Component, Rig | None]] = {}  # each with its target
        self._beds: dict[Rig, list[Rig]] = {}  # the scenery against each body
        self._bedded: dict[Rig, dict[Rig, None]] = {}  # the reverse
        self._borne: set[Rig] = set()  # those that the engine takes to be weightless
        self._stale: dict[Rig, None] = {}
        self._is_listening = False

    def add(self, weld: Component, body: Rig, target: Rig | None) -> None:
        if not self._is_listening:
            self._is_listening = True
            self.simulation.rigs.on_weighed.append(self._body_changed)
            self.simulation.rigs.on_scenery_changed.append(self._scenery_changed)
        self._body_of[weld] = body
        self._welds.setdefault(body, {})[weld] = target
        self._stale[body] = None

    def remove(self, weld: Component) -> None:
        if (body := self._body_of.pop(weld, None)) is not None:
            del self._welds[body][weld]
            if not self._welds[body]:
                del self._welds[body]
            self._stale[body] = None

    def _body_changed(self, row: int) -> None:
        if (body := self.simulation.by_row[row].rig) in self._welds:
            self._stale[body] = None

    def _scenery_changed(self, scenery: Rig) -> None:
        self._stale.update(self._bedded.get(scenery, {}))

    def entering_step(self, dt: float) -> None:
        if self._stale:
            for body in list(self._stale):
                self._lay(body)
            self._stale.clear()

    def _lay(self, body: Rig) -> None:
        simulation = self.simulation
        is_held = body in self._welds and body.definition and body.definition.type == "dynamic"
        gaps = list(self._gaps(body)) if is_held else []
        sunk = {bed for bed, gap in gaps if gap.distance < -_SUNK * simulation.units_per_metre}
        before, beds = self._beds.pop(body, []), list(dict.fromkeys(bed for bed, _ in gaps))
        for bed in before:
            del self._bedded[bed][body]
            if not self._bedded[bed]:
                del self._bedded[bed]
        for bed in beds:
            self._beds.setdefault(body, []).append(bed)
            self._bedded.setdefault(bed, {})[body] = None
        for bed in (*before, *beds):
            simulation.ignored.set(body.entity, bed.entity, bed in sunk, _REASON)
        is_borne = any(gap.normal.dot(simulation.up) > _FLATTEST for _, gap in gaps)
        if body.definition is not None and (is_borne or body in self._borne):
            weightless = body.definition._replace(gravity_scale=0.0)
            simulation.world.change_body(body.row, weightless if is_borne else body.definition)
            simulation.rigs.reweigh(body)
            simulation.rigs.weigh()
        (self._borne.add if is_borne else self._borne.discard)(body)

    def _gaps(self, body: Rig) -> Iterator[tuple[Rig, Gap]]:
        """Against scenery, other than what its welds have as their targets."""
        simulation, targets = self.simulation, self._welds[body].values()
        margin = _TOUCHING * simulation.units_per_metre
        for part in body.attached:
            shape = part._placed[1] if isinstance(part, Collider) and part._placed else None
            if shape is None or shape.trigger or not shape.enabled:
                continue
            only = QueryFilter(shape.meets, skip_body=body.row)
            for gap in simulation.world.overlap(body.probe(shape), margin, only):
                bed = simulation.contacts.owners[gap.collider].body.rig
                if bed is not None and is_scenery(bed) and bed not in targets:
                    yield bed, gap
