"""The workload as a plain Python loop on rapier3d. Takes the company."""

import sys

from rapier3d import Collider, PhysicsWorld, RigidBody, RigidBodyBuilder

from benchmarks.hover import DAMPING, GRAVITY, RISE, STIFFNESS, TICK_RATE, starts
from benchmarks.hover3d import SLEEPER_Z
from benchmarks.workload import Size, print_sample


def main(company: str) -> None:
    size = Size.from_arguments()
    world = PhysicsWorld(gravity=(0, -GRAVITY, 0))
    world.integration_parameters.dt = 1 / TICK_RATE
    bodies = []

    def add(builder: RigidBodyBuilder) -> RigidBody:
        bodies.append(world.rigid_bodies[world.add_body(builder, [Collider.ball(0.5).mass(1)])])
        return bodies[-1]

    drones = [
        (add(RigidBody.dynamic().translation((x, y, 0)).linvel((0, speed, 0))), y + RISE)
        for x, y, speed in starts(size.count)
    ]
    if company == "sleepers":
        for x, y, _ in starts(size.count):
            add(RigidBody.dynamic().translation((x, y, SLEEPER_Z)).sleeping(True))

    def tick() -> None:
        for body, target in drones:
            lift = GRAVITY + STIFFNESS * (target - body.translation.y) - DAMPING * body.linvel.y
            body.reset_forces()
            body.add_force((0, lift, 0))
        world.step()

    print_sample(size, tick, lambda: [body.translation.y for body in bodies])


if __name__ == "__main__":
    main(sys.argv[1])
