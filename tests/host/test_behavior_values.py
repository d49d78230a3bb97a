"""Values, operators, methods and standard functions, as behaviors compute them."""

import math
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kit import crate, texts

# `any` hides a value's type from the compiler, so that the checked operations run.
ANY = "fn any(x)\n  return x\nend\n"


def logged(game, *statements, nodes=(), **options):
    source = ANY + "on start\n" + "\n".join(statements) + "\nend"
    return texts(game.run(source, *nodes, file="s.behavior", **options))


def check(game, cases):
    shown = logged(game, *(f"log {expression}" for expression in cases))
    assert dict(zip(cases, shown, strict=True)) == cases


def test_operators(game):
    check(
        game,
        {
            "2 - -3 * 4": "14",
            "-(1 - 3)": "2",
            "any(7) % any(-3)": "-2",
            "any(1) / any(4)": "0.25",
            "any((2, 4)) / 2 - any((1, 1, 1))": "(0, 1, -1)",
            "-any((1, 2)) * any((3, 4))": "(-3, -8, 0)",
            'any(1) + "a" + none + [1, "b"]': '1anone[1, "b"]',
            "[1] + [none, 2]": "[1, none, 2]",
            'any("a") < any("b")': "true",
            "any(2) >= any(2) and any(1) <= any(2) and any(3) > any(2)": "true",
            "{a: [1], b: none} == {b: none, a: [1]}": "true",
            "{a: none} == {b: none}": "false",
            "[] != {}": "true",
            "any(1) == any(true)": "false",
            "#f80 == #ff8800": "true",
            "(1, 2) in [(1, 2, 0)]": "true",
            '"é" not in "cafe"': "true",
            "none in {a: 1}": "false",
        },
    )


def test_and_and_or_give_an_operand(game):
    check(
        game,
        {
            '0 or "" or [] or "last"': "last",
            "any(2) or 3": "2",
            "0 and 1": "0",
            "any(none) and 1": "none",
            "any(false) and 1": "false",
            "[] and 1": "[]",
            "1 and none": "none",
            "1 and false": "false",
            "1 > 2 and any(1) / any(0)": "false",
            "not {}": "true",
            "not (0, 0)": "false",
        },
    )


def test_standard_functions(game):
    check(
        game,
        {
            "[min(3, 1, 2), max([4, 9]), max(1, 2), min(5)]": "[1, 9, 2, 5]",
            "[round(2.5), round(-2.5), round(1.256, 2), round(149, -2)]": "[3, -3, 1.26, 100]",
            "[floor(-1.5), ceil(-1.5), sign(-3), sign(0), abs(-2)]": "[-2, -1, -1, 0, 2]",
            "[clamp(5, 0, 3), pow(2, 10), sqrt(9), ln(exp(2))]": "[3, 1024, 3, 2]",
            "[deg(atan2(1, 1)), deg(asin(1)), deg(acos(0)), deg(atan(1))]": "[45, 90, 90, 45]",
            "[sin(rad(30)), cos(pi), tan(0)]": "[0.5, -1, 0]",
            "[lerp(0, 10, 0.3), lerp((0, 0), (2, 4), 0.5)]": "[3, (1, 2, 0)]",
            "lerp(#000, #f00, 0.5).r": "0.5",
            "[smoothstep(0, 2, 1), approach(0, 5, 2), approach(4, 5, 2)]": "[0.5, 2, 5]",
            "approach((0, 0), (0, 9), 3)": "(0, 3, 0)",
            "[dot((1, 2), vec(3, 4)), cross((1, 0), (0, 1)).z]": "[11, 1]",
            '[length((3, 4)), length("añb"), length({a: 1})]': "[5, 3, 1]",
            '[num(" 1.5e1 "), num("0x10"), num("inf"), num("")]': "[15, none, none, none]",
            "str([none]).length": "6",
        },
    )


def test_text_methods(game):
    check(
        game,
        {
            '"Größe Ωμ Жук".upper()': "GRÖSSE ΩΜ ЖУК",
            'any("ÉA").lower()': "éa",
            '"  a b ".trim()': "a b",
            '" a  b ".split()': '["a", "b"]',
            '"a.b.".split(".")': '["a", "b", ""]',
            '"a%b%".replace("%", "%1")': "a%1b%1",
            '[any("héllo").startsWith("hé"), "a".ends_with("ba")]': "[true, false]",
            '"héllo"[1] + "héllo"[-1]': "éo",
        },
    )


@pytest.mark.parametrize("make", ["let items = [3, 1]", "self.data.items = [3, 1]"])
def test_list_methods_work_on_lists_and_on_a_nodes_data(game, make):
    shown = logged(
        game,
        make,
        "let xs = " + ("items" if make.startswith("let") else "self.data.items"),
        "xs.push(2)\nxs.insert(0, 9)\nxs.insert(-1, 7)\nxs[-1] += 3\nlog xs",
        "log [xs.remove(9), xs.remove(9), xs.remove_at(1), xs.pop(), xs.length]",
        "log [xs.contains(7), xs.index_of(7), xs.index_of(8), xs.sum(), xs == [3, 7]]",
        'log xs.reverse().join("-") + xs.sort().slice(-1) + xs.slice(1, 0)',
        "xs.clear()\nlog not xs",
    )
    assert shown == [
        "[9, 3, 1, 7, 5]",
        "[true, false, 1, 5, 2]",
        "[true, 1, -1, 10, true]",
        "7-3[7][]",
        "true",
    ]


def test_maps_keep_their_order_and_their_nones(game):
    shown = logged(
        game,
        "let m = {z: 1, a: none}\nm.k = 2\nm[3] = self\nm.z += 1",
        'log [m.remove("k"), m.remove("k"), m.get("a", 5), m.get("q", 5), m.has("a"), m.length]',
        'for key, value in m\nm.late = 1\nlog "{key}={value}"\nend',
        "log m.keys()",
    )
    assert shown == ["[2, none, none, 5, true, 3]", "z=2", "a=none", "3=a", '["z", "a", 3, "late"]']


def test_a_nodes_data_is_changed_in_place(game):
    source = """
        on start
          self.data.stats.hp -= 1
          self.data.bag.push({kind: "key"})
          for name, value in self.data.stats
            log "{name} {value}"
          end
          log self.data.missing
        end"""
    node = crate("a", data={"stats": {"hp": 3, "ammo": 1}, "bag": []})
    host = game.start({**node, "scripts": [game.write("s.behavior", source)]})
    host.step()
    assert texts(host) == ["ammo 1", "hp 2", "none"]
    assert host.find("a").data["bag"] == [{"kind": "key"}]


def test_assigning_a_component_replaces_the_vector(game):
    shown = logged(
        game,
        "let v = (1, 2)\nlet w = v\nv.x += 1\nlog [v, w]",
        "let m = {at: [(0, 0)], x: 1, tint: #000}\nm.at[0].y = 5\nm.x += 1\nm.tint.r = 1\nlog m",
        "self.position.x += 3\nself.y = 2\nlog self.position",
    )
    assert shown == [
        "[(2, 2, 0), (1, 2, 0)]",
        "{at: [(0, 5, 0)], x: 2, tint: #ff0000}",
        "(3, 2, 0)",
    ]


def test_a_target_is_evaluated_once(game):
    shown = logged(game, "let xs = [1, 2]\nlet at = [0, 1]\nxs[at.pop()] += 10\nlog [xs, at]")
    assert shown == ["[[1, 12], [0]]"]


def test_a_hit_stands_for_its_node_and_a_destroyed_node_is_false(game):
    shown = logged(
        game,
        'let hit = raycast(self, (1, 0), 9)\nlet b = find("b")',
        'log [hit == b, hit.name, hit.has_tag("loot"), hit in [b], hit_distance, hit_normal.x]',
        "destroy hit\nlog [not b, b == none]",
        "raycast(self, (-1, 0), 9)\nlog hit_point",
        nodes=[crate("b", (3, 0), tags=["loot"])],
    )
    assert shown == ['[true, "b", true, true, 2.5, -1]', "[true, false]", "none"]


def test_loops(game):
    shown = logged(
        game,
        "let out = []",
        "for x in 0..=0.3 step 0.1\nout.push(x)\nend",
        "for i in 3..0 step -2\ni += 100\nout.push(i)\nend",
        "repeat any(2.9) times\nout.push(true)\nend",
        'for i, c in "hé"\nout.push(c + i)\nend',
        "for k in {p: 1}\nout.push(k)\nend\nlog out",
        "let xs = [1, 2, 3]\nfor x in xs\nxs.remove_at(0)\nlog x\nend",
        "let ys = [1, 2]\nfor y in ys\nys[1] = 9\nlog y\nend",
    )
    assert shown == ['[0, 0.1, 0.2, 0.3, 103, 101, true, true, "h0", "é1", "p"]', *"12312"]


def test_random_functions_cover_their_ranges(game):
    shown = logged(
        game,
        "let ints = {}\nlet picks = {}\nlet all = []\nlet heads = 0",
        "repeat 300 times\nints[random_int(1, 3)] = 1\npicks[pick([4, 5])] = 1",
        "all.push(random(2, 3))\nif chance(0.25) then heads += 1 end\nend",
        "log [ints.keys().sort(), picks.keys().sort(), floor(min(all)), ceil(max(all))]",
        "log heads > 45 and heads < 105",
        "let deck = shuffle([1, 2, 3, 4, 5, 6, 7, 8])\nlog deck == [1, 2, 3, 4, 5, 6, 7, 8]",
        "log deck.sort()",
    )
    assert shown == ["[[1, 2, 3], [4, 5], 2, 3]", "true", "false", "[1, 2, 3, 4, 5, 6, 7, 8]"]


def test_noise_is_smooth_and_varied(game):
    samples = [float(x) for x in logged(game, "for i in 0..900\nlog noise(i / 20, -3)\nend")]
    assert max(abs(a - b) for a, b in pairwise(samples)) < 0.2
    assert -1 <= min(samples) < -0.4
    assert 0.4 < max(samples) <= 1


def test_names_may_be_anything(game):
    source = """
        var local = 1
        var 速度 = 2
        fn nil_(instance, globals)
          return instance + globals
        end
        on start
          let ops = nil_(local, 速度)
          let goto = {function: ops}
          let größe = 1
          let grüße = 2
          log goto.function + größe * grüße
        end"""
    host = game.run(source, file="s.behavior")
    assert texts(host) == ["5"]
    assert host.find("a").script("s").state == {"local": 1, "速度": 2}


def test_modules_and_other_scripts(game):
    game.write(
        "tools.lua",
        "local M = {count = 1, sizes = {5, 6}}\n"
        "function M.grow(t) t[#t + 1] = M.count return t end\nreturn M",
    )
    game.write("rules.behavior", "const TOP = 2\nfn mark(xs)\n  xs.push(self.name + TOP)\nend")
    game.write("b.behavior", "var hp = 3\nfn hurt(xs)\n  hp -= xs.pop()\nend")
    game.write("c.lua", "function total(t) return {t[1] + t[2]} end")
    source = """
        use "tools"
        use "rules"
        on start
          let xs = [1]
          tools.count += 1
          log [tools.grow(xs), xs, tools.sizes[-1]]
          rules.mark(xs)
          log xs
          xs.push(2)
          find("b").hurt(xs)
          log [xs, find("b").hp, find("b").get_script("c").total([1, 2])]
        end"""
    host = game.run(source, {"name": "b", "scripts": ["b.behavior", "c.lua"]}, file="s.behavior")
    assert texts(host) == ["[[1, 2], [1], 6]", '[1, "a2"]', '[[1, "a2"], 1, [3]]']


def test_transform_statements(game):
    source = """
        on start
          move self by (1, 1)
          look self at (1, 5)
          rotate "child" by 10
          move "child" by (2, 0)
          look "child" at self
        end
        on tick
          move find("b") toward self at 60
        end"""
    parent = {"name": "a", "scripts": [game.write("s.behavior", source)]}
    host = game.start(
        {**parent, "children": [{"name": "child"}]}, {"name": "b", "position": [1, 3.5]}
    )
    host.step(2)
    assert host.find("a").rotation.z == pytest.approx(90)
    assert tuple(host.find("child").world_position) == pytest.approx((3, 1, 0))
    assert host.find("child").rotation.z == pytest.approx(90)
    assert tuple(host.find("b").position) == pytest.approx((1, 1.5, 0))
    host.step(5)
    assert tuple(host.find("b").position) == (1, 1, 0)


_atoms = st.integers(0, 9).flatmap(lambda n: st.sampled_from([f"{n}", f"any({n})"]))
_expressions = st.recursive(
    _atoms,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "and", "or"]), inner),
        st.builds("{} {} {}".format, inner, st.sampled_from(["+", "-", "*"]), inner),
        st.builds("({} {} {})".format, inner, st.sampled_from("/%"), st.sampled_from([2, 4, -8])),
        st.builds("({} < {} and {} or {})".format, inner, inner, inner, inner),
        st.builds("-{}".format, _atoms),
    ),
    max_leaves=12,
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_expressions, min_size=10, max_size=10))
def test_expressions_agree_with_python(game, expressions):
    shown = logged(game, *(f"log {expression}" for expression in expressions))
    for expression, text in zip(expressions, shown, strict=True):
        assert math.isclose(float(text), eval(expression, {"any": float}), abs_tol=1e-9), expression


def test_a_loop_sees_its_first_items_though_a_fn_changes_the_list(game):
    source = """
        var items = [1, 2]
        fn spoil()
          items.clear()
        end
        fn indirectly()
          spoil()
        end
        on start
          for item in items
            indirectly()
            log item
          end
        end"""
    assert texts(game.run(source, file="s.behavior")) == ["1", "2"]


def test_text_in_square_brackets_names_a_nodes_field(game):
    shown = logged(game, 'for field in ["x", "y"]\nself[field] += 2\nend\nlog self["position"]')
    assert shown == ["(2, 2, 0)"]
