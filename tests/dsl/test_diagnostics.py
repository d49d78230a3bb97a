"""Each rule has a case: a source with one mistake, whose place is marked with `§`."""

import pytest

from dsl.sample_host import check, errors, on_start
from jostle_dsl.diagnostics import CODES

MODULES = {"rules.behavior": "const MAX = 4\nfn cap(x)\n  return x\nend", "my-tools.lua": ""}

# Code → rule → (source, words of the message)
CASES = {
    "syntax": {
        "value_missing": (on_start("log 1 +§"), "expected a value"),
        "two_equals": ("const RATE = §= 7", "expected a value, but found `=`"),
        "repeat_needs_times": (on_start("repeat 3§", "end"), "`times`"),
        "move_needs_by_or_toward": (on_start("move self §to (1, 2)"), "`by` or `toward`"),
        "body_needs_then_on_the_line": (on_start("if true §log 1 end"), "`then`"),
        "body_starts_on_a_new_line": ("on start §log 1 end", "new line"),
        "while_takes_no_then": (on_start("while true §then", "end"), "only `if`"),
        "comparisons_do_not_chain": (on_start("log 1 < 2 §< 3"), "chain"),
        "empty_braces_in_text": (on_start('log "a{§}"'), "\\{"),
        "misspelt_statement": (on_start("§wiat 1"), "`wait`"),
        "print_statement": (on_start('§print "a"'), "`log`"),
        "call_without_brackets": (on_start("§set_thrust self, 1"), "brackets"),
        "misspelt_declaration": ("§parm a = 1", "`param`"),
        "else_without_if": (on_start("§else"), "no open `if`"),
        "stray_bracket": (on_start("log 1§)"), "no opening"),
        "comma_missing": (on_start("log [1 §2]"), "`,` or `]`"),
        "module_needs_a_name": ('use §"my-tools"', "`as`"),
    },
    "bad-character": {
        "symbol": (on_start("log §$a"), "`$`"),
        "invisible": (on_start("log 1§\u200b"), "U+200B"),
        "surrogate": (on_start('log "§\ud800"'), "UTF-8"),
    },
    "bad-number": {
        "unit_without_space": (on_start("wait §2s"), "space"),
        "infinite": ("var a = §1e999", "too large"),
    },
    "bad-color": {"five_digits": ("var a = §#12345", "#ff8800")},
    "bad-escape": {"unknown": ('var a = "C:§\\games"', "backslash")},
    "unclosed-text": {
        "no_quote": (on_start('log §"hi'), "quote"),
        "open_brace": (on_start('log §"a { b"'), "\\{"),
    },
    "unclosed-bracket": {
        "before_end": (on_start("log max§(1, 2", "log 3"), "`)`"),
        "at_the_end_of_the_file": ("var a = §[1,\n2\n\n", "`]`"),
        "wrong_kind": ("var a = §[1)", "`]`"),
    },
    "missing-end": {
        "handler": ("var a = 1\n§on tick\n  log a\n", "`end`"),
        "before_next_handler": ("§on tick\n  log 1\non start\nend", "`on`"),
        "inner_by_indentation": (on_start("if true", "  §while true", "    log 1", "end"), "while"),
        "state": ("behavior A\n  §state B\n    on tick end\n  state C end\nend", "`state`"),
        "deep_in_a_behavior": (
            "behavior A\n  on tick\n    §if true\n      log 1\n  end\n  on start end\nend",
            "`if`",
        ),
        "before_else": (on_start("if true", "  §while true", "    log 1", "else", "end"), "while"),
        "else_if": (on_start("if true", "§else if false", "end"), "`elif`"),
    },
    "extra-end": {"after_handler": ("on start\nend\n§end", "no block")},
    "foreign-syntax": {
        "elseif": (on_start("if true then", "§elseif (false) then", "end"), "`elif`"),
        "nil": (on_start("log §nil"), "`none`"),
        "tilde_equals": (on_start("log 1 §~= 2"), "`!=`"),
        "double_ampersand": (on_start("log 1 §&& 2"), "`and`"),
        "bang": (on_start("log §!true"), "`not`"),
        "local": (on_start("§local a = 1", "log a"), "`let`"),
        "local_at_the_top": ("§local a = 1", "`var`"),
        "function": ("§function f()\nend", "`fn`"),
        "local_function": ("§local function f()\nend", "`fn`"),
        "goto": ("state A\n  on tick\n    §goto A\n  end\nend", "`go to`"),
        "curly_quotes": (on_start("log §“hi”"), "curly quotes"),
        "single_quotes": (on_start("log §'hi'"), "double quotes"),
        "slash_comment": ("§// note", "`--`"),
        "hash_comment": ("§# note", "`--`"),
        "python_colon": (on_start("if true§:", "else", "end"), "`:`"),
        "lua_do": (on_start("while false §do", "end"), "`do`"),
        "lua_method": (on_start('log self§:has_tag("a")'), "dot"),
        "lua_concatenation": (on_start('log "a" §.. "b"'), "`+`"),
        "lua_table": ("var a = {hp §= 3}", "colons"),
        "lua_for": (on_start("for i §= 1, 3", "end"), "1..=10"),
        "assignment_as_condition": (on_start("if tick §= 1", "end"), "`==`"),
        "braces": (on_start("if true §{", "  log 1", "}"), "braces"),
        "power": (on_start("log 2 §^ 3"), "pow"),
        "semicolon": (on_start("log 1§;"), "`;`"),
    },
    "reserved-word": {
        "block_word": (on_start("let §end = 1"), "`end`"),
        "literal": ("var §true = 1", "`true`"),
        "self": ("fn f(§self) end", "`self`"),
    },
    "too-large": {"source": ("§" + "é" * 1_100_000, "limit")},
    "too-deep": {"brackets": ("var a = " + "(" * 151 + "§1" + ")" * 151, "150")},
    "misplaced-declaration": {
        "var_in_handler": (on_start("§var a = 1"), "`let`"),
        "fn_in_handler": (on_start("§fn f()", "end"), "inside"),
        "var_in_state": ("state A\n  §var a = 1\nend", "only `on`"),
        "handler_beside_behavior": ("behavior A end\n§on start end", "beside"),
    },
    "misplaced-statement": {
        "outside_handlers": ("§log 1", "handler"),
        "let_at_the_top": ("§let a = 1", "`var`"),
        "break_outside_loop": (on_start("§break"), "loop"),
        "expect_outside_test": (on_start("§expect true"), "`test`"),
        "press_outside_test": (on_start('§press "a"'), "`press`"),
    },
    "duplicate-name": {
        "member": ("fn a() end\nconst §a = 1", "line 1"),
        "state": ("state A end\nstate §A end", "line 1"),
        "behavior": ("behavior A end\nbehavior §A end", "line 1"),
        "parameter": ("fn f(a, §a) end", "twice"),
    },
    "unknown-name": {
        "builtin": (on_start("§aply_impulse(self, (0, 1))"), "`apply_impulse`"),
        "user_names_are_exact": ("var myHp = 1\n" + on_start("log §my_hp"), "`myHp`"),
        "assigned": (on_start("§zzz = 1"), "`let` or `var`"),
        "out_of_scope": (on_start("if true then let qq = 1 end", "log §qq"), "`qq`"),
        "in_text": (on_start('log "a {§zzz}"'), "`zzz`"),
        "own_field": (on_start("log §position"), "`self.position`"),
        "in_namespace": (on_start('log input.§kye("a")'), "`key`"),
        "in_module": ('use "rules"\n' + on_start("log rules.§MAXX"), "`MAX`"),
        "var_from_outside": ("fn f()\n  log §hp\nend\nbehavior A\n  var hp = 1\nend", "`hp`"),
    },
    "unknown-field": {
        "component": (on_start("log self.body.§mas"), "`mass`"),
        "other_engine": (on_start("self.body.§friction = 1"), "collider.friction"),
        "vector": (on_start("log self.position.§w"), "vector"),
        "list_method": (on_start("let a = []", "a.§append(1)"), "`push`"),
        "number": (on_start("log dt.§x"), "number"),
    },
    "unknown-state": {"near": ("state Idle\n  on tick\n    go to §Idel\n  end\nend", "`Idle`")},
    "unknown-trigger": {
        "near": ("on §colide\n  log other\nend", "`collide`"),
        "lua_hook": ("on §fixed_update end", "`tick`"),
    },
    "unknown-type": {"habit": ("var a: §int = 1", "`number`")},
    "unknown-key": {
        "trigger": ('on key §"spcae" end', "`space`"),
    },
    "suspect-key": {"call": (on_start('log pressed(§"spcae")'), "`space`")},
    "unknown-module": {"missing": ('use §"gone"\n' + on_start("gone.f()"), "gone")},
    "use-cycle": {"itself": ('use §"main"', "cycle")},
    "bad-trigger": {
        "enter_needs_state": ("on §enter end", "state"),
        "key_needs_text": ("on §key end", "name"),
        "tick_takes_no_text": ('on §tick "a" end', "no text"),
        "with_needs_event": ("on §collide with x end", "`with`"),
    },
    "unavailable-name": {
        "other": ("on tick\n  log §other.name\nend", "`other`"),
        "impact_in_event": ('on event "a"\n  log §impact\nend', "contact"),
    },
    "used-too-early": {"later_var": ("var a = §b\nvar b = 1", "above")},
    "lua-only": {"tween": (on_start("§tween(1, none)"), "Lua")},
    "wait-in-fn": {"in_loop": ("fn f()\n  while true\n    §wait 1\n  end\nend", "wait")},
    "timer-runs-once": {
        "after": (on_start("§after 2 seconds", "end"), "`wait`"),
        "every": ("on collide\n  §every 2 end\nend", "`wait`"),
    },
    "not-constant": {
        "const_from_var": ("var a = 1\nconst B = §a", "`a`"),
        "random_param": ("param a = §random()", "`random`"),
        "const_cycle": ("const §A = B\nconst B = A", "itself"),
        "trigger_text": ('on event §"a{1}" end', "constant"),
        "param_beyond_folding": ("param a = §noise(1)", "in advance"),
    },
    "out-of-range": {
        "default": ("param p = §9 in 0..5", "0..5"),
        "empty": ("param p = 1 in §5..0", "empty"),
    },
    "read-only": {
        "const": ("const A = 1\n" + on_start("§A += 1"), "const"),
        "part_of_const": ("const A = (1, 2)\n" + on_start("§A.x = 1"), "const"),
        "module_const": ('use "rules"\n' + on_start("§rules.MAX = 1"), "const"),
        "special_name": (on_start("§dt = 1"), "built in"),
        "state": (on_start('§state = "A"'), "go to"),
        "field": (on_start("§self.id = 1"), "`id`"),
        "part_of_field": (on_start("§self.up.x = 1"), "`up`"),
        "part_of_result": (on_start("§velocity(self).x = 1"), "only a variable"),
    },
    "not-callable": {
        "number": (on_start("§dt()"), "number"),
        "field": (on_start("log [].§length()"), "brackets"),
    },
    "not-a-value": {
        "builtin": (on_start("log §velocity"), "call it"),
        "method": (on_start("log [].§pop"), "call it"),
        "namespace": (on_start("log §input"), "`input.`"),
    },
    "argument-count": {
        "names_the_missing": (on_start("§explode(self)"), "`radius` and `strength`"),
        "loose_numbers": (on_start("§raycast(self, 0, -1, 20)"), "`max`"),
        "too_many": (on_start("log abs(1, §2)"), "too many"),
        "own_fn": ("fn f(a, b) end\n" + on_start("§f(1)"), "`b`"),
        "module_fn": ('use "rules"\n' + on_start("§rules.cap()"), "`x`"),
        "method": (on_start("§self.has_tag()"), "`tag`"),
        "variadic": (on_start("log §max()"), "`values`"),
        "vector": ("var a = §(1, 2, 3, 4)", "list"),
    },
    "wrong-type": {
        "builtin": (on_start('set_thrust(self, §"full")'), "number"),
        "one_loose_number": (on_start("impulse(self, §5)"), "vector"),
        "inferred_local": (on_start('let a = "x"', "log abs(§a)"), "number"),
        "inferred_result": ('fn f()\n  return "a"\nend\n' + on_start("wait §f()"), "number"),
        "param": ('param a = "x"\n' + on_start("wait §a"), "number"),
        "annotation": ('var a: number = §"x"', "number"),
        "none_needs_question_mark": ("var a: node = §none", "none"),
        "assignment": ("var a: number = 1\n" + on_start("a = §[]"), "list"),
        "result": ('fn f() -> number\n  return §"a"\nend', "number"),
        "no_return": ("fn f() -> §number\nend", "`return`"),
        "operator": (on_start("log (1, 2) §+ 1"), "`+`"),
        "ordering": (on_start('log 1 §< "a"'), "`<`"),
        "negation": (on_start('log -§"a"'), "`-`"),
        "membership": (on_start("log 1 §in 2"), "list"),
        "index": (on_start('log [1][§"a"]'), "index"),
        "field": (on_start('self.body.mass = §"a"'), "number"),
        "loop_over_number": (on_start("for i in §3", "end"), "0..n"),
        "statement": (on_start("move self by §true"), "vector"),
        "param_range": ('param a = "x" in §0..1', "numbers"),
    },
    "bad-value": {"zero_divisor": ("const A = §1 / 0", "zero")},
    "no-effect": {"comparison": (on_start("§tick == 1"), "`=`")},
    "suspect-type": {"var": ('var a = "x"\n' + on_start("log abs(§a)"), "number")},
    "suspect-field": {"near_miss": (on_start("log self.§positon"), "`position`")},
    "unused-variable": {
        "let": (on_start("let §a = 1", "a = 2"), "`a`"),
        "var": ("var §a = 1", "`a`"),
    },
    "unreachable-state": {
        "only_from_itself": ("state A end\nstate §B\n  on tick\n    go to B\n  end\nend", "`B`")
    },
    "never-runs": {
        "start_in_a_state": ("state A\n  on §start end\nend", "`on enter`"),
        "wait_when_destroyed": ("on destroy\n  §wait 1\nend", "gone"),
    },
    "hidden-variable": {"node_field": ('var §name = ""\n' + on_start("log name"), "`name`")},
}


@pytest.mark.parametrize(
    ("code", "rule"), [(code, rule) for code, rules in CASES.items() for rule in rules]
)
def test_rule(code, rule):
    marked, words = CASES[code][rule]
    rows = marked.partition("§")[0].split("\n")
    analysis = check(marked.replace("§", ""), MODULES)
    found = errors(analysis) or analysis.diagnostics
    assert [(each.code, each.line, each.column) for each in found] == [
        (code, len(rows), len(rows[-1]) + 1)
    ]
    assert words in found[0].message


def test_every_code_has_a_case():
    assert sorted(CASES) == sorted(CODES)


def test_mistakes_of_every_stage_come_in_one_pass():
    source = on_start(
        "log zzz", "let a = = 1", "log a ~= nil", "if 1 +", "  explode(self)", "end", "log yyy"
    )
    assert [(each.line, each.code) for each in check(source).diagnostics] == [
        (2, "unknown-name"),
        (3, "syntax"),
        (4, "foreign-syntax"),
        (4, "foreign-syntax"),
        (5, "syntax"),
        (6, "argument-count"),
        (8, "unknown-name"),
    ]


def test_a_diagnostic_covers_its_word_and_prints_in_the_usual_form():
    [found] = check(on_start("log zzz")).diagnostics
    assert (found.column, found.end_column) == (7, 10)
    assert str(found).startswith("main.behavior:2:7: error[unknown-name]: ")


def test_a_modules_error_is_reported_once_in_its_own_file():
    modules = {"a.behavior": 'use "b"', "b.behavior": "fn f()\n  log zzz\nend"}
    analysis = check('use "a"\nuse "b"\n' + on_start("b.f()"), modules)
    assert [(each.file, each.line) for each in analysis.diagnostics] == [("b.behavior", 2)]


def test_a_use_cycle_names_its_files():
    [found] = check('use "a"', {"a.behavior": 'use "main"'}).diagnostics
    assert "main.behavior uses a.behavior uses main.behavior" in found.message


@pytest.mark.parametrize("link", ["- ", "not ", ".a", "()", "[0]", ".a(1)"])
def test_an_endless_chain_is_refused_before_the_rest_of_its_line_is_read(link):
    start = "log " if link.endswith(" ") else "log self"
    [found] = check(on_start(start + link * 100_000 + " $")).diagnostics
    assert found.code == "too-deep"
    assert found.column < 2000


def test_a_long_flat_line_is_not_a_chain():
    assert check(on_start("log " + " - ".join(["-(self.position.x)"] * 400))).diagnostics == []


def test_an_action_may_stand_for_a_key():
    source = on_start('log input.key("jump") or pressed("move_left")')
    assert check(source + '\ntest "t"\n  press "fire"\n  expect true\nend').diagnostics == []
