"""Fails if a source file includes from a later layer, or uses a library away from its home."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file belongs to the first that its path starts with, and may include from that layer and those before it.
LAYERS = """
    include/ base/ distributions/ kernels/ scenarios/language/ scenarios/tables/ scenarios/model/ scenarios/layers/
    scenarios/logs/ host/results/ host/views/ host/engine/ host/analyses/ host/frontends/workshop/
    host/frontends/site/ host/storage/ host/frontends/cli/ host/frontends/library/ python/
""".split()  # noqa: SIM905
HOMES: dict[str, str | tuple[str, ...]] = {
    "hwy/": "kernels/cpu/",
    "cuda": "kernels/cuda/",
    "curand": "kernels/cuda/",
    "thrust/": "kernels/cuda/",
    "toml++/": "scenarios/layers/",
    "hdf5": "host/storage/",
    "nlohmann/": ("base/records/", "host/frontends/workshop/", "host/frontends/site/"),
    "CLI/": "host/frontends/cli/",
    "httplib": "host/frontends/cli/",
    "pybind11/": "python/",
}


def layer_of(path: str) -> int:
    return next((number for number, layer in enumerate(LAYERS) if path.startswith(layer)), len(LAYERS))


def faults(path: str) -> Iterator[str]:
    if layer_of(path) == len(LAYERS):
        yield f"{path}: it is in no layer; add one to LAYERS"
    for number, line in enumerate(Path(path).read_text().splitlines(), 1):
        if (ours := re.match(r'#\s*include "(.*)"', line)) and layer_of(ours[1]) > layer_of(path):
            yield f"{path}:{number}: {ours[1]} is in a later layer; move what both need to the earlier one"
        for library, home in HOMES.items():
            if line.startswith(f"#include <{library}") and not path.startswith(home):
                yield f"{path}:{number}: {library} belongs in {home}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for path in sys.argv[1:] for fault in faults(path)) or None)
