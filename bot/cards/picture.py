"""What every PNG shares: its size, style and colours."""

import io
import warnings
from collections.abc import Callable, Sequence
from textwrap import fill

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from bot.phrases import clipped

COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#999933",
    "#000000",
)
_TITLE_WIDTH = 72
_OWN_COLOURS = ("precision", "recall", "nDCG@10", "f1", "AP")
GREY, RED = "#5f6368", "#c5221f"
_STYLE = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c4c7c5",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e8eaed",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "ytick.left": False,
    "legend.frameon": False,
}


def png(draw: Callable[[Figure], None]) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        layout = ConstrainedLayoutEngine(h_pad=0.12, w_pad=0.15)
        figure = Figure(figsize=(9, 4.8), dpi=130, layout=layout)
        draw(figure)
        content = io.BytesIO()
        figure.savefig(content, format="png")
    return content.getvalue()


def set_titles(axes: Axes, title: str, subtitle: str) -> None:
    axes.set_title(
        fill(clipped(title, 140), _TITLE_WIDTH), loc="left", fontsize=12, fontweight="bold", pad=24
    )
    axes.text(0, 1.035, subtitle, transform=axes.transAxes, color=GREY)


def colour_of(name: str, among: Sequence[str]) -> str:
    """The usual measures have the same colour in every chart."""
    if name in _OWN_COLOURS:
        return COLOURS[_OWN_COLOURS.index(name)]
    spare = COLOURS[len(_OWN_COLOURS) :]
    others = [each for each in among if each not in _OWN_COLOURS]
    return spare[others.index(name) % len(spare)]
