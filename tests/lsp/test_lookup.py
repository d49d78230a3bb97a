import pytest
from lsprotocol import types

MINE = """\
use "lib/maths"
behavior Mine
  intent "Blow up."
  param reach = 4 in 1..12 "blast radius"
  var beeps = 0
  -- Counts one more.
  fn beep(by: number)
    beeps += by
  end
  state Armed
    on collide "player"
      let spot = other.position
      log "😀" + spot + clamp(reach, 0, maths.double(1))
      beep(self.body.mass)
      explode(self, reach, 80)
      go to Armed
    end
  end
end
"""


def marked(piece):
    assert piece.replace("|", "") in MINE
    return MINE.replace(piece.replace("|", ""), piece, 1)


@pytest.mark.parametrize(
    ("piece", "shown"),
    [
        ("Mi|ne", "Blow up."),
        ("clamp(re|ach", "blast radius"),
        ("|beep(self", "Counts one more."),
        ("+ spot|", "spot: vec"),
        ("let sp|ot", "spot: vec"),
        ("cl|amp", "kept between low and high"),
        ("exp|lode", "Example"),
        (".ma|ss", "body.mass: number"),
        ("maths.d|ouble", "Twice as much."),
        ("on col|lide", "contact_normal"),
        ("ot|her.", "The node touched"),
    ],
)
def test_hover(editor, piece, shown):
    assert shown in editor.ask("hover", marked(piece)).contents.value


def test_hover_works_on_a_line_that_does_not_parse(editor):
    assert "body.mass" in editor.ask("hover", "on tick\n  self.body.ma|ss +\nend").contents.value


@pytest.mark.parametrize(
    ("piece", "file", "line", "character"),
    [
        ("+ |spot", "main.behavior", 11, 10),
        ("bee|ps +=", "main.behavior", 4, 6),
        ("+= b|y", "main.behavior", 6, 10),
        ("be|ep(self", "main.behavior", 6, 5),
        ("go to Ar|med", "main.behavior", 9, 8),
        ("maths.d|ouble", "lib/maths.behavior", 2, 3),
        ("lib/m|aths", "lib/maths.behavior", 0, 0),
    ],
)
def test_definition(editor, piece, file, line, character):
    found = editor.ask("definition", marked(piece))
    assert (found.uri, found.range.start) == (editor.uri(file), types.Position(line, character))


@pytest.mark.parametrize(
    ("line", "label", "active"),
    [
        ("log clamp(1, |", "clamp(x: number, low: number, high: number) -> number", 1),
        (
            'log clamp(abs(1), ",", (1, |))',
            "clamp(x: number, low: number, high: number) -> number",
            2,
        ),
        ("if maths.double(|)", "double(x: number) -> number", 0),
        ("[1].insert(0,\n|", "insert(index: number, item)", 1),
        ("log max(1, 2, |", "max(values: number|list...) -> number", 0),
    ],
)
def test_signature_help(editor, line, label, active):
    found = editor.ask("signatureHelp", f'use "lib/maths"\non tick\n  {line}\nend')
    assert (found.signatures[0].label, found.active_parameter) == (label, active)


def test_outline(editor):
    use, mine = editor.request("documentSymbol", types.DocumentSymbolParams(editor.type(MINE)))
    assert (use.name, mine.name) == ('use "lib/maths"', "Mine")
    assert [each.name for each in mine.children] == ["reach", "beeps", "beep", "Armed"]
    assert [each.name for each in mine.children[-1].children] == ['on collide "player"']
