"""From a lab's own logs to an interval, through the scenario that `giveortake import` writes."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from typing import Any, Literal

from . import _core
from ._api import run
from ._requests import Path, as_list, give
from ._results import Result

Overlap = Literal["add", "once"] | None


def _scenario(logs: Path | Sequence[Path], changes: dict[str, Any], **choices: Any) -> str:
    call = _core.Call("run")
    for name, value in changes.items():
        if value is not None:
            give(call, name, value)
    request = _core.ImportRequest()
    request.logs = as_list(logs)
    for name, value in choices.items():
        if value is not None:
            setattr(request, name, os.fspath(value) if isinstance(value, os.PathLike) else value)
    scenario, cautions = call.import_logs(request)
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)
    return scenario


def from_log(
    path: Path | Sequence[Path],
    *,
    name: str | None = None,
    final_run: bool = False,
    project: str | None = None,
    overlap: Overlap = None,
    intensity: Path | None = None,
    intensity_column: str | None = None,
    time_zone: str | None = None,
    **options: Any,
) -> Result:
    """Imports one or more logs of CodeCarbon, nvidia-smi or sacct, and runs them.

    `set`, `with_` and `as_of` say what the log does not. Any other keyword is an option of `run`.
    """
    scenario = _scenario(
        path,
        {key.removesuffix("_"): options.pop(key, None) for key in ("with_", "set", "as_of")},
        name=name,
        is_final_run=final_run,
        project=project,
        overlap=overlap,
        intensity=intensity,
        intensity_column=intensity_column,
        time_zone=time_zone,
    )
    return run(scenario, **options)


def from_codecarbon(path: Path, *, project: str | None = None, overlap: Overlap = None, **options: Any) -> Result:
    """As `from_log`, but of the energy alone, taken as a final run and so also scaled to a whole project."""
    return run(
        _scenario(path, {}, project=project, overlap=overlap, is_final_run=True, energy_alone=True), **options
    )
