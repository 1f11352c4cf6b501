"""How far a headline figure can move, and why: Monte Carlo uncertainty on a GPU or SIMD cores."""

from ._api import FUNCTIONS as _FUNCTIONS
from ._api import batch, check, compare, load, robustness, run, sweep, total, trend
from ._chart import Chart
from ._core import InputError
from ._core import version as __version__
from ._logs import from_codecarbon, from_log
from ._results import Batch, Finding, Joint, Output, Result

InputError.__module__ = __name__

__all__ = [
    "Batch",
    "Chart",
    "Finding",
    "InputError",
    "Joint",
    "Output",
    "Result",
    "__version__",
    "batch",
    "check",
    "compare",
    "from_codecarbon",
    "from_log",
    "load",
    "robustness",
    "run",
    "sweep",
    "total",
    "trend",
]

globals().update(_FUNCTIONS)
__all__ += [name for name in _FUNCTIONS if name not in __all__]
