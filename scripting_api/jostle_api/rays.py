"""What lua/rays.lua asks of Python. A node is named by where its row starts."""

from collections.abc import Callable, Mapping
from typing import Any

from jostle_api.protocol import Game
from jostle_api.wire import decode_text
from jostle_physics.entity import Entity
from jostle_physics.queries import Filter
from jostle_physics.state import STRIDE
from jostle_physics.vectors import Vec3
from jostle_physics.world import ALL_LAYERS, ColliderId

_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


def _for_lua(body: Entity, part: Entity) -> tuple[int, int, int, int]:
    """What `handles.node` needs for each."""
    if not (body.handle._in_lua and part.handle._in_lua):  # a node is slow to write to
        body.handle._in_lua = part.handle._in_lua = True
    return body.id, body.row * STRIDE, part.id, part.row * STRIDE


class RayServices:
    def __init__(self, game: Game) -> None:
        # Holding the physics also keeps alive all the memory that native rays read.
        self._physics, self._doomed = game.physics, game.nodes.doomed

    def by_name(self) -> Mapping[str, Callable[..., object]]:
        return {
            "native_rays": self._native_rays,
            "learn_shape": self._learn_shape,
            "owner_of": self._owner_of,
            "world_position": self._world_position,
            "layer_bit": self._layer_bit,
            "cast_ray": self._cast_ray,
        }

    def _native_rays(self) -> object:
        native = self._physics.world.native_rays
        return native and {"source": native.source.decode(), "numbers": native.numbers}

    # The others are called directly: see `bridge.direct`.

    def _learn_shape(self) -> tuple[()]:
        native = self._physics.world.native_rays
        assert native is not None
        native.learn()
        return ()

    def _owner_of(self, collider: ColliderId) -> tuple[int, ...]:
        body, part, _ = self._physics.contacts.owners[collider]
        return _for_lua(body, part)

    def _world_position(self, base: int) -> Vec3:
        return self._physics.by_row[base // STRIDE].world_position

    def _layer_bit(self, name: bytes) -> tuple[int | None]:
        return (self._physics.layers.bits.get(decode_text(name)),)

    def _cast_ray(self, *given: Any) -> tuple[float, ...]:
        """The arguments have been checked. Whole numbers arrive as ints."""
        x, y, z, dx, dy, dz, reach, layers, triggers, caller, tag, *ignored = given
        physics = self._physics
        by_row = physics.by_row
        only = (
            None if caller is None else by_row[caller // STRIDE],
            None if tag is None else decode_text(tag),
            None if layers == ALL_LAYERS else layers,
            [by_row[base // STRIDE] for base in ignored] if ignored else (),
            triggers,
            self._doomed,
        )
        found = physics.queries.raycast(
            _new_tuple(Vec3, (x + 0.0, y + 0.0, z + 0.0)),
            _new_tuple(Vec3, (dx + 0.0, dy + 0.0, dz + 0.0)),
            reach + 0.0,
            _new_tuple(Filter, only),
        )
        if found is None:
            return ()
        body, part, point, normal, distance = found
        return *_for_lua(body, part), *point, *normal, distance
