"""An error shows the line at fault, with a caret under the fault."""

import giveortake
import pytest
from conftest import call, write

MODEL = """[inputs]
x = "1 to 2"
t = {value = 2, unit = "h"}
[outputs]
y = "2 * x"
"""


def marked(message):
    """The line that is shown, and the part of it that the caret underlines."""
    shown, carets = (line.partition("| ")[2] for line in message.splitlines()[1:3])
    return shown, shown[carets.index("^") : len(carets)]


@pytest.mark.parametrize(
    ("old", "new", "place", "fault"),
    [
        ("2 * x", "2 * x + nope * 3", "5:14", "nope"),
        ("2 * x", "2 * x + t", "5:12", "+"),
        ("2 * x", "1 + ln(x) + 1", "5:10", "ln(x)"),
        ("2 * x", "2 * * x", "5:10", "*"),
        ("1 to 2", "mixture([3, pert(0.5, 1.2, 1)], [1, 1])", "2:18", "pert(0.5, 1.2, 1)"),
        ("1 to 2", "normal(1, sigma)", "2:16", "sigma"),
        ('"2 * x"', '"""\n2 *\n  (x + z)"""', "7:8", "z"),
        ("{value = 2,", '{label = "é", valu = 2,', "3:19", "valu"),
        ("[outputs]", '[run]\nseed = "one"\n[outputs]', "5:8", '"one"'),
        ("2 * x", "x + " * 100 + "z" + " + x" * 100, "5:406", "z"),
        ("2 * x", "\\u0032 * z", "5:5", '"\\u0032 * z"'),
    ],
)
def test_a_fault_in_a_file_is_underlined(old, new, place, fault):
    message = call("run", write(MODEL.replace(old, new)), status=2).stderr
    assert message.startswith(f"scenario.toml:{place}: error: ")
    shown, found = marked(message)
    assert found == fault
    assert len(shown) < 140


def test_a_fault_in_a_part_is_shown_as_its_own_file_has_it():
    write(MODEL.replace("2 * x", "x * x + t"), "inner.toml")
    write("[parts]\ninner = 'inner.toml'", "middle.toml")
    message = call(
        "run", write("[parts]\nmiddle = 'middle.toml'\n[outputs]\nz = 'middle.inner.y'"), status=2
    ).stderr
    assert message.startswith("inner.toml:5:12: ")
    assert marked(message) == ('y = "x * x + t"', "+")


def test_a_fault_in_an_option_is_underlined_in_each_front_end():
    assert marked(call("run", write(MODEL), "--set", "x=1 to two", status=2).stderr) == ("x=1 to two", "two")
    with pytest.raises(giveortake.InputError) as raised:
        giveortake.run(MODEL, set={"z": 1})
    assert marked(str(raised.value)) == ("z=1", "z")


def test_the_line_cannot_command_the_terminal():
    message = call("run", write(MODEL.replace('"2 * x"', '"z" # \u202e\x9b')), status=2).stderr
    assert marked(message)[0] == 'y = "z" # \ufffd\ufffd'
