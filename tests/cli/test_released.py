"""The two promises: a program written against a release keeps working, and its files keep opening.

tests/released/ holds what commit 43f9896 wrote and printed. These tests show that nothing has changed, not that a
figure is right. Keys, options, columns and arrays may be added, and prose may be reworded.
"""

import csv
import json
import re
import shutil
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import giveortake
import h5py
import numpy as np
import pytest
from conftest import ROOT, as_json, call, serving

RELEASED = ROOT / "tests" / "released"
CALLS = [json.loads(line) for line in (RELEASED / "calls.jsonl").read_text().splitlines()]
NAMES = json.loads((RELEASED / "names.json").read_text())
WHOLE = sorted(path.name for path in RELEASED.glob("format-*/*.h5") if "shard" not in path.name)
PROSE = {
    "sentence",
    "warnings",
    "version",
    "device",
    "processor",
    "error",
    "question",
    "sensitivity_reason",
    "basis",
}


@pytest.fixture(autouse=True)
def with_released_files(in_empty_folder):
    for path in [*RELEASED.glob("inputs/*"), *RELEASED.glob("format-*/*")]:
        shutil.copyfile(path, path.name)


def assert_covers(new, old, with_figures, path=""):
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), path
        for key in old.keys() - PROSE:
            assert_covers(new[key], old[key], with_figures or key == "name", f"{path}.{key}")
    elif isinstance(old, list):
        for number, pair in enumerate(zip(new, old, strict=with_figures)):
            assert_covers(*pair, with_figures, f"{path}[{number}]")
    elif isinstance(old, int | float):
        assert isinstance(new, int | float), path
        assert not with_figures or new == pytest.approx(old, rel=1e-7, abs=1e-9), path
    elif old is not None:
        assert isinstance(new, str) and (new == old or not with_figures), path


def test_released_calls_give_what_they_gave():
    for case in CALLS:  # in order, since some read what others wrote
        printed = call(*case["words"], status=case["status"]).stdout
        if case.get("json"):
            assert_covers(json.loads(printed), case["json"], case["figures"], " ".join(case["words"]))

    assert set(NAMES["csv"]) <= set(next(csv.reader(Path("new.csv").read_text().splitlines())))
    for name, layout in NAMES["hdf5"].items():
        with h5py.File(name) as stored:
            assert set(layout["attributes"]) <= set(stored.attrs)
            assert {array: stored[array].ndim for array in layout["arrays"]} == layout["arrays"]


def test_released_options_scenarios_and_routes_are_still_there():
    for command, options in NAMES["options"].items():
        assert set(options) <= set(re.findall(r"--[a-z-]+", call(command, "--help").stdout)), command
    assert set(NAMES["catalogue"]) <= {entry["name"] for entry in as_json("list")["scenarios"]}
    with serving() as address:
        for route in NAMES["routes"]:
            body = build_opener(ProxyHandler({})).open(address + route[1:], timeout=60).read()
            assert body and not body.startswith(b'{"error"'), route


@pytest.mark.filterwarnings("ignore")
def test_released_python_names_still_work():
    quick = {"samples": 1e4, "progress": False}
    result = giveortake.run("model.toml", set={"price": (2, 3)}, seed=3, sampler="sobol", interval=0.95, **quick)
    cost = result.outputs["cost"]
    assert cost.quantiles[0.05] < cost.mean == result.to_dict()["outputs"]["cost"]["mean"]
    assert "price" in result.kept_samples() and "Sobol points" in result.methods()
    assert len(result.to_pandas()) == 4 and "quantiles" in result.to_xarray()
    assert giveortake.load("run.h5").outputs["cost"].as_published == 2 * 2_788_000
    assert len(giveortake.load("batch.h5").rows) == 3
    assert giveortake.check("deepseek-v3", "cost=$5.6M", **quick).verdict == "consistent"
    assert "cost" in giveortake.robustness("model.toml", **quick).to_dict()["outputs"]
    assert giveortake.compare("model.toml", "model.toml", shared="all", **quick).outputs["cost_ratio"].mean == 1
    both = giveortake.compare("model.toml", "model.toml", shared=np.array(["hours", "price,pue"]), **quick)
    assert both.comparison["shared"] == ["hours", "price", "pue"]
    assert (
        giveortake.run("gpt-3", as_of=2023.0, **quick).inputs == giveortake.run("gpt-3", as_of=2023, **quick).inputs
    )
    table = {"Time": [10, 20], "team": ["a", "b"]}
    batch = giveortake.batch("model.toml", table, columns={"Time": "hours"}, carry="team", **quick)
    assert list(batch.to_pandas()["team"]) == ["a", "b"] and "run" in batch.to_xarray().dims


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WHOLE)
def test_a_released_file_verifies_and_is_saved_again_whole(name):
    assert as_json("verify", name)["agrees"]
    giveortake.load(name).save("again.h5")
    assert as_json("show", "again.h5") == as_json("show", name)
    assert as_json("verify", "again.h5")["agrees"]
    with h5py.File(name) as old, h5py.File("again.h5") as new:
        assert set(old) <= set(new)
        for group in {"samples", "draws"} & set(old):
            assert all((old[group][column][:] == new[group][column][:]).all() for column in old[group])


def test_released_shards_merge_into_answers_that_verify():
    call("merge", "shard-1.h5", "shard-2.h5", "-o", "run.h5")
    call("merge", "batch-shard-2.h5", "batch-shard-1.h5", "-o", "rows.h5", status=3)  # one row was refused
    assert as_json("verify", "run.h5")["agrees"] and as_json("verify", "rows.h5")["agrees"]
    merged, whole = (
        [row.get("outputs") for row in as_json("show", name)["rows"]] for name in ("rows.h5", "batch.h5")
    )
    assert merged == whole


@pytest.mark.parametrize("name", ["run.h5", "batch.h5"])
def test_a_released_file_that_lacks_an_array_opens(name):
    shown = as_json("show", name)
    with h5py.File(name, "r+") as stored:
        assert "interval_low" not in stored  # as newer files have
        del stored["at_medians"]
    assert as_json("show", name) == shown
    assert as_json("verify", name)["agrees"]


def test_a_released_file_that_was_altered_is_refused():
    with h5py.File("run.h5", "r+") as stored:
        stored["mean"][0] *= 2
    assert "altered" in call("show", "run.h5", status=2).stderr
