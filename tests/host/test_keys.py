import pytest

from jostle.keys import KEY_NAMES, MOUSE_BUTTONS, PAD_AXES, STICKS, canonical_key, canonical_stick


def test_every_name_means_itself_in_any_spelling():
    for name in KEY_NAMES:
        spellings = (name, name.upper(), name.title().replace("_", ""), name.replace("_", " "))
        assert {canonical_key(spelling) for spelling in spellings} == {name}
    assert set(MOUSE_BUTTONS) <= set(KEY_NAMES)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Return", "enter"),
        ("esc", "escape"),
        ("left shift", "shift"),
        ("RCtrl", "ctrl"),
        (" ", "space"),
        ("-", "minus"),
        ("[-]", "keypad_minus"),
        ("[7]", "keypad_7"),
        ("[", "left_bracket"),
        ("ArrowUp", "up"),
        ("KeyW", "w"),
        ("page-down", "page_down"),
    ],
)
def test_synonyms(written, name):
    assert canonical_key(written) == name


@pytest.mark.parametrize("written", ["", "_", "  ", "spcae", "f25", "pad_left_stick"])
def test_other_words_are_no_key(written):
    assert canonical_key(written) is None


def test_sticks():
    assert [canonical_stick(name) for name in (*STICKS, *PAD_AXES)] == [*STICKS, *PAD_AXES]
    assert canonical_stick("leftStick") == "pad_left_stick"
    assert canonical_stick("right_stick_y") == "pad_right_y"
    assert canonical_stick("a") is None
