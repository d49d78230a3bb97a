import json
import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jostle.files import FileError, Folder, decode, parse_json, read_json
from jostle.files.json_faults import check_json

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
    | st.sampled_from(["//", "/*", ",]", '\\"']),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


def refusal(function, *args):
    with pytest.raises(FileError) as raised:
        function(*args)
    return raised.value


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
@pytest.mark.parametrize(
    "text", ["", "x", 'a\nlog("é 🚀")\n', "速度 = 1\n-- 一二三四五六七八九十\n"]
)
def test_unicode_decodes_alike(text, encoding, mark):
    for line_end in ("\n", "\r\n", "\r"):
        assert decode((mark + text.replace("\n", line_end)).encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        ("a\r\nb\r\ncafé".encode("cp1252"), 3, "legacy encoding"),
        ("a\n速度".encode("shift_jis"), 2, "legacy encoding"),
        ("a\nbc".encode("utf-16")[:-1], 2, "UTF-16"),
        (b"x = 1\ny\0", 2, "NUL"),
    ],
)
def test_other_bytes_are_refused_with_their_line(data, line, words):
    error = refusal(decode, data, "s.lua")
    assert (error.file, error.line) == ("s.lua", line)
    assert words in str(error)


def test_comments_and_trailing_commas():
    text = '// a "note\n{"url": "a//b", /* x,\n] */ "list": [1, 2, // two\n], "s": ",]",}'
    assert parse_json(text, "f") == {"url": "a//b", "list": [1, 2], "s": ",]"}


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("", 1, 1, "empty"),
        ('{"a": 1\n "b": 2}', 2, 2, "expected a comma or '}'"),
        ('{"a": [1,\n2}', 2, 2, "expected a comma or ']'"),
        ('{"a":\n  [1, 2', 2, 3, "never closed"),
        ('{"a": 1,\n"a": 2}', 2, 1, '"a" appears twice'),
        ("{a: 1}", 1, 2, "key in double quotes"),
        ("{'a': 1}", 1, 2, "double quotes"),
        ("[“a”]", 1, 2, "curly"),
        ('{"a" 1}', 1, 6, "':'"),
        ('{"a": }', 1, 7, "a value"),
        ("[NaN]", 1, 2, "finite"),
        ("[True]", 1, 2, "expected a value, but found 'True'; write true"),
        ("[-Infinity]", 1, 2, "finite"),
        ("[1e999]", 1, 2, "finite"),
        pytest.param("[" + "9" * 5000 + "]", 1, 2, "too large", id="digits"),
        ("[.5]", 1, 2, "a number such as"),
        ("[True]", 1, 2, "write true"),
        ("[,]", 1, 2, "a value"),
        ("[1,,]", 1, 4, "a value"),
        ("[1/**/2]", 1, 7, "a comma"),
        ("[1] [2]", 1, 5, "end of the file"),
        ("[1] /* on", 1, 5, "never closed"),
        ('["ai\\steer.lua"]', 1, 5, "in a path"),
        ('["a\n"]', 1, 2, "closing quote"),
        ('["a\tb"]', 1, 4, "tab"),
        ('["\\ud800"]', 1, 2, "surrogate"),
        pytest.param("[" * 401 + "]" * 401, 1, 401, "nesting", id="deep"),
        pytest.param("[" * 100_000, 1, 401, "nesting", id="endless"),
    ],
)
def test_a_fault_has_its_place_and_plain_words(text, line, column, words):
    error = refusal(parse_json, text, "f.json")
    assert str(error).startswith(f"f.json:{line}:{column}: ")
    assert words in error.message


def test_nesting_up_to_the_limit_is_read():
    assert parse_json("[[[1]]]", "f", 3) == [[[1]]]
    assert "limit of 2" in refusal(parse_json, "[[[1]]]", "f", 2).message


@given(json_values)
def test_any_value_survives_comments(value):
    text = json.dumps([value], indent=1)[:-1].replace("\n", " // it's \"a, ]\n/* [ */") + ",]"
    assert parse_json(text, "f") == [value]


@given(st.lists(st.sampled_from([*'[]{},:"\\\n 1-.ea', '"a"', "//", "/*", "*/", "null"])))
def test_the_parser_and_the_fault_finder_agree(pieces):
    def outcome(function):
        try:
            function("".join(pieces), "f", 50)
        except FileError as error:
            return str(error)
        return None

    assert outcome(parse_json) == outcome(check_json)


def test_read_json(tmp_path):
    (tmp_path / "k.json").write_bytes("[1,]".encode("utf-16"))
    assert read_json(tmp_path / "k.json") == [1]
    assert "no such file" in refusal(read_json, tmp_path / "gone.json").message
    assert "not a file" in refusal(read_json, tmp_path).message


def test_an_error_crosses_processes():
    assert str(pickle.loads(pickle.dumps(FileError("f", "bad", 2, 3)))) == "f:2:3: bad"


@pytest.fixture
def folder(tmp_path):
    for name in ("secret.lua", "game/main.lua", "game/ai/Steer.lua", "game/ai/café.lua"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x = 1\r\n")
    return Folder(tmp_path / "game")


@pytest.mark.parametrize(
    "path", ["ai/Steer.lua", "ai\\Steer.lua", "./ai//Steer.lua", "ai/../AI/steer.LUA"]
)
def test_one_file_has_one_name(folder, path):
    assert folder.locate(path) == "ai/Steer.lua"


def test_absolute_paths_inside_and_other_normal_forms(folder):
    assert folder.locate(folder.root / "main.lua") == "main.lua"
    assert folder.locate(unicodedata.normalize("NFD", "ai/CAFÉ.lua")) == "ai/café.lua"


def test_beside_is_tried_before_the_root(folder):
    (folder.root / "café.lua").touch()
    assert folder.locate("café.lua", beside="ai/Steer.lua") == "ai/café.lua"
    assert folder.locate("main.lua", beside="ai/Steer.lua") == "main.lua"
    assert folder.locate("../main.lua", beside="ai/Steer.lua") == "main.lua"


def test_an_ambiguous_case_is_refused(folder):
    if (folder.root / "MAIN.lua").exists():
        pytest.skip("this file system ignores case")
    (folder.root / "MAIN.lua").touch()
    assert folder.locate("MAIN.lua") == "MAIN.lua"
    assert "'MAIN.lua' or 'main.lua'" in refusal(folder.locate, "Main.lua").message


def test_nothing_outside_is_reached(folder):
    secret = folder.root.parent / "secret.lua"
    (folder.root / "link.lua").symlink_to(secret)
    (folder.root / "up").symlink_to(secret.parent)
    paths = ["../secret.lua", "ai\\..\\..\\secret.lua", secret, "link.lua", "up/secret.lua"]
    for path in [*paths, "C:\\secret.lua"]:
        assert "outside" in refusal(folder.locate, path).message
    for name in ("../secret.lua", "link.lua"):
        assert "outside" in refusal(folder.read, name, 100).message


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("mian.lua", "did you mean 'main.lua'?"),
        ("steer.lua", "did you mean 'ai/Steer.lua'?"),
        ("main.lua/x", "no such file"),
        ("ai", "a folder"),
        ("", "empty"),
        ("ai\turn.lua", "single backslash"),
    ],
)
def test_a_miss_says_why(folder, path, words):
    assert words in refusal(folder.locate, path).message


def test_read_decodes_and_keeps_to_the_size(folder):
    assert folder.read("main.lua", 100) == "x = 1\n"
    assert "limit of 3" in refusal(folder.read, "main.lua", 3).message
