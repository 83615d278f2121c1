"""What all figures share: their style, their size, and their way into a page."""

import io
import pickle
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, wraps
from threading import Lock
from typing import Any, ParamSpec

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ...text import name_key

P = ParamSpec("P")
# Of a text in points: its width, its height and its descent.
Extent = tuple[float, float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ as well.
ORIGINAL = "#6b7280"
NEW = "#0072b2"
ALERT = "#d55e00"
SHADE = "#fbe9dd"
PALE = "#9ecae6"
INK = "#1f2933"
RULE = "#d5dae0"

# Narrow, so that the text is still legible when a phone scales the figure down.
WIDTH = 5.0
_POINTS = 72

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "text.parse_math": False,
    "text.color": INK,
    "svg.fonttype": "path",
    "svg.hashsalt": "replicheck",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a939d",
    # Otherwise Matplotlib looks for room for a title, which no figure has.
    "axes.titley": 1.0,
    "axes.labelcolor": INK,
    "axes.formatter.useoffset": False,
    "xtick.color": "#52606d",
    "ytick.color": "#52606d",
    "legend.frameon": False,
    "legend.handletextpad": 0.3,
    "legend.columnspacing": 1.2,
}
# Matplotlib's settings are global, and the interactive page renders from several threads.
_LOCK = Lock()


@dataclass(frozen=True)
class Drawing:
    """A figure that is built when an image of it is first wanted, whatever the user's style."""

    build: Callable[[], Figure]

    @cached_property
    def svg(self) -> bytes:
        image = io.StringIO()
        with _styled():
            figure = self.build()
            figure.dpi = _POINTS
            width, height = figure.bbox.size
            unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
            renderer = _Svg(width, height, image, metadata=unsigned)  # type: ignore[no-untyped-call]
            figure.draw(renderer)
            renderer.finalize()  # type: ignore[no-untyped-call]
        return image.getvalue().encode()

    @cached_property
    def png(self) -> bytes:
        image = io.BytesIO()
        with _styled():
            self.build().savefig(image, format="png", dpi=300, metadata={"Software": None})
        return image.getvalue()


class _Svg(RendererSVG):
    """Matplotlib measures each text anew for every figure, and most of ours recur."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: object) -> Extent:
        return _extent(s, prop.get_size_in_points(), prop.get_weight(), prop.get_style())


@lru_cache(maxsize=4096)
def _extent(text: str, size: float, weight: int | str = "normal", style: Any = "normal") -> Extent:
    font = FontProperties(size=size, weight=weight, style=style)
    return text_to_path.get_text_width_height_descent(text, font, False)


@contextmanager
def _styled() -> Iterator[None]:
    with _LOCK, matplotlib.rc_context():
        matplotlib.rcParams.update(_style())
        yield


def drawn(build: Callable[P, Figure]) -> Callable[P, Drawing]:
    """Make a function that builds a figure one that templates can `draw`."""

    @wraps(build)
    def drawing(*args: P.args, **kwargs: P.kwargs) -> Drawing:
        return Drawing(partial(build, *args, **kwargs))

    return drawing


def canvas(
    height: float,
    left: float = 0.65,
    top: float = 0.3,
    bottom: float = 0.52,
    right: float = 0.2,
    width: float = WIDTH,
    y_ticks: int = 4,
) -> tuple[Figure, Axes]:
    """Margins are in inches, and fixed: a computed layout doubles the time."""
    figure: Figure = pickle.loads(_blank(y_ticks))
    figure.set_size_inches(width, height)
    box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    [axes] = figure.axes
    axes.set_position(box)
    # Placing the axis labels by hand spares a pass over every tick label.
    axes.xaxis.set_label_coords(0.5, -0.3 / (height - top - bottom))
    axes.yaxis.set_label_coords(-0.46 / (width - left - right), 0.5)
    return figure, axes


@cache
def _blank(y_ticks: int) -> bytes:
    """Empty axes with the ticks that most figures need, which are quicker to copy than to make."""
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.xaxis.get_major_ticks(6)
    axes.yaxis.get_major_ticks(y_ticks)
    return pickle.dumps(figure)


def legible(text: str, fallback: str, width: int = 24, lines: int = 2) -> str:
    """A user's label cut to size, or `fallback` if the font cannot draw it."""
    text = " ".join(text.split())
    if not name_key(text) or not set(map(ord, text)) <= _glyphs():
        return fallback
    return textwrap.fill(text, width, max_lines=lines, placeholder="…")


def inches(labels: list[str]) -> float:
    """The width of the widest label."""
    lines = {line for label in labels for line in label.split("\n")}
    return max(_extent(line, _STYLE["font.size"])[0] for line in lines) / _POINTS


@cache
def _style() -> dict[Any, Any]:
    """Our settings, after undoing those of a matplotlibrc that would restyle the report."""
    kinds = (
        "axes",
        "figure",
        "font",
        "legend",
        "lines",
        "patch",
        "savefig",
        "text",
        "xtick",
        "ytick",
    )
    defaults = matplotlib.rcParamsDefault
    changed = {
        key: defaults[key]
        for key in defaults
        if key.startswith(kinds) and matplotlib.rcParams[key] != defaults[key]
    }
    return changed | _STYLE


@cache
def _glyphs() -> frozenset[int]:
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    return frozenset(font.get_charmap())
