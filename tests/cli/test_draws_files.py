"""Draws as netCDF4, xarray and h5py write them."""

import gzip
from pathlib import Path

import giveortake
import h5py
import netCDF4
import numpy as np
import pytest
import xarray
from conftest import as_json, call, write

ONE = "[inputs.x]\nunit = 'W'\n[outputs]\ny = 'x'"
TWO = "[inputs.x]\n[inputs.z]\n[outputs]\ny = 'x - z'"
POWER = np.linspace(650, 750, 401)


def refusal(path):
    return call("run", write(ONE), "--draws", path, status=2).stderr


def netcdf(kind, values, fill=None, version="NETCDF4", **attributes):
    with netCDF4.Dataset("d.nc", "w", format=version) as file:
        file.createDimension("draw", len(POWER))
        variable = file.createVariable("x", kind, ["draw"], fill_value=fill)
        variable.setncatts(attributes)
        variable[: len(values)] = values
    return "d.nc"


def test_packed_numbers_are_unpacked():
    path = netcdf("i2", POWER / 1000, scale_factor=0.00025, add_offset=0.7, units="kW")
    found = as_json("run", write(ONE), "--draws", path)["outputs"]["y"]
    assert (found["min"], found["mean"], found["max"]) == pytest.approx((650, 700, 750))


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("f4", {"fill": -9999.9}, "_FillValue"),
        ("f8", {}, "default fill value"),
        ("i2", {}, "default fill value"),
        ("f8", {"missing_value": 650.0}, "missing_value"),
        ("f8", {"fill": np.nan, "valid_max": 700.0}, "valid_max"),
    ],
)
def test_missing_draws_are_refused_by_name(kind, options, message):
    assert message in refusal(netcdf(kind, POWER[:-5], **options))


def test_dimensions_are_matched_by_name():
    x = xarray.DataArray(np.arange(16.0).reshape(4, 4), dims=["chain", "draw"])
    posterior = xarray.Dataset({"x": x, "z": x.T})
    posterior.to_netcdf("d.nc", group="posterior")
    assert as_json("run", write(TWO), "--draws", "d.nc")["outputs"]["y"]["max"] == 0
    assert giveortake.run(TWO, draws=posterior).outputs["y"].max == 0


def test_several_quantities_are_not_pooled():
    posterior = xarray.Dataset({"x": (["chain", "draw", "school"], np.ones((2, 5, 8)))})
    posterior.to_netcdf("d.nc", group="posterior")
    assert "'school'" in refusal("d.nc")
    with pytest.raises(giveortake.InputError, match="'school'"):
        giveortake.run(ONE, draws=posterior)
    with h5py.File("d.h5", "w") as file:
        file["x"] = np.ones((2, 5, 8))
    assert "(2, 5, 8)" in refusal("d.h5")


def test_a_mask_is_not_lost():
    with pytest.raises(giveortake.InputError, match="1 masked"):
        giveortake.run(ONE, draws={"x": np.ma.masked_equal([700.0, -9999.0], -9999.0)})


def test_every_chain_counts_or_a_warning_says_not():
    chains = write("x\n" + "10\n" * 70_000 + "14\n" * 70_000, "chains.csv")
    assert as_json("run", write(ONE), "--draws", chains, "--tolerance", "1%")["outputs"]["y"]["mean"] == 12
    assert "only the top 1000" in call("run", write(ONE), "--draws", chains, "--samples", "1k").stderr


def test_what_cannot_be_read_is_named():
    assert "netCDF-3" in refusal(netcdf("f8", POWER, version="NETCDF3_CLASSIC"))
    Path("d.csv.gz").write_bytes(gzip.compress(b"x\n1\n"))
    assert "gzip" in refusal("d.csv.gz")
    Path("d.parquet").write_bytes(b"PAR1\x15\x04\x15\x00PAR1")
    assert "Parquet" in refusal("d.parquet")
    with h5py.File("lzf.h5", "w") as file:
        file.create_dataset("x", data=np.zeros(1000), compression="lzf")
    assert "lzf" in refusal("lzf.h5")
    with h5py.File("link.h5", "w") as file:
        file["x"] = h5py.SoftLink("/nowhere")
    assert "dangling link" in refusal("link.h5")


def test_a_dangling_link_that_is_not_wanted_does_no_harm():
    with h5py.File("d.h5", "w") as file:
        file["x"], file["old"] = POWER, h5py.SoftLink("/nowhere")
    assert as_json("run", write(ONE), "--draws", "d.h5")["outputs"]["y"]["mean"] == pytest.approx(700)
