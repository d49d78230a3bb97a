import pytest

HEAD = """\
use "lib/maths"
param reach = 4 in 1..12 "blast radius"
var items = [1]
state Idle
end
state Busy
end
"""


def labels(editor, text):
    return {item.label for item in editor.ask("completion", text)}


@pytest.mark.parametrize(
    ("line", "offered", "absent"),
    [
        ("|", "reach items maths here raycast input clamp self wait if", "later other var times"),
        ("let x = cl|", "clamp here true not", "x wait"),
        ("if here.x > 1 and re|", "reach", "later"),
        ("self.|", "position body has_tag items", "push reach"),
        ("self.body.ma|", "mass", "position"),
        ("move self toward here.| at 3", "x length normalized", "push position"),
        ("log clamp(1, (here - here).|", "x", "push"),
        ("log clamp(1,\n    items.|\n  )", "push", "x"),
        ('log "😀 {items.|}"', "push length", "x"),
        ('log "a".|', "upper", "push"),
        ("if raycast(self, (1, 0), 5).|", "normal distance position", "push"),
        ("if true then here.| end", "x", "push"),
        ("self.position.x +=\n  here.|", "x", "push"),
        ("input.|", "key", "position"),
        ("maths.|", "double CAP", "position"),
        ("go to |", "Idle Busy", "reach"),
        ('if state == "|', "Idle Busy", "reach"),
        ('if key("sp|")', "space left", "reach"),
        ("let x: |", "number vec", "reach"),
        ("for i, größe in items\n    log gr|\n  end", "i größe", "later"),
        ("if true\n    let inner = 1\n  else\n    |\n  end", "here", "inner"),
    ],
)
def test_in_a_handler(editor, line, offered, absent):
    text = f"{HEAD}on tick\n  let here = self.position\n  {line}\n  let later = 1\nend\n"
    found = labels(editor, text)
    assert set(offered.split()) <= found
    assert not found & set(absent.split())


@pytest.mark.parametrize(
    ("text", "offered", "absent"),
    [
        ("|", "behavior on var", "wait self"),
        ("behavior A\n  state S\n    |\n  end\nend", "on end", "var"),
        ("on tri|", "trigger_enter tick", "self"),
        ('on key "|', "space", "self"),
        ("on collide\n  |", "other impact", "data"),
        ('on event "e" with gift\n  log |', "gift data", "impact"),
        ("fn f(a, b: vec)\n  return b.|", "x", "push"),
        ("var a = (1, 2)\nvar b = a.|", "x", "push"),
        ("behavior A\n  var a = 1\nend\nbehavior B\n  var b = 1\n  on tick\n    |", "b", "a"),
        ("state A\n  on tick\n    go to |\n  end\nend\nstate B\nend", "A B", "self"),
    ],
)
def test_in_an_unfinished_file(editor, text, offered, absent):
    found = labels(editor, text)
    assert set(offered.split()) <= found
    assert not found & set(absent.split())


@pytest.mark.parametrize("line", ["-- self.|", 'log "self.|"', "let |", "log 1.|", "log 12|"])
def test_nothing_is_offered_where_no_known_name_fits(editor, line):
    assert not labels(editor, f"on tick\n  {line}\nend")
