"""The figures of the two papers, drawn from our own numbers."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ... import formatting as fmt
from ...result.hypotheses import Predictive
from ...stored import Json
from .canvas import ALERT, INK, NEW, ORIGINAL, PALE, canvas, drawn
from .curves import misfits

_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_LINES: dict[str, Json] = {
    "true": {"color": INK, "lw": 1.6},
    "mean": {"color": ALERT, "lw": 1.8, "ls": (0, (4, 2))},
    "median": {"color": NEW, "lw": 1.8, "ls": (0, (1, 1.2))},
}


@drawn
def alternative(misprint: Json, tolerance: float) -> Figure:
    figure, axes = canvas(2.7, left=0.75)
    axes.axhspan(-tolerance, tolerance, color="#edf0f3", lw=0)
    axes.axhline(0, color=ORIGINAL, lw=0.8)
    marks = (("as_printed", "As printed", "x", ALERT), ("corrected", "Corrected", "o", NEW))
    for key, label, marker, colour in marks:
        cells = misprint[key]
        axes.plot(cells["published"], cells["differences"], marker, c=colour, ms=4, label=label)
    axes.set(xlim=(0, 1.01), xlabel="Power in Table 3", ylabel="Ours minus Table 3")
    axes.set_xticks(_QUARTERS, [_tick(x) for x in _QUARTERS])
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda value, _: _tick(value))
    axes.yaxis.set_label_coords(-0.13, 0.5)
    _legend(axes)
    return figure


@drawn
def uniformity(example: Json) -> Figure:
    """The mass at 1 would dwarf the rest, so its bar runs off the scale."""
    figure, axes = canvas(2.5, left=0.75, top=0.4, right=0.25)
    p, alpha0 = example["p"], example["distribution"]["alpha0"]
    uniform = p["edges"][1]
    axes.stairs(p["shares"], p["edges"], fill=True, color=PALE)
    axes.plot([0, alpha0, alpha0], [uniform, uniform, 0], color=INK, lw=1, ls=(0, (4, 3)))
    axes.text(alpha0 / 2, 1.1 * uniform, "uniform", ha="center")
    axes.text(alpha0 + 0.02, 0.1 * uniform, f"α₀ = {fmt.proportion(alpha0, 3)}")
    top = 1.6 * uniform
    axes.plot([1, 1], [0, top], color=NEW, lw=5, clip_on=False, solid_capstyle="butt")
    axes.plot([1], [top], "^", color=NEW, ms=11, clip_on=False)
    text = f"{fmt.percent(p['at_one'])} have p = 1"
    axes.text(0.96, top, text, ha="right", va="center", weight="bold", color=NEW)
    axes.set(xlim=(0, 1), ylim=(0, top), xlabel="Prior predictive p", ylabel="Share of studies")
    axes.set_xticks(_QUARTERS, [_tick(x) for x in _QUARTERS])
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure


@drawn
def observed_positive(accuracy: Json) -> Figure:
    figure, axes = canvas(2.6)
    for kind in ("true", "mean"):
        _line(axes, accuracy["deltas"], accuracy["observed_positive"][kind], kind)
    _over_delta(axes, accuracy, _QUARTERS)
    axes.set_ylabel("Chance of the same sign")
    _legend(axes)
    return figure


@drawn
def bias(accuracy: Json, definition: str) -> Figure:
    """A panel for each sample size. `definition` is p_same or p_pos."""
    count = len(accuracy["curves"])
    figure, frame = canvas(0.8 + 1.25 * count)
    _over_delta(frame, accuracy, ())
    frame.set_ylabel(f"Chance of {'the same' if definition == 'p_same' else 'a positive'} sign")
    frame.spines[:].set_visible(False)
    for i, curves in enumerate(accuracy["curves"]):
        axes = frame.inset_axes((0, (count - 1 - i) / count, 1, 0.87 / count))
        for kind in _LINES:
            _line(axes, accuracy["deltas"], curves[f"{kind}_{definition}"], kind)
        _over_delta(axes, accuracy, _QUARTERS[2:] if definition == "p_same" else _QUARTERS[::2])
        axes.set(xlabel="", xticklabels=[])
        size = f"n = {curves['n']}"
        axes.text(0.98, 0.1, size, transform=axes.transAxes, ha="right", weight="bold")
        if i == 0:
            _legend(axes)
    return figure


@drawn
def close(accuracy: Json) -> Figure:
    figure, axes = canvas(2.9, left=0.78)
    for curves, style in zip(accuracy["curves"], _LINES.values(), strict=True):
        axes.plot(accuracy["deltas"], curves["p_close"], label=f"n = {curves['n']}", **style)
    quoted = [
        (row["delta"], cell["published"])
        for row in accuracy["close"]
        for cell in row["cells"]
        if "published" in cell
    ]
    axes.plot(*zip(*quoted, strict=True), "o", ms=5, mfc="white", mec=INK, label="Published")
    _over_delta(axes, accuracy, _QUARTERS)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("Chance within ±.025")
    axes.yaxis.set_label_coords(-0.14, 0.5)
    _legend(axes)
    return figure


def _line(axes: Axes, deltas: list[float], values: list[float], kind: str) -> None:
    label = "True" if kind == "true" else f"{kind.title()} estimate"
    axes.plot(deltas, values, label=label, **_LINES[kind])


def _over_delta(axes: Axes, accuracy: Json, chances: tuple[float, ...]) -> None:
    axes.set(xlim=(accuracy["deltas"][0], accuracy["deltas"][-1]), xlabel="True effect δ")
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set_yticks(chances, [_tick(chance) for chance in chances])
    axes.set_ylim(min(chances, default=0) - 0.03, 1.03)


def _legend(axes: Axes) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, borderaxespad=0.1)


def _tick(value: float) -> str:
    return fmt.plain(value) if value in (0, 1) else fmt.proportion(value)


@drawn
def predictive(example: Json) -> Figure:
    histogram = Predictive(**example["predictive"])
    return misfits(histogram, example["f_bar"], example["critical_value"], example["alpha0"])
