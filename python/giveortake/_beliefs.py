"""What `set=` takes beside numbers and text: arrays, and SciPy's distributions."""

from __future__ import annotations

import statistics
from typing import Any

import numpy as np

from . import _core

# Normal scores out to 1 in 1e9, closest where most of the probability is. The engine's spline fills in between.
_LEVELS = np.array([statistics.NormalDist().cdf(score) for score in 1.5 * np.sinh(np.linspace(-2.1, 2.1, 241))])
_MOST_VALUES = 20_000


def is_array(value: Any) -> bool:
    """A tuple is a range."""
    return isinstance(value, list | range) or getattr(value, "ndim", 0) > 0


def checked_array(name: str, values: Any) -> Any:
    def refusal(cause: str) -> _core.InputError:
        return _core.InputError(f"set: the values for '{name}' {cause}")

    if isinstance(values, list) and len(values) == 2:
        raise refusal(
            "could be a 90% range or two draws; write a tuple for the range, or a NumPy array for the draws"
        )
    if np.ma.is_masked(values):
        raise refusal("have masked entries; leave those out with .compressed()")
    array = np.asarray(values)
    if array.dtype.kind not in "fiub" or array.size == 0:
        raise refusal("are not numbers, or there are none; give an array of draws")
    if array.ndim > 1 and not hasattr(values, "dims") and array.size not in array.shape:
        raise refusal(f"have the shape {array.shape}; pick one column, or flatten them if they are all draws of it")
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise refusal(f"have {bad} that are missing or not finite; leave those out")
    return values


def is_distribution(value: Any) -> bool:
    return hasattr(value, "ppf") or hasattr(value, "icdf")


def _listed(numbers: Any) -> str:
    return "[" + ", ".join(repr(float(number)) for number in numbers) + "]"


def _discrete(name: str, distribution: Any, low: float, high: float) -> str:
    family = getattr(distribution, "dist", distribution)
    if hasattr(family, "xk"):
        return f"discrete({_listed(family.xk + (distribution.support()[0] - family.xk[0]))}, {_listed(family.pk)})"
    if high - low > _MOST_VALUES:
        raise _core.InputError(
            f"set: the distribution for '{name}' has over {_MOST_VALUES} values; give an array of its draws"
        )
    values = np.arange(low, high + 1)
    return f"discrete({_listed(values)}, {_listed(distribution.pmf(values))})"


def distribution_text(name: str, distribution: Any) -> str:
    """As a value that the engine reads, so that a stored result runs again without SciPy."""
    quantile = distribution.ppf if hasattr(distribution, "ppf") else distribution.icdf
    try:
        median = np.asarray(quantile(0.5))
    except TypeError as error:
        raise _core.InputError(
            f"set: the distribution for '{name}' lacks its parameters; freeze it, as in gamma(2)"
        ) from error
    if median.ndim > 0 or np.isnan(median):
        raise _core.InputError(
            f"set: the distribution for '{name}' has no single median; give each parameter one valid number"
        )
    values = quantile(_LEVELS)
    if hasattr(distribution, "pmf") and distribution.pmf(median) > 0:
        return _discrete(name, distribution, values[0], values[-1])
    # Near a bound, neighbouring quantiles may differ only by rounding.
    is_distinct = np.isfinite(values) & (np.diff(values, append=np.inf) > 1e-12 * np.abs(values) + 1e-300)
    low, high = distribution.support()
    points = f"quantiles({_listed(_LEVELS[is_distinct])}, {_listed(values[is_distinct])})"
    return f"truncate({points}, {float(low)!r}, {float(high)!r})"
