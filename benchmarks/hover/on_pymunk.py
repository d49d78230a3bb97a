"""The workload as a plain Python loop on pymunk."""

import pymunk

from benchmarks.hover import DAMPING, GRAVITY, RISE, STIFFNESS, TICK_RATE, starts
from benchmarks.workload import Size, print_sample


def main() -> None:
    size = Size.from_arguments()
    space = pymunk.Space()
    space.gravity = 0, -GRAVITY
    drones = []
    for x, y, speed in starts(size.count):
        body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 0.5))
        body.position, body.velocity = (x, y), (0, speed)
        space.add(body, pymunk.Circle(body, 0.5))
        drones.append((body, y + RISE))

    def tick() -> None:
        for body, target in drones:
            lift = GRAVITY + STIFFNESS * (target - body.position.y) - DAMPING * body.velocity.y
            body.apply_force_at_local_point((0, lift))
        space.step(1 / TICK_RATE)

    print_sample(size, tick, lambda: [body.position.y for body, _ in drones])


if __name__ == "__main__":
    main()
