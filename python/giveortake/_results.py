"""What the commands return. docs/results.md describes each key."""

from __future__ import annotations

import contextlib
import html
import json
import math
import os
import pathlib
import tempfile
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._chart import Chart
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

    def __init__(self, fields: dict[str, Any], distribution: _core.Distribution, is_rough: bool) -> None:
        self._distribution = distribution
        self._is_rough = is_rough
        by_level = {
            key: {float(level): value for level, value in fields[key].items()}
            for key in ("quantiles", "quantile_errors")
        }
        super().__init__(fields | by_level)

    def quantile(self, level: ArrayLike) -> Any:
        """The value below which that share of the samples lies. It takes a number or an array, from 0 to 1."""
        levels = np.asarray(level, dtype=float)
        if not np.all((levels >= 0) & (levels <= 1)):
            raise _core.InputError(f"a level runs from 0 to 1, and {levels} does not; write 16% as 0.16")
        return self._binned().quantile(levels)

    def chance_above(self, value: ArrayLike) -> Any:
        """The share of the samples that are strictly above a value in the output's unit, or each of an array."""
        values = np.asarray(value, dtype=float)
        if np.isnan(values).any():
            raise _core.InputError("a value is NaN; give numbers, in the output's unit")
        return self._binned().share_above(values)

    def _binned(self) -> _core.Distribution:
        if self._is_rough and self.mean is not None:
            warnings.warn(
                "this file holds only a coarse histogram, so the answer is rough in the tails and for discrete "
                "values; run its scenario again for a finer one",
                stacklevel=3,
            )
        return self._distribution

    def __repr__(self) -> str:
        if self.yes_or_no:
            return f"Output(chance={self.mean})"
        return f"Output(median={self.quantiles[0.5]}, interval={self.interval}, unit={self.unit!r})"


class Answer(_Record):
    """What any analysis returns."""

    def __init__(self, native: _core.Answer) -> None:
        self._native = native
        super().__init__(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """As --json prints it."""
        return dict(json.loads(self._native.json()))

    def to_xarray(self) -> xarray.Dataset:
        """The arrays of the HDF5 file."""
        import xarray

        arrays = {
            name: (
                dimensions,
                np.reshape(values, shape),
                {"long_name": meaning} | ({"units_in": units} if units else {}),
            )
            for name, dimensions, shape, meaning, units, values in self._native.arrays()
        }
        return xarray.Dataset(arrays, attrs={"title": getattr(self, "title", "")})

    def to_pandas(self) -> pandas.DataFrame:
        """The table that --csv writes."""
        import pandas

        header, *rows = self._native.table()
        return pandas.DataFrame(
            [[math.nan if cell == "" else cell for cell in row] for row in rows], columns=header
        )

    def latex(self) -> str:
        """Its tables, which need booktabs."""
        return self._native.latex()

    def save(self, path: Path) -> None:
        """As HDF5, whole or not at all."""
        self._native.save(os.fspath(path))

    def report(self, path: Path) -> None:
        """Writes the page that --report writes."""
        pathlib.Path(path).write_text(self._native.report(), encoding="utf-8")

    def __getstate__(self) -> dict[str, Any]:
        """The engine's part is pickled as its HDF5 file."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := pathlib.Path(folder, "answer.h5"))
            return self.__dict__ | {"_native": path.read_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (path := pathlib.Path(folder, "answer.h5")).write_bytes(state["_native"])
            self.__dict__.update(state, _native=_core.load(str(path)))

    def _cautions(self) -> list[str]:
        return list(getattr(self, "warnings", []))

    def __repr__(self) -> str:
        return self._native.text()


class Result(Answer):
    title: str
    sentence: str
    samples: int
    warnings: list[str]
    outputs: dict[str, Output]

    def __init__(self, native: _core.Answer) -> None:
        super().__init__(native)
        self.outputs = {
            name: Output(fields, native.distribution(name), not native.has_bins(name))
            for name, fields in self.to_dict()["outputs"].items()
        }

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
        """The first `keep` joint samples that fit any evidence, of each uncertain input and each output."""
        return self._native.samples()

    def plot(self, output: str | None = None, chart: str = "distribution") -> Chart:
        """The charts are "distribution", "exceedance", "drivers", "tornado", "evidence" and "scopes"."""
        return Chart(self._native.svg(output or None, chart, None))

    def methods(self) -> str:
        """A paragraph for a paper's methods section."""
        return self._native.methods()

    def statement(self, *, latex: bool = False) -> str:
        """A paragraph on the run's cost and footprint, with each assumption and its source."""
        return self._native.statement(latex)

    def model_card(self) -> str:
        """Hugging Face's `co2_eq_emissions`, and the statement below it."""
        return self._native.model_card()

    def _repr_html_(self) -> str:
        varying = [name for name, output in self.outputs.items() if not output.constant and output.mean is not None]
        return f"<p>{html.escape(self.sentence)}</p>" + "".join(self.plot(name).svg for name in varying[:12])


def _about_table(rows: list[dict[str, Any]], unused_columns: list[str]) -> list[str]:
    cautions = []
    if refused := sum("error" in row for row in rows):
        cautions.append(f"{refused} of {len(rows)} rows were refused; each has an 'error'")
    if unused_columns:
        cautions.append("these columns were not used: " + ", ".join(unused_columns))
    return cautions


def _chart_if_any(answer: Batch | Joint) -> str:
    try:
        return answer.plot().svg
    except _core.InputError:
        return ""


class Joint(Result):
    """What `total` or `trend` found."""

    rows: list[dict[str, Any]]
    table: dict[str, Any]

    def to_pandas(self) -> pandas.DataFrame:
        """The table that --csv writes. Its column `kind` tells the figures of the whole from the rows."""
        return Answer.to_pandas(self)

    def plot(self, output: str | None = None, chart: str | None = None) -> Chart:
        """By default the "trend", or a total's "groups"; also "distribution", "exceedance" and "drivers"."""
        return Chart(self._native.svg(output, chart, None))

    def methods(self) -> str:
        raise _core.InputError("only a run or a comparison has a paragraph of methods")

    def _cautions(self) -> list[str]:
        return self.warnings + _about_table(self.rows, self.table["unused_columns"])

    def _repr_html_(self) -> str:
        return self._native.html() + _chart_if_any(self)

    def __repr__(self) -> str:
        return self._native.text() + self._native.faults()


class Batch(Answer):
    rows: list[dict[str, Any]]
    unused_columns: list[str]
    warnings: list[str]

    def to_pandas(self) -> pandas.DataFrame:
        """The table that --csv writes, by name. A column whose cells are all numbers holds numbers."""
        import pandas

        table = super().to_pandas()
        # A carried header may repeat one of ours.
        headers = list(table.columns)
        table.columns = [
            name + (f".{seen}" if (seen := headers[:i].count(name)) else "") for i, name in enumerate(headers)
        ]
        for name in table.columns[1:]:
            with contextlib.suppress(ValueError):
                table[name] = pandas.to_numeric(table[name])
        return table.astype({"line": int}).set_index("name")

    def plot(self, output: str | None = None, chart: str | None = None, *, against: str | None = None) -> Chart:
        """A "sweep" as a fan or as bars; or the "rows", side by side or `against` a column that was carried."""
        return Chart(self._native.svg(output, chart, against))

    def _cautions(self) -> list[str]:
        return self.warnings + _about_table(self.rows, self.unused_columns)

    def _repr_html_(self) -> str:
        return self._native.html() + _chart_if_any(self)

    def __repr__(self) -> str:
        return self._native.text() + self._native.faults()


class Finding(Answer):
    """What `check`, `robustness` or any other analysis found."""

    warnings: list[str]

    def plot(self, output: str | None = None, chart: str | None = None) -> Chart:
        """The "scopes" of a check, with its claim."""
        return Chart(self._native.svg(output, chart, None))

    def _repr_html_(self) -> str:
        return self._native.html()


def wrapped(native: _core.Answer) -> Result | Batch | Finding:
    kinds: dict[str, type[Result | Batch]] = {"result": Result, "batch": Batch, "total": Joint, "trend": Joint}
    return kinds.get(native.kind(), Finding)(native)
