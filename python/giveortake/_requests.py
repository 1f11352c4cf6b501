"""Turns Python's values into the text and arrays that the engine reads."""

from __future__ import annotations

import csv
import io
import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import tomli_w

from . import _core

Path = str | os.PathLike[str]
Scenario = Path | Mapping[str, Any]
Value = str | float | tuple[float, float]


class Options(TypedDict, total=False):
    """The command line's options, as keywords. `with_` is --with."""

    set: Mapping[str, Value]
    with_: Path | Sequence[Path]
    as_of: int
    samples: float | str
    seed: int
    sampler: str
    precision: str
    tolerance: float | str
    interval: float | str
    sensitivity: str | Sequence[str]
    sensitivity_samples: float | str
    scale: str
    keep: float | str
    device: str
    threads: int
    draw_on: str
    progress: bool


def as_text(value: Any) -> str:
    """A pair is a 90% range."""
    if isinstance(value, tuple):
        return " to ".join(map(as_text, value))
    if isinstance(value, numbers.Integral):
        return str(int(value))
    return repr(float(value)) if isinstance(value, numbers.Real) else str(value)


def as_list(items: Any) -> list[str]:
    return [os.fspath(item) for item in ([items] if isinstance(items, str | os.PathLike) else items)]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def scenario_document(scenario: Scenario) -> _core.Document:
    if isinstance(scenario, Mapping):
        return _core.Document("scenario", tomli_w.dumps(_plain(scenario)))
    if isinstance(scenario, str) and ("\n" in scenario or "=" in scenario) and not os.path.isfile(scenario):
        return _core.Document("scenario", scenario)
    return _core.Document.scenario(os.fspath(scenario))


def _columns(table: Any) -> dict[str, Any]:
    """Of a data frame, a mapping or a structured array."""
    names = table.dtype.names if isinstance(table, np.ndarray) else getattr(table, "keys", lambda: None)()
    if names is None or len(names) == 0:
        raise _core.InputError(
            "the columns have no names; give a data frame, a dict of arrays or a structured array"
        )
    return {str(name): table[name] for name in names}


def table_document(table: Any) -> _core.Document:
    if isinstance(table, str | os.PathLike):
        return _core.Document.table(os.fspath(table))
    columns = _columns(table)
    if len({len(column) for column in columns.values()}) > 1:
        raise _core.InputError("the columns differ in length; give each one cell a row")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    for row in zip(*columns.values(), strict=True):
        # Not an empty cell, or a row with nothing else would be skipped as blank.
        writer.writerow("N/A" if str(cell) in ("None", "nan", "<NA>", "NaT") else as_text(cell) for cell in row)
    return _core.Document("table", text.getvalue())


def request(scenario: Scenario, options: Options, draws: Any = None) -> _core.Request:
    given: dict[str, Any] = {
        key: value for key, value in options.items() if value is not None and key != "progress"
    }
    layers = as_list(given.pop("with_", given.pop("with", [])))
    assignments = [f"{name}={as_text(value)}" for name, value in given.pop("set", {}).items()]
    as_of = int(given.pop("as_of")) if "as_of" in given else None
    if "sensitivity" in given:
        given["sensitivity"] = ",".join(as_list(given["sensitivity"]))
    file = os.fspath(draws) if isinstance(draws, str | os.PathLike) else ""
    columns = (
        {} if file or draws is None else {name: np.asarray(column) for name, column in _columns(draws).items()}
    )
    for name, column in columns.items():
        if column.dtype.kind not in "fiub":
            raise _core.InputError(f"the draws' column '{name}' does not hold numbers; convert it, or leave it out")
    settings = {key: as_text(value) for key, value in given.items()}
    return _core.Request(scenario_document(scenario), layers, assignments, as_of, settings, file, {**columns})
