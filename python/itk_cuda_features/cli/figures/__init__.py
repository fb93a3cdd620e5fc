# SPDX-License-Identifier: Apache-2.0
"""The figure of --preview."""

import logging
import warnings
from pathlib import Path

from ..._plan import Look
from ..._raster import Raster
from ..files import units
from .rows import rows_of

# matplotlib remarks on its cache of fonts, and on each letter that its font lacks.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")


def draw(path: Path, source: Raster, result: Raster, look: Look, titles: tuple[str, str], other: Raster | None) -> None:
    """Writes a PNG of single volumes. For a registration, `source` is the fixed image and `other` the moving one."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    from .page import page_of

    unit = units.name_of_length(result.unit)
    figure = page_of(rows_of(source, result, look, titles, other), unit and unit.replace("um", "\N{MICRO SIGN}m"))
    FigureCanvasAgg(figure).print_png(path)  # type: ignore[no-untyped-call]
