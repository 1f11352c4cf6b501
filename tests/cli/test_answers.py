"""Every analysis gives one form of answer, and every front end offers every analysis."""

import csv
import json
import pickle
import re
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import giveortake
import h5py
import numpy as np
import pytest
import xarray
from conftest import ROOT, as_json, call, serving, write

CALLS = {
    "run": ["deepseek-v3", "--sensitivity", "pairs,shapley", "--sensitivity-samples", "1024"],
    "check": ["llama-3.1-405b", "emissions=20000"],
    "compare": ["deepseek-v3", "llama-3.1-405b", "--sensitivity-samples", "1024"],
    "robustness": ["deepseek-v3", "cost=$9M"],
    "batch": ["training", ROOT / "examples" / "runs.csv", "--carry", "team", "--sensitivity-samples", "1024"],
    "total": ["training", ROOT / "examples" / "runs.csv", "--of", "cost,emissions", "--by", "team"],
    "trend": ["training", ROOT / "examples" / "series.csv", "--of", "cost", "--against", "as_of", "--at", "2027"],
    "sweep": ["deepseek-v3", "--over", "price=1 to 5", "--over", "grid=us,china", "--steps", "3"],
}
QUICK = ("--samples", "20k")
UNIFORM = "[inputs]\nx = {value = 'uniform(0, 10)', unit = 'kg'}\n[outputs]\ny = '2 * x'"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def fetch(address):
    return build_opener(ProxyHandler({})).open(address, timeout=60).read().decode()


@pytest.mark.parametrize("analysis", CALLS)
def test_an_answer_is_stored_shown_reported_and_verified(analysis):
    command = [analysis, *CALLS[analysis], *QUICK]
    shown = call(*command, "-o", "a.h5", "--report", "a.html", "--csv", "a.csv").stdout
    assert call("show", "a.h5").stdout == shown
    assert as_json("show", "a.h5") == as_json(*command)
    call("report", "a.h5", "-o", "again.html")
    assert Path("again.html").read_text() == Path("a.html").read_text()
    verified = as_json("verify", "a.h5")
    assert verified["agrees"] and verified["figures"] > 20

    loaded = giveortake.load("a.h5")
    copy = pickle.loads(pickle.dumps(loaded))
    assert (repr(copy), copy.to_dict()) == (repr(loaded), loaded.to_dict())
    if not isinstance(loaded, giveortake.Result):  # whose frame has a row for each output
        assert len(loaded.to_pandas()) == len(Path("a.csv").read_text().splitlines()) - 1
    for engine in ("h5netcdf", "netcdf4"):
        with xarray.open_dataset("a.h5", engine=engine) as stored:
            for name, array in loaded.to_xarray().items():
                xarray.testing.assert_equal(array, stored[name])


def test_a_checks_arrays_and_table_have_labels_and_units():
    call("check", write(UNIFORM), "y=5", "-o", "a.h5", "--csv", "a.csv")
    with xarray.open_dataset("a.h5") as stored:
        assert stored["share_below"].item() == pytest.approx(0.25, abs=1e-3)
        assert stored["implied_value"].sel(assumption="x").item() == pytest.approx(2.5)
        assert stored[stored["median"].attrs["units_in"]].item() == "kg"
    (row,) = [
        row for row in csv.DictReader(Path("a.csv").read_text().splitlines()) if row["array"] == "implied_value"
    ]
    assert (row["assumption"], float(row["value"]), row["unit"]) == ("x", pytest.approx(2.5), "kg")


@pytest.mark.parametrize(("analysis", "array"), [("check", "median"), ("robustness", "interval_high")])
def test_verify_finds_a_forged_figure_whose_checksum_fits(analysis, array):
    for seed in (1, 2):
        call(analysis, write(UNIFORM), "y=5", *QUICK, "--seed", seed, "-o", f"{seed}.h5")
    with h5py.File("1.h5", "r+") as ours, h5py.File("2.h5") as other:
        ours[array][...] = other[array][...]
        ours[array].attrs["checksum"] = other[array].attrs["checksum"]
    call("show", "1.h5")
    assert f"{array} of" in call("verify", "1.h5", status=1).stdout


def test_a_file_opens_without_any_one_of_its_figures():
    whole = as_json("run", "deepseek-v3", *QUICK, "--keep", "0", "-o", "whole.h5")
    with h5py.File("whole.h5") as stored:
        figures = [name for name, array in stored.items() if "units_in" in array.attrs] + ["total_order", "summary"]
    assert len(figures) > 15
    for name in figures:
        Path("a.h5").write_bytes(Path("whole.h5").read_bytes()[:-32])  # as a tool that rewrites it drops the seal
        with h5py.File("a.h5", "r+") as stored:
            del stored[name]
        cost = as_json("show", "a.h5")["outputs"]["cost"]
        assert cost["mean"] == (None if name == "mean" else whole["outputs"]["cost"]["mean"])
        call("show", "a.h5")
        call("report", "a.h5", "-o", "a.html")
        call("verify", "a.h5")


def test_an_array_from_a_later_version_is_passed_over():
    whole = as_json("run", "deepseek-v3", *QUICK, "-o", "a.h5")
    with h5py.File("a.h5", "r+") as stored:
        stored["not_yet_invented"] = np.arange(3.0)
    assert as_json("show", "a.h5") == whole


def test_the_front_ends_offer_the_same_analyses_and_options():
    with serving() as address:
        in_workshop = {one["name"]: one["options"] for one in json.loads(fetch(address + "api/menus"))["analyses"]}
    assert in_workshop.keys() == CALLS.keys()
    for analysis, options in in_workshop.items():
        flags = set(re.findall(r"--([a-z-]+)", call(analysis, "--help").stdout))
        keywords = set(re.findall(r"^([a-z_]+?)_?: ", getattr(giveortake, analysis).__doc__, re.MULTILINE))
        assert {keyword.replace("_", "-") for keyword in keywords} == flags - {
            *(
                "help",
                "output",
                "report",
                "csv",
                "json",
                "markdown",
                "latex",
                "statement",
                "model-card",
                "missing-shards",
            )
        }
        assert keywords - options.keys() <= {"device", "threads", "draw_on", "shard"}


def test_the_workshop_gives_the_command_lines_answer_to_any_analysis():
    query = "run=deepseek-v3&other=llama-3.1-405b&shared=all&samples=20k&sensitivity=none&seed=5"
    command = ["compare", "deepseek-v3", "llama-3.1-405b", "--shared", "all", "--sensitivity", "none", "--seed", 5]
    with serving() as address:
        downloaded = json.loads(fetch(f"{address}download/result.json?analysis=compare&{query}"))
        assert downloaded == as_json(*command, *QUICK)
        assert "in lockstep" in json.loads(fetch(f"{address}api/robustness?{query}"))["html"]
        for route in (f"run?run=deepseek-v3&draws={write('price,1')}", "batch?run=training&table=scenario.toml"):
            assert "may not read" in json.loads(fetch(f"{address}api/{route}"))["error"]
        assert (
            "limit of 50 rows"
            in json.loads(fetch(f"{address}api/sweep?run=gpt-3&over=pue%3D1+to+2&steps=51"))["error"]
        )


@pytest.mark.parametrize("command", [["run"], ["check", "deviation=1.2"], ["robustness"]])
def test_a_report_from_another_field_names_no_lab_or_chip(command):
    call(command[0], ROOT / "examples" / "mass-calibration.toml", *command[1:], *QUICK, "--report", "a.html")
    page = Path("a.html").read_text()
    assert "deviation" in page
    assert not re.findall(r"\b(?:labs?|chips?|GPUs?|rent|prices?|training)\b", page, re.IGNORECASE)


def test_a_shard_has_no_table_but_is_not_lost():
    done = call("run", "deepseek-v3", *QUICK, "--shard", "1/1", "-o", "1.h5", "--csv", "a.csv", status=2)
    assert "give --csv to 'giveortake merge'" in done.stderr and not Path("a.csv").exists()
    call("merge", "1.h5", "--csv", "a.csv")
    assert "as_published,,,cost,,,,5576000,USD" in Path("a.csv").read_text()


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_a_batch_in_which_no_row_ran_is_stored(engine):
    call("batch", "training", write("gpu_hours\nmany\n", "t.csv"), "-o", "b.h5", status=3)
    with xarray.open_dataset("b.h5", engine=engine) as stored:
        assert "not a number" in stored["error"].item() and stored["scenario"].item() == ""
    assert "0 of 1 rows ran" in call("show", "b.h5").stdout


def test_a_dry_run_lists_its_rows_in_markdown():
    table = write("name,gpu_hours\n*a*,5\n", "t.csv")
    shown = call("batch", "training", table, "--dry-run", "--markdown").stdout
    assert r"- line 2: \*a\*" in shown and "1 of 1 rows would run" in shown


def test_a_frame_is_not_read_as_text():
    """In a CSV, the first name would be a comment, and beside "2,5" the float 1.125 could be 1,125."""
    table = {"name": ['# "a", b', "c"], "x": [1.125, "2,5"]}
    rows = giveortake.batch("[inputs]\nx = 1\n[outputs]\ny = 'x'", table, samples=100).rows
    assert [(row["name"], row["outputs"]["y"]["mean"]) for row in rows] == [('# "a", b', 1.125), ("c", 2.5)]
