"""The workload on pymunk. Takes `bare` for the step alone, or `hear` to count in callbacks."""

import math
import sys
from dataclasses import dataclass

import pymunk

from benchmarks import heap
from benchmarks.heap.tally import tally
from benchmarks.workload import Size, print_sample


@dataclass
class Counter:
    enters: int = 0
    exits: int = 0
    hardest: float = 0.0


def start(count: int) -> tuple[pymunk.Space, list[pymunk.Body]]:
    space = pymunk.Space()
    space.gravity = 0, -heap.GRAVITY
    space.iterations = heap.ITERATIONS
    space.collision_slop, space.collision_bias = heap.SLOP, heap.BIAS

    def add(body: pymunk.Body, position: tuple[float, float], shape: pymunk.Shape) -> None:
        body.position = position
        shape.friction = math.sqrt(heap.FRICTION)  # pymunk multiplies the two sides'
        space.add(body, shape)

    for slab in heap.walls(count):
        wall = pymunk.Body(body_type=pymunk.Body.STATIC)
        add(wall, slab.position, pymunk.Poly.create_box(wall, slab.size))
    for slab in heap.paddles(count):
        paddle = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        paddle.angular_velocity = heap.PADDLE_SPIN
        add(paddle, slab.position, pymunk.Poly.create_box(paddle, slab.size))
    bodies = []
    for x, y, is_ball in heap.starts(count):
        if is_ball:
            body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 0.5))
            add(body, (x, y), pymunk.Circle(body, 0.5))
        else:
            body = pymunk.Body(1, pymunk.moment_for_box(1, (1, 1)))
            add(body, (x, y), pymunk.Poly.create_box(body, (1, 1)))
        bodies.append(body)
    return space, bodies


def listen(space: pymunk.Space, counters: dict[pymunk.Body, Counter]) -> None:
    def begin(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        first, second = arbiter.bodies
        speed = (first.velocity - second.velocity).dot(arbiter.normal)
        for body in (first, second):
            if counter := counters.get(body):
                counter.enters += 1
                counter.hardest = max(counter.hardest, speed)

    def separate(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        for body in arbiter.bodies:
            if counter := counters.get(body):
                counter.exits += 1

    space.on_collision(begin=begin, separate=separate)


def main(mode: str) -> None:
    size = Size.from_arguments()
    space, bodies = start(size.count)
    counters = {body: Counter() for body in bodies}
    if mode == "hear":
        listen(space, counters)

    def result() -> list[float]:
        places = [axis for body in bodies for axis in body.position]
        enters = sum(counter.enters for counter in counters.values())
        exits = sum(counter.exits for counter in counters.values())
        return places + tally(space, enters, exits) if mode == "hear" else places

    print_sample(size, lambda: space.step(1 / heap.TICK_RATE), result)


if __name__ == "__main__":
    main(sys.argv[1])
