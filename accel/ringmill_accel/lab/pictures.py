"""The style and the files of every plot. Importing this needs matplotlib."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

# A `$` in a name is no formula; and the same figures give the same SVG.
_STYLE: dict[Any, object] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ringmill",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def render(draw: Callable[[Figure], None], inches: tuple[float, float], file_format: str) -> bytes:
    with rc_context(_STYLE):
        figure = Figure(figsize=inches, layout="constrained")
        draw(figure)
        picture = io.BytesIO()
        metadata = {"Date": None} if file_format == "svg" else None
        figure.savefig(picture, format=file_format, dpi=150, metadata=metadata)
    return picture.getvalue()
