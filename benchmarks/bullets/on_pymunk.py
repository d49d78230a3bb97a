"""The workload as a plain Python loop on pymunk."""

import pymunk

from benchmarks.bullets import GRAVITY, LANE_WIDTH, LIFE, RADIUS, SPEED, TICK_RATE, climb
from benchmarks.workload import Size, print_sample


class Bullet:
    def __init__(self, position: tuple[float, float], velocity: tuple[float, float]) -> None:
        self.body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, RADIUS))
        self.body.position, self.body.velocity = position, velocity
        self.shape = pymunk.Circle(self.body, RADIUS)
        self.age = 0


def main() -> None:
    size = Size.from_arguments()
    space = pymunk.Space()
    space.gravity = 0, -GRAVITY
    bullets: list[Bullet] = []

    def tick() -> None:
        flying = []
        for bullet in bullets:
            bullet.age += 1
            if bullet.age >= LIFE:
                space.remove(bullet.body, bullet.shape)
            else:
                flying.append(bullet)
        for lane in range(size.count):
            bullet = Bullet((0, lane * LANE_WIDTH), (SPEED, climb(lane)))
            space.add(bullet.body, bullet.shape)
            flying.append(bullet)
        bullets[:] = flying
        space.step(1 / TICK_RATE)

    print_sample(size, tick, lambda: [each for one in bullets for each in one.body.position])


if __name__ == "__main__":
    main()
