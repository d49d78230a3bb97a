"""Agents that cross a field of pillars, with a pillar for every two of them.

Each is sent on to a new goal when it arrives, so the ticks include planning.
"""

import math
import random

import numpy as np

import jostle
from benchmarks.workload import Side, Size, Workload, print_sample, python_command

SPACING = 6.0  # metres between pillars
PILLAR = 2.0  # their width
RADIUS = 0.4
SPEED = 3.5
TRIP = 5  # the most rows and columns of pillars that a goal is away
Place = tuple[float, float]


def columns(count: int) -> int:
    return math.ceil(math.sqrt(count / 2))


def pillars(count: int) -> list[Place]:
    cells = (divmod(index, columns(count)) for index in range(count // 2))
    return [(x * SPACING, y * SPACING) for x, y in cells]


def in_aisle(index: int, x: int, y: int) -> Place:
    """Beside the pillar in a cell: even agents to its right, and odd ones over it."""
    return (x + (index + 1) % 2 / 2) * SPACING, (y + index % 2 / 2) * SPACING


def starts(count: int) -> list[Place]:
    return [in_aisle(index, *divmod(index // 2, columns(count))) for index in range(count)]


def _fault(size: Size, result: list[float]) -> str | None:
    """The result is each agent's x and y, and how far it has walked."""
    if len(result) != 3 * size.count:
        return f"it has {len(result) // 3} agents, not {size.count}"
    agents = np.reshape(result, (-1, 3))
    places = agents[:, :2]
    for pillar in pillars(size.count):
        if np.hypot(*np.maximum(np.abs(places - pillar) - PILLAR / 2, 0).T).min() < 0.95 * RADIUS:
            return f"an agent is off the mesh, by the pillar at {pillar}"
    for index in range(1, size.count):
        if np.hypot(*(places[:index] - places[index]).T).min() < 1.5 * RADIUS:
            return f"agent {index} is inside another"
    seconds, walked = (size.warmup + size.ticks) / 60, agents[:, 2].mean()
    if not 0.5 * SPEED * (seconds - 0.2) < walked <= SPEED * seconds:
        return f"agents have walked {walked:.1f} m on average in {seconds:.1f} s"
    return None


def main(size: Size) -> None:
    side, chance = columns(size.count), random.Random(0)
    nodes: list[dict[str, object]] = [
        {"position": place, "collider": {"size": [PILLAR, PILLAR]}} for place in pillars(size.count)
    ]
    agent = {"tags": ["agent"], "nav_agent": {"speed": SPEED, "radius": RADIUS}}
    nodes += [{"position": place, **agent} for place in starts(size.count)]
    bounds = [[-SPACING] * 2, [side * SPACING] * 2]
    world = {"gravity": "zero", "navigation": {"bounds": bounds, "agent_radius": RADIUS}}
    with jostle.Host({"world": world, "nodes": nodes}, strict=True) as host:
        agents = host.tagged("agent")
        last, walked = [each.position for each in agents], [0.0] * size.count

        def look_at(index: int) -> None:
            here = agents[index].position
            walked[index] += math.dist(here, last[index])
            last[index] = here

        def send(index: int) -> None:
            cell = (round(part / SPACING) + chance.randint(-TRIP, TRIP) for part in last[index][:2])
            x, y = (min(max(part, 0), side - 1) for part in cell)
            host.api.navigate(agents[index], in_aisle(index, x, y))

        def tick() -> None:
            for index in range(host.tick % 20, size.count, 20):
                look_at(index)
                if host.api.arrived(agents[index]):
                    send(index)
            host.step()

        def result() -> list[float]:
            for index in range(size.count):
                look_at(index)
            return [n for (x, y, _), way in zip(last, walked, strict=True) for n in (x, y, way)]

        for index in range(size.count):
            send(index)
        print_sample(size, tick, result)


WORKLOAD = Workload(
    "agents among half as many obstacles",
    200,
    (Side("Jostle", python_command("benchmarks.crowd")),),
    _fault,
)

if __name__ == "__main__":
    main(Size.from_arguments())
