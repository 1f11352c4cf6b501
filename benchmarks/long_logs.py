"""`import` on logs of ten million rows. As a program, the pandas peer: long_logs.py KIND FILE."""

from __future__ import annotations

import json
import math
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jobs import BUILD, Job, race

ROWS = 10_000_000


def clock(second: int, joint: str = "-", between: str = "T") -> str:
    return time.strftime(f"%Y{joint}%m{joint}%d{between}%H:%M:%S", time.gmtime(1_740_000_000 + second))


# Each one's header, and its n-th row: eight GPUs; a job and its step; a run of ten rows.
LOGS: dict[str, tuple[str, Callable[[int], str]]] = {
    "nvidia-smi": (
        "timestamp, index, name, power.draw [W]",
        lambda n: f"{clock(n // 8, '/', ' ')}.000, {n % 8}, NVIDIA H100 80GB HBM3, {300 + n % 397}.25 W",
    ),
    "sacct": (
        "JobID|Start|Elapsed|State|AllocTRES|ConsumedEnergyRaw",
        lambda n: (
            f"{n // 2}{'.batch' * (n % 2)}|{clock(n)}|01:00:00|COMPLETED|cpu=8,gres/gpu=1|{2_000_000 + n // 2}"
        ),
    ),
    "codecarbon": (
        "timestamp,project_name,run_id,duration,emissions,energy_consumed,country_iso_code,gpu_count,gpu_model,pue",
        lambda n: (
            f"{clock(3 * n)},p,run-{n // 10},{3 * (k := n % 10 + 1)},{k * 2e-4},{k * 5e-4},DEU,1,1 x H100,1.0"
        ),
    ),
}


def pandas_energy(kind: str, path: str) -> float:
    """The sum alone, in kWh, with none of the checks."""
    import pandas

    table: Any = pandas.read_csv(
        path, sep="|" if kind == "sacct" else ",", skipinitialspace=True, dtype={"JobID": str}
    )
    if kind == "codecarbon":
        return float(table.groupby("run_id")["energy_consumed"].max().sum())
    if kind == "sacct":
        return float(table["ConsumedEnergyRaw"][~table["JobID"].str.contains(".", regex=False)].sum() / 3.6e6)
    watts = table["power.draw [W]"].str.removesuffix(" W").astype(float)
    seconds = pandas.to_datetime(table["timestamp"]).groupby(table["index"]).diff().dt.total_seconds()
    return float((seconds * (watts + watts.groupby(table["index"]).shift()) / 2).sum() / 3.6e6)


def logs() -> None:
    path = Path("log.csv")
    for kind, (header, row) in LOGS.items():
        with path.open("w") as file:
            file.write(header + "\n")
            file.writelines(row(n) + "\n" for n in range(ROWS))
        ours = Job([str(BUILD / "giveortake"), "import", str(path), "--json"], ROWS)
        theirs = Job([sys.executable, __file__, kind, str(path)], ROWS)
        race(ours, theirs)
        (energy,) = re.findall(r"_energy\]\nvalue = (.*)", ours.answer["scenario"])
        if not math.isclose(float(energy), theirs.answer["energy"], rel_tol=1e-9):
            sys.exit(f"The energies of {kind} differ: {energy} and {theirs.answer['energy']}")
        print(
            f"Importing {kind}: {ours.rate:.3g} rows/s, {ours.rate / theirs.rate:.2f} times pandas; "
            f"{ours.megabytes():.0f} MB, against {theirs.megabytes():.0f} MB",
            flush=True,
        )
    path.unlink()


if __name__ == "__main__":
    import pandas  # noqa: F401  (so that its import is not timed)

    start = time.perf_counter()
    found = pandas_energy(*sys.argv[1:])
    print(json.dumps({"energy": found, "seconds": time.perf_counter() - start}))
