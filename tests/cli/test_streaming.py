"""Long and wide answers are written without being held whole."""

import json
import os

import h5py
import numpy as np
import pytest
import xarray
from conftest import as_json, call, peak_megabytes, write

MODEL = "[inputs]\nhours = 1\nprice = '1 to 4'\n[outputs]\ncost = 'hours * price'"


def batch_of(rows):
    table = write("hours\n" + "".join(f"{row + 1}\n" for row in range(rows)), "t.csv")
    return ["batch", write(MODEL), table, "--samples", "100", "--sensitivity-samples", "32", "--threads", "1"]


@pytest.mark.parametrize("output", ["-o b.h5", "--csv b.csv", "--json"])
def test_a_batchs_memory_grows_by_under_a_kilobyte_a_row(output):
    few, many = (peak_megabytes(*batch_of(rows), *output.split()) for rows in (1000, 10_000))
    assert many - few < 9


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_a_summary_too_long_to_hold_reads_back(engine):
    printed = as_json(*batch_of(400), "-o", "b.h5")
    with h5py.File("b.h5") as stored:
        assert stored["summary"].dtype.itemsize > 1 << 20
        summary = json.loads(stored["summary"].asstr()[()])
    with xarray.open_dataset("b.h5", engine=engine) as stored:
        assert json.loads(stored["summary"].item()) == summary
        assert np.allclose(stored["mean"][:, 0] / stored["mean"][0, 0], np.arange(1, 401), rtol=1e-12)
    assert summary["rows"][-1]["result"]["outputs"] == printed["rows"][-1]["outputs"]
    assert as_json("show", "b.h5") == printed
    assert sorted(os.listdir()) == ["b.h5", "scenario.toml", "t.csv"]


def test_ten_thousand_inputs_are_written_within_300_megabytes():
    names = [f"x{i}" for i in range(10_000)]
    wide = write(
        "[inputs]\n" + "".join(f"{name} = '1 to 2'\n" for name in names) + f"[outputs]\ny = '{'+'.join(names)}'"
    )
    assert peak_megabytes("run", wide, "--samples", "4000", "--sensitivity", "none", "-o", "w.h5") < 300
    assert os.path.getsize("w.h5") > 320e6
    with h5py.File("w.h5") as stored:
        assert np.allclose(sum(stored["samples"][name][:] for name in names), stored["samples/y"], rtol=1e-12)
    os.remove("w.h5")


@pytest.mark.parametrize("sampler", ["random", "sobol"])
def test_many_kept_samples_are_the_samples_of_the_run(sampler):
    command = ["run", write(MODEL), "--samples", "9M", "--keep", "9M", "--sampler", sampler, "-o", "r.h5"]
    assert peak_megabytes(*command) < 100  # they take 144
    with h5py.File("r.h5") as stored:
        assert stored["samples/cost"][:].mean() == pytest.approx(stored["mean"][0], rel=1e-12)
    call("verify", "r.h5")
    os.remove("r.h5")
