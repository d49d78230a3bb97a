"""The `world` section of a scene."""

from collections.abc import Mapping
from typing import Any, ClassVar, Final, Never

from jostle_physics import fields, values
from jostle_physics.camera import CameraSettings
from jostle_physics.errors import BadValueError, FieldValueError
from jostle_physics.fields import Declared, Field
from jostle_physics.impacts import parse_rules
from jostle_physics.navigation.settings import NavigationSettings
from jostle_physics.vectors import Vec3

BUILT_IN_LAYERS: Final = ("default", "static", "player", "enemy", "projectile", "trigger", "debris")
MAX_LAYERS: Final = 32  # one bit each in an engine's collision mask
# In metres a second squared, towards -Y.
GRAVITIES: Final = {"earth": 9.81, "moon": 1.62, "mars": 3.71, "zero": 0.0, "heavy": 24.79}
# In metres a second, towards +X.
WINDS: Final = {"calm": 0.0, "breeze": 4.0, "windy": 10.0, "storm": 22.0}


def parse_wind(value: object) -> Vec3 | str:
    """A vector, or the name of one."""
    if isinstance(value, str):
        return values.choice(value, tuple(WINDS), {"none": "calm"})
    return values.vector(value)


def parse_gravity(value: object) -> Vec3 | str:
    """A vector, or the name of one."""
    if isinstance(value, str):
        return values.choice(value, tuple(GRAVITIES), {"none": "zero"})
    return values.vector(value)


def _layer_name(value: object) -> str:
    if not values.string(value):
        raise BadValueError("must not be empty")
    return str(value)


def _layer_pair(value: object) -> tuple[str, ...]:
    pair = values.sequence(value, _layer_name)
    if len(pair) != 2:
        raise BadValueError(f"must be two layers, not {values.describe(value)}")
    return pair


def _all_layers(added: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(BUILT_IN_LAYERS + added))


def _layer_among(value: object, layers: tuple[str, ...]) -> str:
    return (
        str(value) if isinstance(value, str) and value in layers else values.choice(value, layers)
    )


class WorldSettings(Declared):
    """What holds for a whole world. It is made from parsed values, and does not change."""

    section = "world"
    hints: ClassVar = {
        "fps": "tick_rate",
        "hz": "tick_rate",
        "timestep": "tick_rate",
        "sleep": "allow_sleep",
        "pixels_per_meter": "units_per_metre",
        "pixels_per_metre": "units_per_metre",
    }

    dimensions: Field[int, Never] = Field(
        "number",
        lambda raw: values.integer(raw, 2, 3),
        2,
        "2 is the XY plane. 3 needs the `3d` extra.",
    )
    gravity: Field[Vec3, Never] = Field(
        "any",
        parse_gravity,
        "earth",
        "A vector in m/s², or a name for one that pulls towards -Y.",
        choices=tuple(GRAVITIES),
    )
    up = fields.optional_vector(
        "Which way is up. By default it is opposite to gravity, and +Y without any.",
        values.direction,
    )
    wind: Field[Vec3, Never] = Field(
        "any",
        parse_wind,
        "calm",
        "A vector in m/s, or a name for one that blows towards +X.",
        choices=tuple(WINDS),
    )
    gust = fields.number(
        0, "From 0 to 1: the share by which the wind varies.", lambda raw: values.number(raw, 0, 1)
    )
    tick_rate = fields.number(60, "Ticks a second.", lambda raw: values.number(raw, 1, 10_000))
    substeps: Field[int, Never] = Field(
        "number", lambda raw: values.integer(raw, 1, 256), 1, "Engine steps in each tick."
    )
    iterations: Field[int | None, Never] = Field(
        "number",
        lambda raw: values.integer(raw, 1, 1000),
        None,
        "Solver passes in each step. By default the engine's own: in 2D that is 10, raised to as "
        "many as 30 while few bodies touch.",
        optional=True,
    )
    seed: Field[int, Never] = Field(
        "number",
        lambda raw: values.integer(raw, -(2**53), 2**53),
        0,
        "All randomness follows from it.",
    )
    allow_sleep = fields.flag(True, "Whether bodies at rest fall asleep.")
    layers: Field[tuple[str, ...], Never] = Field(
        "list",
        lambda raw: values.sequence(raw, _layer_name),
        (),
        f"Layers to add to {', '.join(BUILT_IN_LAYERS)}; {MAX_LAYERS} in all.",
    )
    ignore_pairs: Field[tuple[tuple[str, str], ...], Never] = Field(
        "list",
        lambda raw: values.sequence(raw, _layer_pair),
        (("debris", "player"), ("debris", "enemy")),
        "Pairs of layers that neither collide nor report contacts.",
    )
    impacts: Field[tuple[Mapping[str, Any], ...], Never] = Field(
        "list",
        parse_rules,
        (),
        "Rules for `impact` events: `surface`, `sound`, `effect`, `min_speed` (2.5), `volume` (1).",
    )
    camera: Field[Mapping[str, Any], Never] = Field(
        "map", CameraSettings.parse, {}, "The camera's fields. By default it fits the scene."
    )
    navigation: Field[Mapping[str, Any], Never] = Field(
        "map", NavigationSettings.parse, {}, "What the navigation mesh is made for."
    )
    units_per_metre = fields.number(
        1,
        "World units in a metre. It scales the solver's tolerances and the defaults.",
        lambda raw: values.number(values.positive(raw), 1e-6, 1e6),
    )

    def __init__(self, parsed: Mapping[str, Any] | None = None) -> None:
        self._values = {**self._defaults, **(parsed or {})}
        self._check(self._values)
        self._layers = _all_layers(self.layers)

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        layers = _all_layers(complete["layers"])
        if len(layers) > MAX_LAYERS:
            problem = (
                f"makes {len(layers)} layers with the built-in ones; the limit is {MAX_LAYERS}"
            )
            raise FieldValueError(cls.section, "layers", problem)
        for pair in complete["ignore_pairs"]:
            try:
                for name in pair:
                    _layer_among(name, layers)
            except BadValueError as error:
                raise FieldValueError(cls.section, "ignore_pairs", f"layer {error}") from None

    @property
    def all_layers(self) -> tuple[str, ...]:
        """The built-in layers, then the scene's own."""
        return self._layers

    def parse_layer(self, value: object) -> str:
        """The layer that `value` names."""
        return _layer_among(value, self._layers)

    def gravity_vector(self, gravity: Vec3 | str) -> Vec3:
        """A parsed gravity in world units."""
        if isinstance(gravity, str):
            return Vec3(0.0, 0.0 - GRAVITIES[gravity] * self.units_per_metre, 0.0)
        return gravity

    def wind_vector(self, wind: Vec3 | str) -> Vec3:
        """A parsed wind in world units."""
        return Vec3(WINDS[wind] * self.units_per_metre) if isinstance(wind, str) else wind

    def _get_wind(self) -> Vec3:
        return self.wind_vector(self._values["wind"])

    def _get_gravity(self) -> Vec3:
        return self.gravity_vector(self._values["gravity"])


for _field in WorldSettings.fields.values():
    _field.writable = False
