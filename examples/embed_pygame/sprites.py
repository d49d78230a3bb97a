"""The game's pictures, all drawn in code."""

import math
import random
from functools import cache

import pygame
from pygame import Color, Surface
from pygame.draw import circle, ellipse, line, polygon, rect

CELL = 200  # sprites are painted four times too big, and shrunk for smooth edges
INK = "#241734"


def eyes(image, y, color="white"):
    for x in (92, 128):
        ellipse(image, color, (x - 12, y - 15, 26, 30))
        circle(image, INK, (x + 5, y + 1), 7)


def player(image, _beat):
    for x in (66, 122):
        polygon(image, "#ff9d4d", [(x - 20, 70), (x, 8), (x + 30, 60)])
    circle(image, "#ff9d4d", (100, 100), 64)
    ellipse(image, "#ffe6c2", (66, 108, 84, 52))
    eyes(image, 88)
    circle(image, INK, (114, 116), 6)


def slime(image, beat):
    top = 58 + 8 * beat
    rect(image, "#6fe08a", (28, top, 144, 166 - top), 0, 22, 72, 72)
    ellipse(image, "#c9ffd2", (52, top + 16, 26, 16))
    eyes(image, top + 52)


def bat(image, beat):
    for side in (-1, 1):
        wing = [(20, 90), (60, 60 + 30 * beat), (98, 85 + 45 * beat), (68, 108 + 15 * beat)]
        polygon(image, "#8d68d8", [(100 + side * x, y) for x, y in [*wing, (20, 125)]])
        polygon(image, "#b08cff", [(100 + side * x, y) for x, y in [(10, 70), (32, 36), (40, 85)]])
    circle(image, "#b08cff", (100, 102), 44)
    eyes(image, 98, "#fff1a8")


def glow(image, color):
    for radius in range(96, 30, -4):
        circle(image, (*Color(color)[:3], 96 - radius), (100, 100), radius)


def gem(image, _beat):
    glow(image, "#5ee7ff")
    polygon(image, "#2bb8e6", [(52, 86), (76, 54), (124, 54), (148, 86), (100, 154)])
    polygon(image, "#7ff0ff", [(78, 86), (122, 86), (100, 154)])
    polygon(image, "#dcfdff", [(78, 86), (100, 54), (122, 86)])


def heart(image, _beat):
    glow(image, "#ff5d7e")
    for x in (76, 124):
        circle(image, "#ff5d7e", (x, 84), 29)
    polygon(image, "#ff5d7e", [(53, 102), (100, 84), (147, 102), (100, 152)])
    circle(image, "#ffd0da", (70, 76), 8)


def crate(image, _beat):
    rect(image, "#b97a4b", (32, 32, 136, 136), 0, 8)
    line(image, "#7d4b32", (42, 158), (158, 42), 18)
    rect(image, "#7d4b32", (32, 32, 136, 136), 14, 8)


PAINTERS = {each.__name__: each for each in (player, slime, bat, gem, heart, crate)}


@cache
def sprite(kind, beat=0.0, faces_left=False):
    image = Surface((CELL, CELL), pygame.SRCALPHA)
    PAINTERS[kind](image, beat)
    return pygame.transform.flip(pygame.transform.smoothscale_by(image, 0.25), faces_left, False)


def draw(screen, kind, body, clock):
    faces_left = kind != "crate" and body.velocity.x < -1
    image = sprite(kind, round(math.sin(clock * 9), 1), faces_left)
    if body.angle:
        image = pygame.transform.rotozoom(image, -math.degrees(body.angle), 1)
    screen.blit(image, image.get_rect(center=body.position))


@cache
def backdrop(size, ledges):
    image, (width, height), dice = Surface(size), size, random.Random(4)
    for y in range(height):
        line(image, Color("#171a45").lerp("#f2896d", (y / height) ** 1.8), (0, y), (width, y))
    for _ in range(90):
        circle(image, "#d9d4ff", (dice.randrange(width), dice.randrange(260)), dice.choice((1, 2)))
    pygame.draw.aacircle(image, "#fff3d6", (600, 100), 42)
    for base, color in ((350, "#6a4577"), (400, "#4c3566"), (450, "#352852")):
        ridge = [
            (x, base + 34 * math.sin(x / 130 + base) + 12 * math.sin(x / 47 - base))
            for x in range(0, width + 8, 8)
        ]
        polygon(image, color, [*ridge, (width, height), (0, height)])
    for x, y, across, down in ledges:
        rounding = 0 if across == width else 9
        rect(image, INK, (x, y, across, down), 0, rounding)
        rect(image, "#47b881", (x, y, across, 9), 0, rounding)
        for tuft in range(x + 10, x + across - 10, 23):
            polygon(
                image, "#47b881", [(tuft, y), (tuft + 3, y - dice.randint(3, 9)), (tuft + 6, y)]
            )
    return image


@cache
def font(size):
    return pygame.font.Font(None, size)


def draw_status(screen, score, lives):
    for place in range(lives):
        screen.blit(sprite("heart"), (10 + 34 * place, 8))
    text = font(44).render(str(score), True, "#dcfdff")
    screen.blit(text, text.get_rect(topright=(screen.get_width() - 22, 20)))
    hint = "Arrows run, space jumps, M is a magnet. Edit a file in scripts/ and save."
    screen.blit(font(22).render(hint, True, "#a99cc9"), (16, screen.get_height() - 28))
