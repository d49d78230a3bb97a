"""The hovering bodies of `hover`, with the same scripts, in three dimensions."""

from benchmarks.hover import flight_fault
from benchmarks.workload import Side, Workload, python_command

SLEEPER_Z = 10.0


def sides(company: str) -> tuple[Side, ...]:
    """With the `company` "sleepers", each hovering body has a sleeping one behind it."""
    on_jostle, on_rapier = f"{__name__}.on_jostle", f"{__name__}.on_rapier"
    return (
        Side("Lua, LuaJIT", python_command(on_jostle, "hover.lua", company)),
        Side("Behavior, LuaJIT", python_command(on_jostle, "hover.behavior", company)),
        Side("Python loop", python_command(on_rapier, company), is_peer=True),
    )


WORKLOAD = Workload("hovering bodies in 3D", 1000, sides("alone"), flight_fault)
