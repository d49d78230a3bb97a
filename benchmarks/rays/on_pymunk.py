"""The workload as a plain Python loop on pymunk."""

import math
from itertools import count

import pymunk

from benchmarks.rays import CRATE, RADIUS, RAYS_EACH, REACH, SWEEP, TICK_RATE, lookouts, props
from benchmarks.workload import Size, print_sample

SOLID, COIN = 1, 2  # categories
LOOKOUT = 1  # a collision type


def main() -> None:
    size = Size.from_arguments()
    space = pymunk.Space()
    for kind, x, y, angle in props(size.count):
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position, body.angle = (x, y), angle
        is_crate = kind == "crate"
        shape = pymunk.Poly.create_box(body, CRATE) if is_crate else pymunk.Circle(body, RADIUS)
        shape.sensor = kind == "coin"
        shape.filter = pymunk.ShapeFilter(categories=COIN if shape.sensor else SOLID)
        space.add(body, shape)
    movers = []
    for group, (x, y, speed) in enumerate(lookouts(size.count), 1):
        body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, RADIUS))
        body.position, body.velocity = (x, y), (speed, 0)
        shape = pymunk.Circle(body, RADIUS)
        shape.filter, shape.collision_type = pymunk.ShapeFilter(group, SOLID), LOOKOUT
        space.add(body, shape)
        movers.append((body, pymunk.ShapeFilter(group, mask=SOLID)))
    readings, ticks = [0.0] * len(movers), count()

    def tick() -> None:
        turned = next(ticks) * SWEEP
        for number, (body, others) in enumerate(movers):
            x, y = start = body.position
            reading = 0.0
            for ray in range(RAYS_EACH):
                angle = turned + ray * math.tau / RAYS_EACH
                end = (x + math.cos(angle) * REACH, y + math.sin(angle) * REACH)
                hit = space.segment_query_first(start, end, 0, others)
                if hit:
                    reading += hit.alpha * REACH + hit.normal.y
                    if hit.shape.collision_type == LOOKOUT:
                        reading += 1
                else:
                    reading += REACH
            readings[number] = reading
        space.step(1 / TICK_RATE)

    print_sample(size, tick, lambda: readings)


if __name__ == "__main__":
    main()
