"""Each stated limit works, and what passes it is refused in little memory."""

import pytest
from conftest import as_json, call, peak_megabytes, write

QUICK = ("--samples", "2k", "--sensitivity", "none")
ONE = "[inputs]\nx = 'uniform(1, 3)'\n[outputs]\n"


def total_of(count, value="'uniform(1, 3)'"):
    names = [f"x{i}" for i in range(count)]
    return "[inputs]\n" + "".join(f"{name} = {value}\n" for name in names) + f"[outputs]\ny = '{'+'.join(names)}'"


def outputs(count):
    return ONE + "y = 'x'\n" + "".join(f"y{i} = 'x * {i}'\n" for i in range(1, count))


def nested(depth):
    return ONE + f"y = '{'abs(' * depth}x{')' * depth}'"


def mixture_of(count):
    value = "normal(0, 1)"
    for _ in range(count // 2):
        value = f"mixture([{value}, uniform(-1, 1)], [1, 1])"
    return total_of(1, f"'{value}'")


def wordy(size):
    return f"[inputs.x]\nvalue = 2\nabout = '{'word ' * (size // 5)}'\n[outputs]\ny = 'x'"


WORKS = {
    "inputs": (lambda: total_of(10_000), 20_000),
    "outputs": (lambda: outputs(512), 2),
    "depth": (lambda: nested(1000), 2),
    "mixture": (lambda: mixture_of(99), 0),
    "size": (lambda: wordy(33_000_000), 2),
}
REFUSED = {
    "inputs": (lambda: total_of(10_001), "limit of 10000"),
    "outputs": (lambda: outputs(513), "limit of 512"),
    "depth": (lambda: nested(1001), "more than 1000 deep"),
    "far deeper": (lambda: nested(1_000_000), "more than 1000 deep"),
    "mixture": (lambda: mixture_of(101), "more than 100 distributions"),
    "size": (lambda: wordy(34_000_000), "limit of 32 MiB"),
    "keys": (lambda: total_of(1_000_000, 1), "300000 keys"),
    "list": (lambda: "aliases = [" + "''," * 5_000_000 + "]", "300000 keys"),
    "dots": (lambda: "a." * 1_000_000 + "a = 1", "16 dots"),
    "formula": (lambda: ONE + f"y = '{'x+' * 5_000_000}1'", "8 MiB"),
    "terms": (lambda: ONE + f"y = '{'x+' * 100_000}1'", "200000 terms"),
    "scopes": (lambda: outputs(1) + "".join(f"[scopes.s{i}]\n" for i in range(1025)), "1025 scopes"),
    "loop": (lambda: "extends = 'scenario.toml'", "extends itself"),
    "repeats": (lambda: "extends = [" + "'training'," * 100_000 + "]", "layers exceed"),
}


@pytest.mark.parametrize("case", WORKS)
def test_a_scenario_at_a_limit_works(case):
    text, mean = WORKS[case]
    found = as_json("run", write(text()), *QUICK, "--keep", "2", "-o", "r.h5")["outputs"]["y"]
    assert found["mean"] == pytest.approx(mean, abs=4 * found["mean_error"])
    assert as_json("show", "r.h5")["outputs"]["y"] == found


@pytest.mark.parametrize("case", REFUSED)
def test_a_scenario_past_a_limit_is_refused(case):
    text, message = REFUSED[case]
    assert message in call("run", write(text()), *QUICK, status=2).stderr
    assert peak_megabytes("run", "scenario.toml", *QUICK, status=2) < 200


def test_sobol_points_have_a_limit_of_their_own():
    found = as_json("run", write(total_of(1800)), *QUICK, "--sampler", "sobol")["outputs"]["y"]
    assert found["mean"] == pytest.approx(3600, abs=4 * found["mean_error"])
    assert "--sampler random" in call("run", write(total_of(1801)), *QUICK, "--sampler", "sobol", status=2).stderr


def test_a_long_table_is_read_stored_and_verified():
    rows = 2_000_000  # its stored form is larger than a scenario file may be
    write("x0\n" + "".join(f"{(i + 0.5) / 7}\n" for i in range(rows)), "t.csv")
    mine = write(total_of(1, "'empirical(\"t.csv\")'"))
    found = as_json("run", mine, *QUICK, "-o", "r.h5")["outputs"]["y"]
    assert found["mean"] == pytest.approx(rows / 14, abs=4 * found["mean_error"])
    assert as_json("verify", "r.h5")["agrees"]
    drawn = as_json("run", write(total_of(1)), "--draws", "t.csv")
    assert (drawn["samples"], drawn["outputs"]["y"]["mean"]) == (rows, pytest.approx(rows / 14))


def test_a_batch_past_its_limit_is_refused():
    arguments = ("batch", write(outputs(1)), write("x\n" + "1\n" * (2**20 + 1), "t.csv"))
    assert "limit of 1048576 rows" in call(*arguments, status=2).stderr
    assert peak_megabytes(*arguments, status=2) < 200


def test_memory_does_not_grow_with_the_samples():
    small, large = (
        peak_megabytes("run", write(total_of(20)), "--samples", count, "--sensitivity-samples", count)
        for count in (2**18, 2**22)
    )
    assert large < 1.1 * small
