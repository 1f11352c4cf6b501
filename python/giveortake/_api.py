"""The commands, as functions."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._requests import Options, Path, Scenario, as_list, request, scenario_document, table_document
from ._results import Batch, Finding, Result

if TYPE_CHECKING:
    from typing import Unpack

Warned = TypeVar("Warned", Result, Finding)


@contextmanager
def _progress(options: Options) -> Iterator[Callable[[str, float], None] | None]:
    """By default only on a terminal or in a notebook, and only once a run has taken a second."""
    start = time.monotonic()
    shown = ""

    def show(stage: str, share: float) -> None:
        nonlocal shown
        line = f"{stage}: {share:.0%}"
        if line != shown and time.monotonic() > start + 1:
            print(f"\r{line:{len(shown)}}", end="", file=sys.stderr, flush=True)
            shown = line

    try:
        yield show if options.get("progress", sys.stderr.isatty() or "ipykernel" in sys.modules) else None
    finally:
        if shown:
            print("\r" + " " * len(shown) + "\r", end="", file=sys.stderr, flush=True)


def _warning_of(found: Warned) -> Warned:
    for warning in found.warnings:
        warnings.warn(warning, stacklevel=3)
    return found


def run(scenario: Scenario, *, draws: Any = None, **options: Unpack[Options]) -> Result:
    """Distributions and sensitivity indices for a bundled name, a path, TOML text or a dict.

    `draws` are your own joint samples: a path, a data frame, a dict of arrays or a structured array.
    """
    with _progress(options) as show:
        found = Result(_core.run(request(scenario, options, draws), show))
    return _warning_of(found)


def check(scenario: Scenario, claim: str | None = None, **options: Unpack[Options]) -> Finding:
    """Where a claim such as "cost=$5.6M" falls, and what it implies; by default, the scenario's headline."""
    with _progress(options) as show:
        found = Finding(*_core.check(request(scenario, options), claim, show))
    return _warning_of(found)


def robustness(scenario: Scenario, claim: str | None = None, **options: Unpack[Options]) -> Finding:
    """The same ranges under other shapes, and with inputs moving together."""
    with _progress(options) as show:
        found = Finding(*_core.robustness(request(scenario, options), claim, show))
    return _warning_of(found)


def compare(
    a: Scenario, b: Scenario, *, shared: str | Sequence[str] = "none", **options: Unpack[Options]
) -> Result:
    """Both scenarios, with outputs such as `a.cost` and `cost_ratio`. `shared` is "none", "all" or some inputs."""
    with _progress(options) as show:
        found = Result(
            _core.compare(request(a, options), scenario_document(b), ",".join(as_list(shared)) or "none", show)
        )
    return _warning_of(found)


def batch(
    scenario: Scenario,
    table: Any,
    *,
    columns: Mapping[str, str] | None = None,
    carry: str | Sequence[str] = (),
    **options: Unpack[Options],
) -> Batch:
    """One run for each row of a CSV file, a data frame, a dict of columns or a structured array.

    `columns` maps headers to names. A row that cannot run has an `error`, and the rest go on.
    """
    mappings = [f"{header}={name}" for header, name in (columns or {}).items()]
    with _progress(options) as show:
        found = Batch(
            _core.batch(request(scenario, options), table_document(table), mappings, as_list(carry), show)
        )
    if refused := sum("error" in row for row in found.rows):
        warnings.warn(f"{refused} of {len(found.rows)} rows were refused; each has an 'error'", stacklevel=2)
    if unused := found.to_dict()["unused_columns"]:
        warnings.warn("these columns were not used: " + ", ".join(unused), stacklevel=2)
    return found


def load(path: Path) -> Result | Batch:
    """A stored result or batch."""
    stored = _core.load(os.fspath(path))
    return Result(stored) if isinstance(stored, _core.Result) else Batch(stored)
