"""The checker never refuses a correct program."""

import pytest

from dsl.sample_host import check, errors, on_start

MODULES = {"lib/rules.behavior": "const MAX = 4\nfn cap(x)\n  return x\nend", "lib/tools.lua": ""}

WHOLE_LANGUAGE = """
use "lib/rules"
use "lib/tools" as t
const LIMIT = rules.MAX * 2 -- shared

fn half(n: number, unused: node?) -> number
  if n < 0 then return 0 else return n / 2 end
end

behavior Sentry
  intent "Watch, then chase."
  param pace = 2 in -1..LIMIT "m/s"
  var target: node? = none
  var seen = {
    count: 0, -- so far
    "last place": (0, 0),
  }

  on event "alarm" with cause
    emit "echo" with {cause: cause, data: data} to other
  end

  state Watch
    on tick
      every 0.5 seconds
        rotate self by 10
      end
      after 3 ticks
        draw.line(self, (0, 1), #f80)
      end
    end
    on collide "player"
      target = other
      seen.count += impact
      go to Chase
    end
  end

  state Chase
    on enter
      repeat 2 times
        wait until target and state_time > 1
        look self at target
      end
      for i in 10..=0 step -2
        if i == 4 then continue elif i not in [2, 6] then break end
        move self by (half(i, none), t.lift(rules.cap(i)))
        wait 1 tick
      end
      for key, value in seen
        log "{key}: {value + "!"}"
      end
      while false end
      move self toward target at pace
      destroy target
      stop
    end
  end

  test "watches" in "yard.json"
    press "space"
    hold "a"
    release "a"
    expect state == "Watch" "it starts calm"
    expect self.position near (0, 0) within 0.1 "it stays"
  end
end
"""

PROGRAMS = {
    "empty": "",
    "windows_file": "\ufeffon start\r\n\tlog 1\r\nend\r\n",
    "none_then_node": 'var t = none\non tick\n  if t then log t.name end\n  t = find("a")\nend',
    "none_as_placeholder": "const T = none\n" + on_start("if T then log T.name end"),
    "var_changes_type": "var a = 0\n" + on_start("log a.length") + '\non tick\n  a = "x"\nend',
    "var_written_by_others": "var inbox = 0\n" + on_start("log inbox.name", "inbox.pop()"),
    "local_changes_type_in_a_loop": on_start(
        "let a = 0", "let b = 0", "while true", "log b.x", "b = a", "a = (1, 2)", "end"
    ),
    "other_scripts_variables": on_start('find("a").hp -= 1', 'find("a").hurt(3)'),
    "hit_stands_for_node": "fn f(n: node) end\n"
    + on_start("let h = raycast(self, (0, 1), 5)", "f(h)", 'log h.has_tag("a")', "destroy h"),
    "node_by_id_or_name": on_start("set_thrust(3, 1)", 'set_thrust("a", 1)'),
    "loose_numbers": "fn f(x, y)\n  impulse(self, x, y)\n  explode(x, y, 0, 1, 2)\nend\n"
    + on_start('raycast(0, 0, 0, 0, 1, 0, 9, "tag")', "draw.line(self, self, 1, 0, 0, {})"),
    "one_number_turns": on_start("apply_torque(self, 2)", "self.rotation = 45"),
    "none_where_allowed": on_start("set_joint_motor(self, none)", "impulse(self, (0, 1), none)"),
    "any_spelling": 'on triggerEnter\n  applyImpulse(other, self.Pos)\n  input.Down("A")\nend',
    "statement_words_as_names": "var move = (0, 0)\nvar log = []\nvar look = {}\n"
    + on_start("move.x = 1", "log.push(1)", "log[0] = 2", "look = move", "move self by move"),
    "joining_words_as_names": on_start(
        "let to = 1", "let step = to", "let at = step", "for by in to..at step step", "end"
    ),
    "lua_keywords_as_names": on_start(
        "let local = 1", "local = 2", "let nil = local", "let function = [nil]", "function[0] += 1"
    ),
    "statement_word_as_fn": "fn look(x) end\nfn stop() end\n" + on_start("look(1)", "stop()"),
    "variable_named_like_a_builtin": on_start('let count = count("a")', 'log count + count("b")'),
    "variable_named_like_a_special": "var time = 0\n" + on_start("let other = 1", "time = other"),
    "keywords_as_fields_and_keys": on_start("let m = {end: 1, if: 2}", "m.end = m.if"),
    "any_alphabet": on_start("let größe = 1", "let गति = größe", "let 速度 = गति", "log 速度"),
    "keyword_prefixes": on_start("let ending = 1", "let iffy = ending", "log iffy"),
    "calls_of_statement_words": on_start("log(1, 2)", "log()", 'emit("a")', "destroy(self)"),
    "brackets_after_other_words": on_start("wait(1)", "if(true) then return(1) end"),
    "state_in_brackets": on_start("log [", "state,", "]"),
    "timer_in_a_waiting_loop": on_start("while true", "every 2 end", "wait 1 tick", "end"),
    "forward_references": "var a = B\nconst B = C\nconst C = 1\nfn f()\n  g()\nend\nfn g() end",
    "mistakes_left_to_run_time": on_start("log 1 / 0", "log [][3]", 'log find("x").name'),
    "text_joins_anything": on_start('log none + "a" + [1] + self'),
    "vector_parts": "var v = (0, 0)\n" + on_start("v.x = 1", "self.position.x += 1"),
    "fn_kept_in_a_map": "fn f() end\n" + on_start("let m = {run: f}", "m.run()"),
    "host_object": on_start("camera.height = 3"),
    "empty_blocks": "behavior A\n  on start end\n  state B end\n  fn f() end\nend",
    "else_then_if_with_both_ends": on_start("if true", "else if false", "  end", "end"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_is_accepted(name):
    assert errors(check(PROGRAMS[name])) == []


def test_the_whole_language_draws_no_remark():
    assert check(WHOLE_LANGUAGE, MODULES).diagnostics == []
