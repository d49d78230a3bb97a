"""Dusk Hop: an ordinary pygame and pymunk game. Its lines that end in `# jostle` add scripts."""

import math
from pathlib import Path

import pygame
import pymunk
import sprites

import jostle  # jostle

SIZE = (960, 540)
SCRIPTS = Path(__file__).parent / "scripts"
START = (70, 440)
LEDGES = [(0, 490, 960, 50), (150, 385, 190, 24), (420, 300, 210, 24), (710, 215, 190, 24)]
# Each is a name, a place, and the script that moves it.
CAST = [
    ("slime", (600, 470), "slime.behavior"),
    ("slime", (530, 280), "slime.behavior"),
    ("bat", (330, 170), "bat.lua"),
    ("bat", (790, 350), "bat.lua"),
    *(("gem", at, "gem.lua") for at in [(190, 455), (245, 345), (460, 255), (860, 450)]),
    ("heart", (810, 175), "heart.behavior"),
]
RUN_SPEED, JUMP_SPEED = 260, 640
PLAYER, ENEMY = 1, 2  # collision types


class Game:
    def __init__(self, **options):
        self.score, self.lives, self.safe_for = 0, 3, 0.0
        self.space = space = pymunk.Space()
        space.gravity = (0, 1500)
        for x, y, width, height in [*LEDGES, (-50, -500, 50, 1040), (960, -500, 50, 1040)]:
            corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
            self.add_shape(pymunk.Poly(space.static_body, corners), friction=0.9)
        self.kinds = {}  # of each body, for its sprite
        self.player = self.add_body("player", START)
        for at in [(380, 470), (416, 470), (398, 434)]:
            self.add_body("crate", at)
        space.on_collision(PLAYER, ENEMY, begin=self.hurt)

        builtins = [self.award, self.heal]  # jostle
        self.host = jostle.Host(root=SCRIPTS, space=space, builtins=builtins, **options)  # jostle
        self.host.adopt(self.player, name="player", tags=["player"])  # jostle
        for name, at, script in CAST:
            body = self.add_body(name, at)
            self.host.adopt(body, name=name, tags=[name]).attach(script)  # jostle

    def add_shape(self, shape, **settings):
        for name, value in settings.items():
            setattr(shape, name, value)
        self.space.add(shape)

    def add_body(self, kind, at):
        floats = kind in ("bat", "gem", "heart")
        body = pymunk.Body(1, 220 if kind == "crate" else math.inf)
        if floats:
            body.body_type = pymunk.Body.KINEMATIC
        body.position = at
        self.space.add(body)
        self.kinds[body] = kind
        if kind == "crate":
            self.add_shape(pymunk.Poly.create_box(body, (34, 34)), friction=0.7)
        else:
            collision_type = {"player": PLAYER, "slime": ENEMY, "bat": ENEMY}.get(kind, 0)
            friction = 1.0 if kind == "slime" else 0.0
            shape = pymunk.Circle(body, 16)
            self.add_shape(shape, sensor=floats, collision_type=collision_type, friction=friction)
        return body

    def award(self, points: int) -> None:
        """Add to the player's score."""
        self.score += points

    def heal(self) -> None:
        """Give the player a life."""
        self.lives += 1

    def hurt(self, arbiter, _space, _data):
        is_stamp = arbiter.normal.y > 0.5
        if is_stamp:
            self.player.velocity = (self.player.velocity.x, -0.7 * JUMP_SPEED)
        elif self.safe_for <= 0:
            self.lives, self.safe_for = self.lives - 1, 1.5

    def jump(self):
        floors = []
        self.player.each_arbiter(lambda arbiter: floors.append(arbiter.normal.y > 0.5))
        if any(floors):
            self.player.velocity = (self.player.velocity.x, -JUMP_SPEED)

    def handle(self, event):
        jostle.pygame.feed(self.host, event)  # jostle
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_SPACE, pygame.K_UP):
            self.jump()

    def update(self, seconds, run):
        self.player.velocity = (run * RUN_SPEED, self.player.velocity.y)
        self.safe_for -= seconds
        self.host.advance(seconds)  # jostle, in place of space.step(seconds)
        if self.lives == 0:
            self.score, self.lives, self.player.position = 0, 3, START

    def draw(self, screen):
        clock = pygame.time.get_ticks() / 1000
        screen.blit(sprites.backdrop(SIZE, tuple(LEDGES)), (0, 0))
        for body in self.space.bodies:
            if body is not self.player or self.safe_for <= 0 or clock % 0.2 < 0.1:
                sprites.draw(screen, self.kinds.get(body, "crate"), body, clock)
        sprites.draw_status(screen, self.score, self.lives)


def main():
    pygame.init()
    pygame.display.set_caption("Dusk Hop")
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    game = Game(watch=True)  # jostle
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            game.handle(event)
        keys = pygame.key.get_pressed()
        game.update(clock.tick(60) / 1000, keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        game.draw(screen)
        pygame.display.flip()


if __name__ == "__main__":
    main()
