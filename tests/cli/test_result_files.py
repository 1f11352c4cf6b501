from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from conftest import ISHIGAMI, as_json, call, write

ENGINES = ["h5netcdf", "netcdf4"]


@pytest.mark.parametrize("engine", ENGINES)
def test_xarray_opens_a_result_with_named_dimensions(engine):
    cost = as_json("run", "deepseek-v3", "--samples", "50k", "--keep", "50k", "-o", "r.h5")["outputs"]["cost"]
    with xarray.open_dataset("r.h5", engine=engine) as stored:
        assert (stored.attrs["format"], stored.attrs["format_version"]) == ("giveortake", 1)
        assert stored["histogram_edges"].dims == ("output", "edge")
        found = stored.sel(output="cost")
        assert found["mean"] == cost["mean"]
        assert found["quantiles"].sel(level=0.05) == cost["quantiles"]["0.05"]
        assert found["total_order"].sel(input="price") == cost["sensitivity"]["total"]["price"]["value"]
        counts, edges = found["histogram_counts"].values, found["histogram_edges"].values
    with xarray.open_dataset("r.h5", engine=engine, group="samples") as kept:
        samples = kept["cost"].values
        assert np.array_equal(samples, 2788000 * kept["price"].values)
        assert kept["days"].dtype == np.float64

    # NumPy, on the very same samples.
    assert cost["mean"] == pytest.approx(samples.mean(), rel=1e-12)
    assert cost["sd"] == pytest.approx(samples.std(ddof=1), rel=1e-12)
    for level, value in cost["quantiles"].items():
        assert abs(value - np.quantile(samples, float(level))) < cost["quantile_errors"][level] / 3
    assert counts.sum() == len(samples)
    assert np.abs(counts.astype(int) - np.histogram(samples, edges)[0]).max() < 15


@pytest.mark.parametrize("engine", ENGINES)
def test_pairs_have_two_distinct_axes(engine):
    call("run", write(ISHIGAMI), "--sensitivity", "pairs,shapley", "--sampler", "sobol", "-o", "r.h5")
    with xarray.open_dataset("r.h5", engine=engine) as stored:
        assert stored["second_order"].sel(output="y", input="x1", input_2="x3") == pytest.approx(0.243684, abs=0.01)
        assert stored["shapley"].sum() == pytest.approx(1)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("value", ["3.084e7", "3.084e7 to 4e7"])
def test_awkward_names_and_units_open(engine, value):
    mine = write(f"[inputs]\nsample = {{value = '{value}', unit = 'hours'}}\n[outputs]\nmean = 'sample'")
    call("run", mine, "--samples", "20k", "-o", "r.h5")
    with xarray.open_dataset("r.h5", engine=engine) as stored:
        assert stored["mean"].item() >= 3.084e7
    with xarray.open_dataset("r.h5", engine=engine, group="samples") as kept:
        assert kept["mean"].dtype == np.float64


def test_a_long_scenario_is_stored_whole():
    mine = write(f"extends = 'deepseek-v3'\n[inputs.price]\nabout = '{'é' * 100_000}'")
    call("run", mine, "--samples", "20k", "-o", "r.h5")
    with h5py.File("r.h5") as stored:
        assert stored["scenario"].asstr()[()] == call("print", mine).stdout


def truncate(path):
    path.write_bytes(path.read_bytes()[:5000])


def alter(path):
    with h5py.File(path, "r+") as stored:
        stored["mean"][0] = 1


def postdate(path):
    with h5py.File(path, "r+") as stored:
        stored.attrs["format_version"] = 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (truncate, "cut short"),
        (alter, "altered"),
        (postdate, "newer giveortake"),
        (lambda path: h5py.File(path, "w").close(), "not a giveortake result"),
    ],
)
def test_a_spoilt_file_gets_a_clear_message(spoil, message):
    call("run", "deepseek-v3", "--samples", "20k", "-o", "r.h5")
    spoil(Path("r.h5"))
    for command in ("show", "report -o r.html", "plot -o r.svg", "merge", "verify"):
        if (command, spoil) != ("verify", alter):  # which disagrees instead
            (error,) = call(*command.split(), "r.h5", status=2).stderr.splitlines()
            assert message in error


def test_a_changed_byte_is_noticed_wherever_it_is():
    call("run", "deepseek-v3", "--samples", "20k", "--keep", "5", "-o", "r.h5")
    whole = Path("r.h5").read_bytes()
    heap = whole.index(b"GCOL")  # where HDF5 keeps text, unchecked
    for at in [*range(heap, heap + 48), *range(0, len(whole) - 32, 4001)]:
        Path("r.h5").write_bytes(whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :])
        (error,) = call("show", "r.h5", status=2).stderr.splitlines()
        assert "altered" in error
    assert "damaged" in call("run", "deepseek-v3", "--draws", "r.h5", status=2).stderr


def test_a_posterior_in_hdf5_supplies_the_draws():
    chains = np.random.default_rng(1).lognormal(size=(4, 500_000))
    with h5py.File("posterior.h5", "w") as posterior:
        posterior["posterior/price"] = chains
    result = as_json("run", "deepseek-v3", "--draws", "posterior.h5", "-o", "r.h5")
    assert result["samples"] == chains.size
    assert result["outputs"]["cost"]["mean"] == pytest.approx(2788000 * chains.mean(), rel=1e-12)
    assert as_json("run", "deepseek-v3", "--draws", "r.h5")["outputs"] == result["outputs"]
