"""What the commands return. docs/results.md describes each key."""

from __future__ import annotations

import html
import io
import json
import os
import pathlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._requests import Path

if TYPE_CHECKING:
    import pandas
    import xarray


class _Record:
    """The keys of a JSON object, as attributes."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Output(_Record):
    """One output's figures. What is undefined is None."""

    unit: str
    mean: float | None
    mean_error: float | None
    sd: float | None
    as_published: float | None
    quantiles: dict[float, float]
    quantile_errors: dict[float, float]
    sensitivity: dict[str, Any] | None

    def __init__(self, fields: dict[str, Any]) -> None:
        by_level = {
            key: {float(level): value for level, value in fields[key].items()}
            for key in ("quantiles", "quantile_errors")
        }
        super().__init__(fields | by_level)

    def __repr__(self) -> str:
        return f"Output(median={self.quantiles[0.5]}, interval={self.interval}, unit={self.unit!r})"


@dataclass(frozen=True, repr=False)
class Chart:
    svg: str

    def save(self, path: Path) -> None:
        pathlib.Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


class _Stored(_Record):
    def __init__(self, native: _core.Result | _core.Batch) -> None:
        self._stored = native
        super().__init__(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """As --json prints it."""
        return dict(json.loads(self._stored.json()))

    def to_xarray(self) -> xarray.Dataset:
        """The arrays of the HDF5 file."""
        import xarray

        variables = self._stored.variables()
        sizes = {name: len(values) for name, dimensions, _, values in variables if dimensions == [name]}
        arrays = {
            name: (
                dimensions,
                np.reshape(values, [sizes.get(dimension, -1) for dimension in dimensions]),
                {"long_name": meaning},
            )
            for name, dimensions, meaning, values in variables
        }
        return xarray.Dataset(arrays, attrs={"title": self.title})

    def save(self, path: Path) -> None:
        """As HDF5, whole or not at all."""
        self._stored.save(os.fspath(path))

    def __repr__(self) -> str:
        return self._stored.text()


class Result(_Stored):
    title: str
    sentence: str
    samples: int
    warnings: list[str]
    outputs: dict[str, Output]

    def __init__(self, native: _core.Result) -> None:
        super().__init__(native)
        self._native = native
        self.outputs = {name: Output(fields) for name, fields in self.to_dict()["outputs"].items()}

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each output, with a column for each quantile level."""
        import pandas

        keys = ("unit", "scope", "as_published", "mean", "mean_error", "sd")
        rows = {
            name: {key: getattr(output, key) for key in keys} | dict(output.quantiles)
            for name, output in self.outputs.items()
        }
        return pandas.DataFrame.from_dict(rows, orient="index").rename_axis("output")

    def kept_samples(self) -> dict[str, NDArray[np.float64]]:
        """The first `keep` joint samples of each uncertain input and each output."""
        return self._native.samples()

    def plot(self, output: str | None = None, chart: str = "distribution") -> Chart:
        """The charts are "distribution", "exceedance", "drivers" and "tornado"."""
        return Chart(self._native.svg(output or self._native.leading_output(), chart))

    def methods(self) -> str:
        """A paragraph for a paper's methods section."""
        return self._native.methods()

    def report(self, path: Path) -> None:
        """Writes the page with every chart."""
        pathlib.Path(path).write_text(self._native.report(), encoding="utf-8")

    def _repr_html_(self) -> str:
        varying = [name for name, output in self.outputs.items() if not output.constant and output.mean is not None]
        return f"<p>{html.escape(self.sentence)}</p>" + "".join(self.plot(name).svg for name in varying[:12])


class Batch(_Stored):
    rows: list[dict[str, Any]]

    def __init__(self, native: _core.Batch) -> None:
        super().__init__(native)
        self._native = native

    def to_pandas(self) -> pandas.DataFrame:
        """The table that --csv writes, by name."""
        import pandas

        table = pandas.read_csv(io.StringIO(self._native.csv()))
        return table.assign(name=[row["name"] for row in self.rows]).set_index("name")


class Finding(_Record):
    """What `check` or `robustness` found."""

    warnings: list[str]

    def __init__(self, json_text: str, text: str, page: str) -> None:
        self._json, self._text, self._page = json_text, text, page
        super().__init__(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """As --json prints it."""
        return dict(json.loads(self._json))

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._page
