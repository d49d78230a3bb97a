"""`host.camera`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Never, TypeVar

from jostle.node import Node
from jostle.recording.actions import recorded
from jostle_physics.errors import BadTypeError
from jostle_physics.vectors import Vec3, VecLike

if TYPE_CHECKING:
    from jostle.host import Host

Read = TypeVar("Read")
Written = TypeVar("Written")


@recorded
def _set_camera(host: Host, name: str, value: object) -> None:
    host._game.view.set(name, value)


class _Field(Generic[Read, Written]):
    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, camera: Camera | None, _owner: type) -> Read:
        value: Any = self if camera is None else camera._host._game.view.get(self._name)
        return value  # type: ignore[no-any-return]

    def __set__(self, camera: Camera, value: Written) -> None:
        _set_camera(camera._host, self._name, value)


class Camera:
    """The scripts' `camera`, for whoever draws the game."""

    __slots__ = ("_host",)
    _host: Host

    position = _Field[Vec3, VecLike]()
    """In 2D, the middle of the view. It moves with the node that is followed."""
    height = _Field[float, float]()
    """Of the view, in world units."""
    follow = _Field[Node | None, Node | str | None]()
    rotation = _Field[Vec3, VecLike | float]()
    """In degrees."""
    fov = _Field[float, float]()

    def __init__(self, *_arguments: Never, **_options: Never) -> None:
        raise BadTypeError("a Camera cannot be made directly; use host.camera")

    @classmethod
    def _of(cls, host: Host) -> Camera:
        camera = object.__new__(cls)
        camera._host = host
        return camera

    def __repr__(self) -> str:
        return f"Camera(position={self.position}, height={self.height:g}, follow={self.follow})"
