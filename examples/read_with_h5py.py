"""Reads a result with nothing of giveortake installed. Usage: read_with_h5py.py RESULT.h5"""

import sys

import h5py

with h5py.File(sys.argv[1]) as result:
    levels = list(result["level"])
    for name, unit, quantiles in zip(
        result["output"].asstr(), result["unit"].asstr(), result["quantiles"], strict=True
    ):
        print(f"{name}: {quantiles[levels.index(0.05)]:.3g} to {quantiles[levels.index(0.95)]:.3g} {unit}")
