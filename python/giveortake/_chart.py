"""One chart, and the files that it can be saved as."""

from __future__ import annotations

import mimetypes
import os
import pathlib
from dataclasses import dataclass

from . import _core
from ._requests import Path

_PNG_SCALE = 3


@dataclass(frozen=True, repr=False)
class Chart:
    svg: str

    def save(self, path: Path) -> None:
        """As SVG, PDF or PNG. A name that promises another format is refused."""
        kind, packing = mimetypes.guess_type(pathlib.Path(path).name)
        if kind in ("application/pdf", "image/png") and not packing:
            pathlib.Path(path).write_bytes(self._converted(path, as_pdf=kind == "application/pdf"))
            return
        if packing or not (kind is None or kind.endswith(("/svg+xml", "/xml", "/html", "/plain"))):
            raise _core.InputError(
                f"{os.fspath(path)}: a chart is saved only as SVG, PDF or PNG; end the name in .svg, .pdf or .png"
            )
        pathlib.Path(path).write_text(self.svg, encoding="utf-8")

    def _converted(self, path: Path, as_pdf: bool) -> bytes:
        try:
            import vl_convert
        except ImportError:
            raise _core.InputError(
                f"{os.fspath(path)}: PDF and PNG need vl-convert; install 'giveortake[charts]', or save it as .svg"
            ) from None
        return bytes(vl_convert.svg_to_pdf(self.svg) if as_pdf else vl_convert.svg_to_png(self.svg, _PNG_SCALE))

    def _repr_svg_(self) -> str:
        return self.svg
