"""`jostle.pygame.feed`."""

import pytest
from pytest import approx

import jostle

pygame = pytest.importorskip("pygame")


@pytest.fixture
def host():
    axes = {"move": "pad_left_stick", "gas": "pad_right_trigger"}
    with jostle.Host({"input": {"axes": axes}}) as host:
        yield host


def send(host, kind, to_world=None, **fields):
    jostle.pygame.feed(host, pygame.Event(getattr(pygame, kind), **fields), to_world)


@pytest.mark.parametrize(
    ("device", "fields", "name"),
    [
        ("KEY", {"key": pygame.K_RETURN}, "enter"),
        ("KEY", {"key": pygame.K_KP1}, "keypad_1"),
        ("MOUSEBUTTON", {"button": 3, "pos": (0, 0)}, "mouse_right"),
        ("JOYBUTTON", {"button": 7}, "pad_start"),
        ("CONTROLLERBUTTON", {"button": pygame.CONTROLLER_BUTTON_DPAD_LEFT}, "pad_left"),
    ],
)
def test_a_button_goes_down_and_up(host, device, fields, name):
    send(host, device + "DOWN", **fields)
    assert host.api.input.key(name)
    send(host, device + "UP", **fields)
    assert not host.api.input.key(name)


def test_shift_is_down_while_either_key_is(host):
    send(host, "KEYDOWN", key=pygame.K_LSHIFT)
    send(host, "KEYDOWN", key=pygame.K_RSHIFT)
    send(host, "KEYUP", key=pygame.K_LSHIFT)
    assert host.api.input.key("shift")


def test_the_pointer_and_the_wheel(host):
    send(host, "MOUSEMOTION", lambda at: (at[0] / 10, -at[1] / 10), pos=(30, 40), rel=(3, 4))
    send(host, "MOUSEWHEEL", x=0, y=-1)
    host.step()
    said = host.api.input
    assert (said.mouse(), said.mouse_screen()) == ((3, -4, 0), (30, 40, 0))
    assert (said.pressed("mouse_wheel_down"), said.key("mouse_wheel_down")) == (True, False)


def test_sticks_point_up_and_have_a_dead_zone(host):
    send(host, "JOYAXISMOTION", axis=0, value=0.1)
    send(host, "JOYAXISMOTION", axis=1, value=-1.0)
    send(host, "JOYAXISMOTION", axis=5, value=0.5)
    send(host, "JOYHATMOTION", value=(0, 1))
    said = host.api.input
    assert (said.axis("move"), said.axis("gas")) == ((0, 1, 0), approx(0.75))
    assert said.key("pad_right_trigger") and said.key("pad_up")


def test_a_controller_is_not_heard_again_as_a_joystick(host):
    send(host, "CONTROLLERBUTTONDOWN", button=pygame.CONTROLLER_BUTTON_A, instance_id=2)
    send(host, "JOYBUTTONDOWN", button=1, instance_id=2)
    assert (host.api.input.key("pad_a"), host.api.input.key("pad_b")) == (True, False)


def test_losing_focus_lets_go_and_unknown_events_do_nothing(host):
    send(host, "KEYDOWN", key=pygame.K_a)
    send(host, "JOYAXISMOTION", axis=0, value=1.0)
    send(host, "KEYDOWN", key=pygame.K_POWER)
    send(host, "QUIT")
    assert host.api.input.key("a")
    send(host, "WINDOWFOCUSLOST")
    assert (host.api.input.key("a"), host.api.input.axis("move")) == (False, (0, 0, 0))
