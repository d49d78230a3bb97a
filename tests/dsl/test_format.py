"""The formatter's layout, case by case."""

from pathlib import Path

import pytest

from jostle_dsl import formatting
from jostle_dsl.environment import Limits
from jostle_dsl.formatting import CannotFormat, format_source

EXAMPLES = Path(__file__).parents[2] / "examples"

TIDY = """\
-- A mine.

behavior Mine -- small
  param reach: number? = -4 in -9..12 "radius"
  var loot = { -- by name
    -- the best first
    end: [1, 2,
      3], -- more to come

    else: f([
      #F80,
    ], 0.50),
    -- no more
  }

  fn nothing(a, b: vec) -> none end

  state Armed
    on tick
      if a.end
        stop
        -- never reached
      elif b then stop
      else
        repeat 2 times
          if c then break else continue end
        end
      end
    end
  end
end
-- The end.
"""


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("log   (3,4) .length", "log (3, 4).length"),
        ("log( 3,4 ).length", "log(3, 4).length"),
        ("move(a)by(1,0)", "move (a) by (1, 0)"),
        ("log[1]", "log [1]"),
        ("log [1]=2", "log[1] = 2"),
        ("log-1", "log -1"),
        ("x=a-  -b*- 2", "x = a - -b * -2"),
        ("x=-  - 1", "x = - -1"),
        ("x=f (a) [ 0 ] (1)", "x = f(a)[0](1)"),
        ("x=not(a)and b not  in[1]", "x = not (a) and b not in [1]"),
        ("for i in 0 ..= n step-1 end", "for i in 0..=n step -1 end"),
        ("for i in 0 ..  .5 end", "for i in 0.. .5 end"),
        ("if(a)then x+=1  else  stop  end", "if (a) then x += 1 else stop end"),
        ('log"a  {b+f( "{c}" )} -- \\u{e9}"+1', 'log "a  {b+f( "{c}" )} -- \\u{e9}" + 1'),
        ("let v : vec ?={ a :1_000 ,b:0xFF, }", "let v: vec? = {a: 1_000, b: 0xFF,}"),
        ("stop--  why  ", "stop --  why"),
    ],
)
def test_spacing(written, wanted):
    assert format_source(f"on start\n{written}\nend") == f"on start\n  {wanted}\nend\n"


@pytest.mark.parametrize("indent", ["", "\t", "       "])
def test_indents_follow_blocks_and_brackets(indent):
    assert format_source("\n".join(indent + row.strip() for row in TIDY.splitlines())) == TIDY


def test_blank_lines_shrink_to_one_and_leave_the_edges():
    source = "\ufeff\r\n\r\nvar a = 1\r\n \r\n\r\nvar b = 2\r\n\r\n"
    assert format_source(source) == "var a = 1\n\nvar b = 2\n"
    assert format_source(" \n\n") == ""


def test_a_very_long_sum_is_no_deeper_than_a_short_one():
    assert format_source("var a=1" + "+1" * 3000) == "var a = 1" + " + 1" * 3000 + "\n"


def test_a_syntax_error_is_refused():
    with pytest.raises(CannotFormat) as refusal:
        format_source("on start\n  log nil\n", "s.behavior")
    assert "missing-end" in [each.code for each in refusal.value.diagnostics]


def test_a_file_is_not_formatted_past_the_size_limit():
    with pytest.raises(CannotFormat, match="larger than the source limit"):
        format_source("var a=1+1", limits=Limits(source_bytes=10))


@pytest.mark.parametrize("wrong", ["log(1) -- a", "log (2) -- a", "log (1)", "log (1 -- a"])
def test_a_layout_that_changes_the_tree_is_refused(monkeypatch, wrong):
    monkeypatch.setattr(formatting, "lay_out", lambda *_: f"on start\n{wrong}\nend\n")
    with pytest.raises(CannotFormat, match="left as it is"):
        format_source("on start\nlog (1) -- a\nend\n")


def test_the_examples_are_formatted():
    sources = {file: file.read_text("utf-8") for file in sorted(EXAMPLES.rglob("*.behavior"))}
    assert sources
    assert [file for file, source in sources.items() if format_source(source) != source] == []
