"""The file that --inputs names."""

import json

import pytest

from jostle.cli.inputs import read_inputs
from jostle.cli.mistakes import Mistake

PRESS = {"tick": 1, "key": "w", "pressed": True}


def test_changes_are_grouped_by_tick_in_the_files_order(tmp_path):
    path = tmp_path / "keys.json"
    text = """[ // as a person wrote it
      {"tick": 9, "key": "Space", "pressed": true},
      {"Tick": 2.0, "KEY": "ArrowLeft", "pressed": true},
      {"tick": 9, "key": "space", "pressed": false},
    ]"""
    path.write_bytes(text.encode("utf-16"))
    assert read_inputs(path) == {2: [("left", True)], 9: [("space", True), ("space", False)]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (PRESS, "must hold a list"),
        ([PRESS, 5], "entry 2: expected an object"),
        ([{**PRESS, "tick": -1}], "'tick' must be a whole number from 0 up, not -1"),
        ([{**PRESS, "tick": 1.5}], "'tick' must be"),
        ([{**PRESS, "tick": "1"}], "'tick' must be"),
        ([{**PRESS, "tick": True}], "'tick' must be"),
        ([{**PRESS, "key": 1}], "'key' must be"),
        ([{**PRESS, "key": "spcae"}], "did you mean 'space'"),
        ([{**PRESS, "pressed": "false"}], "'pressed' must be true or false"),
        ([{**PRESS, "presed": True}], "did you mean 'pressed'"),
        ([{**PRESS, "Key": "a"}], "'key' is given twice"),
        ([{"tick": 1, "key": "w"}], "'pressed' is missing"),
    ],
)
def test_a_wrong_file_names_the_entry_and_the_cause(tmp_path, content, words):
    path = tmp_path / "keys.json"
    path.write_text(json.dumps(content))
    with pytest.raises(Mistake, match=rf"keys.json: error\[inputs\]: .*{words}"):
        read_inputs(path)
