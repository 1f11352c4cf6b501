import json

import giveortake
import h5py
import pytest
from conftest import ROOT, as_json, call, peak_megabytes, write

SINGLE = ("--precision", "single")
SQUARED = "[inputs]\nflop = '2e25 to 4e25'\n[outputs]\ny = 'sqrt(flop^2)'\n"


def sharded(*command):
    for number in (1, 2, 3):
        call(*command, "--shard", f"{number}/3", "-o", f"shard-{number}.h5")
    return as_json("merge", "shard-1.h5", "shard-2.h5", "shard-3.h5")


def test_the_result_records_its_precision_everywhere():
    assert as_json("run", "deepseek-v3", "--samples", "20k")["precision"] == "double"
    assert "in single precision" in call("run", "deepseek-v3", *SINGLE, "-o", "out.h5").stdout
    assert as_json("show", "out.h5")["precision"] == "single"
    assert "single precision" in " ".join(call("show", "out.h5", "--methods").stdout.split())
    with h5py.File("out.h5") as file:
        assert file.attrs["precision"] in ("single", b"single")
    assert as_json("show", ROOT / "tests" / "released" / "format-1" / "deepseek-v3.h5")["precision"] == "double"


def test_a_scenario_may_choose_it_and_the_option_wins():
    path = write("[inputs]\nx = '1 to 4'\n[outputs]\ny = 'x'\n[run]\nprecision = 'auto'\nsamples = 20000\n")
    assert as_json("run", path)["precision"] == "single"
    assert as_json("run", path, "--precision", "double")["precision"] == "double"
    assert "single" in call("run", path, "--precision", "singel", status=2).stderr


def test_a_refusal_names_the_line_and_is_the_same_on_every_device():
    path = write(SQUARED)
    messages = {
        call("run", path, *SINGLE, "--device", device, status=2).stderr for device in ("cpu", "cuda", "auto")
    }
    (message,) = messages
    assert "scenario.toml:4" in message
    assert "'^' in the formula of 'y' overflows" in message
    assert as_json("run", path, "--precision", "auto", "--samples", "20k")["precision"] == "double"


@pytest.mark.parametrize(
    "command",
    [("check", "deepseek-v3"), ("robustness", "deepseek-v3"), ("compare", "deepseek-v3", "llama-3.1-405b")],
)
def test_other_commands_take_it_and_lose_nothing(command):
    single, double = (as_json(*command, "--samples", "50k", "--precision", width) for width in ("single", "double"))
    assert (single["precision"], double["precision"]) == ("single", "double")
    assert not [warning for warning in single["warnings"] if "precision" in warning]
    assert single.get("verdict") == double.get("verdict")
    if command[0] == "compare":
        assert list(single["comparison"]["readings"]) == list(double["comparison"]["readings"])


def test_shards_in_single_merge_into_exactly_the_whole():
    command = ("run", "deepseek-v3", *SINGLE, "--samples", "100k", "--sensitivity-samples", "4096")
    merged = sharded(*command)
    assert merged["precision"] == "single"
    assert merged["outputs"] == as_json(*command)["outputs"]

    call(*command, "--precision", "double", "--shard", "2/3", "-o", "shard-2.h5")
    assert "--precision" in call("merge", "shard-1.h5", "shard-2.h5", "shard-3.h5", status=2).stderr


def test_shards_that_prove_unsafe_are_run_again_if_the_choice_was_left_open():
    path = write("[inputs]\nx = 'uniform(1, 2)'\n[outputs]\ny = 'x * 0.3'\n")
    command = ("run", path, "--sampler", "sobol", "--samples", "32768", "--sensitivity", "none")
    merged = sharded(*command, "--precision", "auto")
    assert merged["precision"] == "double"
    assert merged["outputs"] == as_json(*command)["outputs"]
    assert "run again in double" in merged["warnings"][-1]


def test_verify_repeats_a_run_in_its_own_precision():
    call("run", "llama-3.1-405b", *SINGLE, "--samples", "200k", "--keep", "1000", "-o", "out.h5")
    same = as_json("verify", "out.h5")
    assert (same["agrees"], same["largest_difference"], same["tolerance"]) == (True, 0, 1e-9)
    slowest = as_json("devices")["devices"][0]["description"].split()[-1]
    other = as_json("verify", "out.h5", "--device", f"cpu:{slowest}")
    assert other["agrees"]
    assert other["tolerance"] == (1e-9 if other["run_on"] == other["stored_on"] else 1e-5)


def test_each_row_of_a_batch_has_its_own_precision():
    command = ("batch", write(SQUARED), write("name,flop\nsmall,2 to 4\nlarge,2e25 to 4e25\n", "rows.csv"))
    rows = as_json(*command, "--samples", "20k", "--precision", "auto", "-o", "out.h5")["rows"]
    assert [row["precision"] for row in rows] == ["single", "double"]
    with h5py.File("out.h5") as file:
        assert file.attrs["precision"] in ("mixed", b"mixed")
    assert as_json("verify", "out.h5")["agrees"]
    rows = json.loads(call(*command, "--samples", "20k", *SINGLE, "--json", status=3).stdout)["rows"]
    assert "overflows" in rows[1]["error"]


def test_python_takes_it():
    assert giveortake.run("deepseek-v3", samples=20_000, precision="single").precision == "single"
    with pytest.raises(ValueError, match="overflows"):
        giveortake.run(write(SQUARED), precision="single")


def test_memory_does_not_grow_with_the_count():
    few, many = (peak_megabytes("run", "deepseek-v3", *SINGLE, "--samples", count) for count in ("1e6", "1e8"))
    assert many < few + 2
