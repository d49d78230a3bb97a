"""The kinds of component. Each module here declares one, and is found without being listed."""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any, Final

from jostle_physics.component import Component
from jostle_physics.components.body import Body
from jostle_physics.components.collider import Collider


def _discover() -> dict[str, type[Component]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    kinds = {kind.section: kind for kind in Component.__subclasses__()}
    return dict(sorted(kinds.items()))


COMPONENTS: Final = _discover()


def check_node(components: Mapping[str, Mapping[str, Any]], *, parts_have_mass: bool) -> None:
    """Refuse a node whose merged, parsed values do not go together.

    `parts_have_mass` says whether a descendant that belongs to its body has a `collider.mass`.
    """
    for name, merged in components.items():
        COMPONENTS[name].check(merged)
    if "body" in components and "collider" in components:
        Collider._check_on_body(components["collider"], components["body"])
    if "body" in components and not parts_have_mass:
        own = components["body"].get("mass", Body.mass.default)
        Body._check_total_mass(own + components.get("collider", {}).get("mass", 0))
