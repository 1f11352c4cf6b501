"""From a CodeCarbon log to an interval, through the `measured` model."""

from __future__ import annotations

import math
import os
import warnings
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import _core
from ._api import run
from ._requests import Path
from ._results import Result


@dataclass(frozen=True)
class _Reading:
    energy: float  # kWh, with the PUE in it
    emissions: float  # kg
    pue: float
    country: str


def _reading(row: dict[str, str]) -> _Reading:
    energy, emissions, pue = float(row["energy_consumed"]), float(row["emissions"]), float(row.get("pue") or 1)
    if not (0 <= energy < math.inf and 0 <= emissions < math.inf and 1 <= pue < math.inf):
        raise ValueError
    return _Reading(energy, emissions, pue, row.get("country_name") or "")


def _run_by_start(row: dict[str, str], starts: list[float]) -> str:
    """Rows with no run id are of one run if they started together. Timestamps are to the second."""
    start = datetime.fromisoformat(row["timestamp"]).timestamp() - float(row["duration"])
    if not starts or abs(start - starts[-1]) > 2:
        starts.append(start)
    return f"started at {starts[-1]}"


def _read_runs(path: str, project: str | None) -> list[_Reading]:
    """Each row repeats all that its run has used so far, so only the largest counts."""
    (_, names), *rows = _core.Document.table(path).rows(["energy_consumed", "emissions", "pue", "duration"])
    header = [name.lower().replace(" ", "_") for name in names]
    key = "run_id" if "run_id" in header else "experiment_id"
    if not {key, "energy_consumed", "emissions"} <= set(header):
        raise _core.InputError(
            f"{path}: this is not a log as CodeCarbon writes it; it needs run_id, energy_consumed and emissions"
        )
    runs: dict[str, _Reading] = {}
    starts: list[float] = []
    blank: list[str] = []
    for line, cells in rows:
        row = dict(zip(header, cells, strict=True))
        if row[key] == key or project not in (None, row.get("project_name")):
            continue
        if row["energy_consumed"] == "":
            blank.append(str(line))
            continue
        try:
            reading, name = _reading(row), row[key] or _run_by_start(row, starts)
        except (KeyError, TypeError, ValueError):
            cause = "its run, energy, emissions or PUE is missing or impossible"
            raise _core.InputError(f"{path}:{line}: {cause}; correct or remove the row") from None
        if name not in runs or reading.energy > runs[name].energy:
            runs[name] = reading
    if not any(reading.energy > 0 for reading in runs.values()):
        raise _core.InputError(f"{path}: no row has any energy; check the file, and the name of the project")
    if blank:
        warnings.warn(f"{path}: these lines have no energy, and are left out: {', '.join(blank)}", stacklevel=3)
    return list(runs.values())


def _grid_of(countries: set[str]) -> str | None:
    first, *others = sorted(countries)
    if any(other.casefold() != first.casefold() for other in others):
        return None
    try:
        _core.Document.scenario(f"grid/{first}")
    except _core.InputError:
        return None
    return f"grid/{first}"


def from_codecarbon(path: Path, *, project: str | None = None, **options: Any) -> Result:
    """Adds up the runs in an emissions.csv, or those of one project, and varies what the log assumed.

    A PUE above 1 in the log is kept, and counted once; otherwise it is unknown. The grid is an unknown site in the
    log's country. `set` and `with_` replace either.
    """
    name = os.fspath(path)
    runs = _read_runs(name, project)
    energy = math.fsum(reading.energy for reading in runs)
    it_energy = math.fsum(reading.energy / reading.pue for reading in runs)
    evidence = {"basis": "reported", "source": f"The CodeCarbon log {os.path.basename(name)}"}
    inputs: dict[str, Any] = {"it_energy": {"value": it_energy, **evidence}}
    if all(reading.pue > 1 for reading in runs):
        inputs["pue"] = {"value": energy / it_energy, **evidence}

    countries = {reading.country for reading in runs}
    grid = _grid_of(countries)
    logged = 1000 * math.fsum(reading.emissions for reading in runs) / energy
    if grid is None and logged > 0:
        if any(countries):
            warnings.warn(
                f"{name}: no one bundled grid fits {', '.join(map(repr, sorted(countries)))}, so the log's own"
                " intensity stands in, within a factor of 1.5, unless `set` or `with_` gives another",
                stacklevel=2,
            )
        inputs["intensity"] = {
            "value": f"{logged / 1.5} to {logged * 1.5}",
            "basis": "assumed",
            "about": "A factor of 1.5 around the log's own figure, for the site.",
        }
    return run(
        {
            "title": project or os.path.basename(name),
            "extends": ["measured", *filter(None, [grid])],
            "inputs": inputs,
        },
        **options,
    )
